// Square cells on the ground, as levels and flow fields use them.
#pragma once

#include <cstddef>

#include <tickhall/math.hpp>

namespace tickhall {

/// Counted from 0. Columns run along +x and rows along +z, so a map reads as a camera facing -z sees it.
struct Cell {
  int column = 0;
  int row = 0;

  friend constexpr bool operator==(Cell, Cell) = default;
};

/// Its middle is at the origin.
struct Grid {
  int columns = 0;
  int rows = 0;
  float cell_size = 1;  ///< Metres.

  constexpr std::size_t size() const { return index({0, rows}); }
  constexpr bool contains(Cell cell) const {
    return cell.column >= 0 && cell.column < columns && cell.row >= 0 && cell.row < rows;
  }

  /// Cells are numbered along each row in turn.
  constexpr std::size_t index(Cell cell) const {
    return static_cast<std::size_t>(cell.row) * static_cast<std::size_t>(columns) +
           static_cast<std::size_t>(cell.column);
  }
  constexpr Cell cell(std::size_t number) const {
    return {static_cast<int>(number) % columns, static_cast<int>(number) / columns};
  }

  /// At y = 0.
  Vec3 centre(Cell cell) const {
    return Vec3(2 * cell.column + 1 - columns, 0, 2 * cell.row + 1 - rows) * (cell_size / 2);
  }

  /// For a point off the grid, or one that is not a number, a cell just outside.
  Cell cell_at(Vec3 point) const {
    const auto along = [&](float metres, int count) {
      const float cells = metres / cell_size + static_cast<float>(count) / 2;
      return cells >= 0 ? static_cast<int>(glm::min(cells, static_cast<float>(count))) : -1;
    };
    return {along(point.x, columns), along(point.z, rows)};
  }
};

}  // namespace tickhall
