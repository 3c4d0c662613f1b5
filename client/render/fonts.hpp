// Renders short runs of text, each with the best font that has its characters.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include <tickhall/bytes.hpp>
#include <tickhall/error.hpp>

#include "render/directions.hpp"

namespace tickhall::detail {

/// Text that one face renders in one direction.
struct TextRun {
  /// Well-formed UTF-8.
  std::string text;
  int face = 0;
  int pixels = 0;
  Script script = Script::left_to_right;

  friend bool operator==(const TextRun&, const TextRun&) = default;
};

struct RunImage {
  int width = 0;
  int height = 0;
  /// From the top to the baseline.
  int ascent = 0;
  /// One byte a pixel.
  Bytes coverage;
};

class Fonts {
 public:
  /// Fails unless a regular and a bold face have at least a question mark.
  static Result<std::unique_ptr<Fonts>> open();
  ~Fonts();

  /// The best installed face that has the character, if any has.
  std::optional<int> face_for(char32_t character, bool bold);

  int width(const TextRun& run);
  RunImage render(const TextRun& run);

 private:
  struct State;
  explicit Fonts(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace tickhall::detail
