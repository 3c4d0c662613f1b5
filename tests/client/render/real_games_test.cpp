// Draws the games that ship, round after round.
#include <array>

#include <gtest/gtest.h>

#include <tickhall/screens.hpp>

#include "assets/pack.hpp"
#include "client/render/gl_census.hpp"
#include "game/simulation.hpp"
#include "games/runway/runway.hpp"
#include "games/waves/waves.hpp"
#include "support/offscreen.hpp"

namespace tickhall::detail {
namespace {

/// A match with one seat, whose screens are cut short.
class DrawnMatch {
 public:
  explicit DrawnMatch(const GameDefinition& game)
      : match_(*Simulation::create(game, {.options = {{"autostart", "true"}}})) {
    stage_.set_assets(*unpack_assets(match_->assets().pack()));
    match_->step({.events = {{OutsideEvent::Kind::join, SeatId{1}, "ann"}}});
  }

  Screens& screens() { return match_->world().singleton<Screens>(); }

  void play_round() {
    for (const Screen next : {Screen::playing, Screen::results, Screen::countdown}) {
      show(screens(), next);
      for (int tick = 0; tick < 3; ++tick) match_->step({});
      if (next != Screen::countdown) draw();
    }
  }

 private:
  void draw() {
    const std::array avatars{match_->avatar(SeatId{1})};
    const auto tick = static_cast<double>(match_->tick().value);
    stage_.advance(match_->world(), {.window = {64, 48}, .tick = tick, .seconds = 0.05F, .avatars = avatars});
    renderer_->draw(stage_, match_->world());
    EXPECT_GT(renderer_->draw_calls(), 3);
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
  }

  test::OffscreenContext context_{64, 48};
  std::unique_ptr<Renderer> renderer_ = *Renderer::create(Quality::fast);
  std::unique_ptr<Simulation> match_;
  Stage stage_;
};

void expect_no_gl_object_left_by(const GameDefinition& game) {
  DrawnMatch match(game);
  match.play_round();
  const std::pair before = gl_census();
  const std::uint32_t first_round = match.screens().round;
  for (int round = 0; round < 100; ++round) match.play_round();
  EXPECT_EQ(match.screens().round, first_round + 100);
  EXPECT_GT(before.second, 0);
  EXPECT_EQ(gl_census(), before);
}

TEST(DrawnGames, AHundredRoundsOfRunwayLeaveNoGlObjects) { expect_no_gl_object_left_by(runway::definition); }

TEST(DrawnGames, AHundredRoundsOfWavesLeaveNoGlObjects) { expect_no_gl_object_left_by(waves::definition); }

}  // namespace
}  // namespace tickhall::detail
