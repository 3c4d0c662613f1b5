// Makes up moves as a match goes on. Each match gets a temperament of its own, with some kinds of move rare or missing
// and others common, since an even mix never does any one thing often enough.
#pragma once

#include "hunt/play/hunters.hpp"

namespace tickhall::detail {

class Inventor {
 public:
  /// Half of its moves are like those of `favourites`, if there are any. What it is given must outlive it.
  Inventor(const Simulation& simulation, const Hunters& hunters, std::uint64_t seed, int most_players,
           std::span<const Move> favourites);

  /// For the next tick. Valid until the next call.
  std::span<const Move> invent();

 private:
  using Weights = std::array<float, static_cast<std::size_t>(Move::Kind::mark)>;

  struct Mind {
    Tick next;
    bool travels = false;
    bool just_arrived = false;
    const Table* table = nullptr;  ///< Its avatar's, in the last tick.
  };

  std::uint32_t up_to_seconds(float seconds);
  std::size_t draw(std::span<const float> weights);
  Move::Kind draw_kind(int player, bool upsets);
  Move make(int player, Move::Kind kind);
  Move make_any(int player, bool upsets);
  void add(const Move& move);

  const Simulation& simulation_;
  const Hunters& hunters_;
  Rng random_;
  std::span<const Move> favourites_;
  Weights kinds_{};
  std::array<float, 15> buttons_{};
  std::vector<std::uint16_t> commands_;
  float pause_seconds_ = 0;
  /// The chances that another player does the same at once, and that a changed avatar upsets the match.
  float herding_ = 0;
  float nerves_ = 0;
  std::vector<Mind> minds_;
  std::vector<Move> moves_;
};

}  // namespace tickhall::detail
