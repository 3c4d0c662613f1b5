// Turns moves into each tick's input. It gives the game only what a real room could.
#pragma once

#include <array>

#include "game/simulation.hpp"
#include "hunt/play/targets.hpp"

namespace tickhall::detail {

/// All that lasts from tick to tick of one player.
struct Hunter {
  struct Interest {
    std::optional<MoveTarget> target;
    Entity entity;
  };

  SeatId seat = SeatId::none;
  Tick arrived;
  std::optional<Tick> absent_since;
  PadState sticks;
  std::array<Tick, 15> held_until{};
  Move drum;
  Interest goal;
  Interest sight;
};

using HunterStates = std::array<Hunter, max_hunters>;

class Hunters {
 public:
  /// The simulation must outlive it. `story`, unless null, is told what each move comes to.
  Hunters(const Simulation& simulation, const HunterStates& states, std::vector<std::string>* story = nullptr);

  /// For the next tick, whose moves these are. Valid until the next call.
  const TickInput& play(std::span<const Move> moves, bool rebuild);

  const HunterStates& states() const { return hunters_; }
  const Targets& targets() const { return targets_; }
  Entity avatar(int player) const { return simulation_.avatar(hunters_[player].seat); }
  /// Also if there is nowhere to go.
  bool has_arrived(int player) const;

 private:
  Tick tick() const { return simulation_.tick() + 1; }
  void depart(int player, Move::Kind how);
  bool attend(int player);
  void act(const Move& move);
  void work_widget(const Move& move);
  void send(const Move& move, std::string_view name, std::string json);
  std::optional<Vec3> way_to(Hunter::Interest& interest, Entity avatar) const;
  PadState pad_of(int player);
  void tell(int player, const std::string& deed) const;

  const Simulation& simulation_;
  Targets targets_;
  HunterStates hunters_;
  std::vector<std::string>* story_;
  TickInput input_;
  int seats_taken_ = 0;
  SeatId last_seat_ = SeatId::none;
};

}  // namespace tickhall::detail
