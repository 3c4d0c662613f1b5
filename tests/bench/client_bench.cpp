// What a frame of `swarm` costs the client before it calls GL, and how many calls it then makes.
#include <tickhall/art.hpp>
#include <tickhall/testkit.hpp>

#include "assets/pack.hpp"
#include "bench/support/report.hpp"
#include "connection/connection.hpp"
#include "connection/session.hpp"
#include "games/swarm/swarm.hpp"
#include "render/renderer.hpp"
#include "render/scene.hpp"
#include "support/files.hpp"
#include "support/offscreen.hpp"
#include "test_server.hpp"

namespace tickhall::bench {
namespace {

constexpr detail::PixelSize window{1280, 720};
constexpr int frames_a_run = 60;

/// Milliseconds a frame.
struct FrameCost {
  double receiving = 0;
  double mirroring = 0;
  double staging = 0;
};

/// One player in a match over the simulated link, who gets a snapshot for every frame.
class SwarmPlayer {
 public:
  explicit SwarmPlayer(std::size_t sprites)
      : sprites_(sprites),
        match_(swarm::definition, {.set = {{"entities", std::to_string(sprites)}}}),
        player_(match_.join("ann")) {
    check(match_.step_until([&] { return player_.world().count<const Sprite>() == sprites; }), "the sprites arrive");
    match_.step(frames_a_run);
    stage_.set_assets(*detail::unpack_assets(player_.client().assets()));
  }

  FrameCost run() {
    detail::Connection& connection = connection_of(player_.client());
    const std::array avatars{player_.avatar()};
    const std::uint64_t snapshots = player_.client().stats().snapshots;
    const Vec3 before = stage_.compose(player_.world()).sprites.back().position;
    const auto share = [](auto work) { return nanoseconds(work) / 1e6 / frames_a_run; };

    FrameCost cost;
    for (int frame = 0; frame < frames_a_run; ++frame) {
      cost.receiving += share([&] { connection.send(); });
      server_of(match_).step();
      cost.receiving += share([&] { connection.receive(); });
      cost.mirroring += share([&] { connection.present(); });
      cost.staging += share([&] {
        stage_.advance(player_.world(), {window, player_.client().shown_tick(), 60, 1 / 60.0F, avatars});
        check(stage_.compose(player_.world()).sprites.size() == sprites_, "every sprite is listed");
      });
    }
    check(player_.client().stats().snapshots == snapshots + frames_a_run, "each frame had a snapshot");
    check(stage_.compose(player_.world()).sprites.back().position != before, "the sprites move");
    return cost;
  }

  int draw_calls() {
    const test::OffscreenContext context(window.width, window.height);
    const auto renderer = *detail::Renderer::create(detail::Quality::best);
    renderer->draw(stage_, player_.world());
    return renderer->draw_calls();
  }

 private:
  std::size_t sprites_;
  TestMatch match_;
  TestClient& player_;
  detail::Stage stage_;
};

void measure_client(Report& report) {
  const std::string measure = "client frame, 75,000 sprites";
  if (!report.wants(measure)) return;
  SwarmPlayer player(75'000);
  Samples receiving;
  Samples mirroring;
  Samples staging;
  Samples total;
  for (int run = 0; run < report.runs(); ++run) {
    const FrameCost cost = player.run();
    receiving.values.push_back(cost.receiving);
    mirroring.values.push_back(cost.mirroring);
    staging.values.push_back(cost.staging);
    total.values.push_back(cost.receiving + cost.mirroring + cost.staging);
  }
  report.add(measure, "decrypt and decode", "ms", receiving);
  report.add(measure, "interpolate", "ms", mirroring);
  report.add(measure, "list for GL", "ms", staging);
  report.target(measure + ", CPU before GL", "ms", report.add(measure, "all", "ms", total), Bound::at_most, 4);
  report.target(measure + ", draw calls", "calls", player.draw_calls(), Bound::at_most, 19);
}

constexpr int crowd_size = 200;

/// They run in circles, and each plays a clip on its upper body and starts a cross-fade twice a second.
void set_up_crowd(Game& game) {
  const char* const chosen = std::getenv("TICKHALL_BENCH_CHARACTER");
  const AssetId look = game.assets().load_character(
      "runner", chosen != nullptr ? chosen : test::source_path("server/games/arena/art/fighter.glb").string());
  const std::vector<AssetId> clips = detail::pack_of(game.assets()).find_loaded<detail::art::Model>(look)->clip_ids;
  for (int count = 0; count < crowd_size; ++count) {
    game.world().spawn(Position{}, Rotation{}, Model{look}, Gait{clips.at(0), clips.at(1)},
                       UpperBody{AssetId("chest"), clips.at(2)});
  }
  game.add_system(Phase::movement, "circle", [](Query<Position, Rotation, UpperBody> runners, const Time& time) {
    runners.each([&](Entity entity, Position& position, Rotation& rotation, UpperBody& upper) {
      const std::uint32_t phase = time.tick.value + 7 * entity.index();
      rotation.value = glm::angleAxis(static_cast<float>(phase) / 60, Vec3(0, 1, 0));
      position = rotation.value * Vec3(6, 0, 0);
      if (phase % 30 == 0) play_clip(upper, upper.clip, time.tick, Then::hold);
    });
  });
}

void measure_crowd(Report& report) {
  const std::string measure = "client frame, 200 skinned characters";
  if (!report.wants(measure)) return;
  TestMatch match({"crowd", set_up_crowd});
  TestClient& player = match.connect("ann");
  detail::Connection& connection = connection_of(player.client());
  connection.fetch_all_art(nullptr);
  connection.world().use<ArtSchema, Model>();
  check(match.step_until([&] { return player.world().count<const Gait>() == crowd_size; }), "the crowd arrives");
  detail::Stage stage;
  stage.set_assets(connection.session()->content().assets.pack);
  Samples total;
  for (int run = 0; run < report.runs(); ++run) {
    double sum = 0;
    for (int frame = 0; frame < frames_a_run; ++frame) {
      server_of(match).step();
      sum += nanoseconds([&] {
        player.client().update();
        stage.advance(player.world(), {window, player.client().shown_tick(), 60, 1 / 60.0F});
        check(stage.compose(player.world()).art.joints.size() >= 10 * crowd_size, "every skin is posed");
      });
    }
    total.values.push_back(sum / 1e6 / frames_a_run);
  }
  report.target(measure + ", CPU before GL", "ms", report.add(measure, "all", "ms", total), Bound::at_most, 3);
}

}  // namespace
}  // namespace tickhall::bench

int main(int argc, char** argv) {
  tickhall::bench::Report report(argc, argv);
  tickhall::bench::measure_client(report);
  tickhall::bench::measure_crowd(report);
  return report.finish();
}
