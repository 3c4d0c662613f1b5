// The snapshot codec, from a stepped world to a client's values, with no sockets and no encryption.
#include <algorithm>
#include <deque>
#include <sstream>

#include <tickhall/components.hpp>
#include <tickhall/presentation.hpp>

#include "base/wide.hpp"
#include "bench/support/report.hpp"
#include "capture/capture.hpp"
#include "codec/stream.hpp"
#include "game/simulation.hpp"
#include "games/cubes/cubes.hpp"
#include "games/swarm/swarm.hpp"
#include "mirror/mirror.hpp"
#include "replica/replica.hpp"
#include "replication/replicator.hpp"
#include "support/body_traffic.hpp"
#include "support/motions_game.hpp"
#include "support/pile_game.hpp"
#include "support/process.hpp"

namespace tickhall::bench {
namespace {

using namespace detail;
using Options = std::map<std::string, std::string>;

/// For each tick. Times are in nanoseconds.
struct Cost {
  double bytes = 0;
  double encoding = 0;  ///< Capturing and quantising, taking acknowledgements, and making every datagram.
  double decoding = 0;
  double showing = 0;
};

/// A game and its clients, whose acknowledgements take a whole number of ticks.
class Session {
 public:
  explicit Session(Options options, const GameDefinition& game = swarm::definition)
      : simulation_(*Simulation::create(game, {.options = std::move(options)})),
        capture_(simulation_->world()),
        replicator_(capture_.schema()) {}

  void add_client(std::size_t round_trip_ticks, bool seated, std::uint32_t budget_kbit = 0) {
    Client& client = clients_.emplace_back(capture_.schema());
    client.id = replicator_.add_client(budget_kbit);
    client.acknowledgements.resize(round_trip_ticks);
    if (!seated) return;
    const SeatId seat{static_cast<std::uint32_t>(clients_.size())};
    const std::array joins{OutsideEvent{.kind = OutsideEvent::Kind::join, .seat = seat, .text = "bot"}};
    simulation_->step({.events = {joins.begin(), joins.end()}});
    replicator_.set_avatars(client.id, std::array{simulation_->avatar(seat)});
  }

  /// Gives the last client a Viewer, and with it a list of its own.
  void narrow_view(float radius) {
    simulation_->world().add(simulation_->avatar(SeatId{static_cast<std::uint32_t>(clients_.size())}), Viewer{radius});
  }

  void add_mirror() {
    shown_.use<ComponentsSchema, PresentationSchema>();
    mirror_.emplace(clients_.front().replica, shown_);
  }

  const Frame& frame() const { return frame_; }

  /// How many entities the last run found up to date in the last client, and so could check.
  std::size_t checked() const { return checked_; }

  Cost run(int ticks) {
    Cost cost;
    for (int i = 0; i < ticks; ++i) step(cost);
    checked_ = 0;
    clients_.back().replica.each([&](const EntityView& held) {
      if (held.tick() != frame_.tick()) return;
      ++checked_;
      const std::optional<EntityView> truth = frame_.find(held.entity());
      for (const ValueView& value : held.components()) {
        check(truth && truth->find(value.type) == value, "a client holds the server's values");
      }
    });
    check(frame_.tick() - clients_.back().replica.tick() < 6, "a client keeps up");
    return {cost.bytes / ticks, cost.encoding / ticks, cost.decoding / ticks, cost.showing / ticks};
  }

 private:
  struct Client {
    explicit Client(const SharedSchema& schema) : replica(schema) {}

    ClientIndex id{};
    Replica replica;
    std::vector<Bytes> acknowledgements;
  };

  void step(Cost& cost) {
    simulation_->step({});
    now_ += std::chrono::microseconds(16'667);
    cost.encoding += nanoseconds([&] { replicator_.publish(frame_ = capture_.capture(simulation_->tick())); });
    for (Client& client : clients_) {
      Bytes& acknowledgement = client.acknowledgements[frame_.tick().value % client.acknowledgements.size()];
      std::span<const ByteView> datagrams;
      bool sound = true;
      cost.encoding += nanoseconds([&] {
        sound = static_cast<bool>(replicator_.acknowledge(client.id, acknowledgement, now_));
        datagrams = replicator_.send(client.id, now_);
      });
      cost.decoding += nanoseconds([&] {
        for (const ByteView datagram : datagrams) sound &= static_cast<bool>(client.replica.receive(datagram));
      });
      check(sound, "every datagram decodes");
      for (const ByteView datagram : datagrams) cost.bytes += static_cast<double>(datagram.size());
      const ByteView bytes = client.replica.acknowledgement();
      acknowledgement.assign(bytes.begin(), bytes.end());
    }
    if (mirror_) cost.showing += nanoseconds([&] { mirror_->show(frame_.tick().value - 2.5); });
  }

  std::unique_ptr<Simulation> simulation_;
  FrameCapture capture_;
  Replicator replicator_;
  Frame frame_;
  std::size_t checked_ = 0;
  Instant now_{std::chrono::hours(1)};
  std::deque<Client> clients_;
  World shown_;
  std::optional<Mirror> mirror_;
};

/// The runs of one contender, for each moving entity.
struct Costs {
  Samples bytes;
  Samples encoding;
  Samples decoding;

  void add(const Cost& cost, double entities) {
    bytes.values.push_back(cost.bytes / entities);
    encoding.values.push_back(cost.encoding / entities);
    decoding.values.push_back(cost.decoding / entities);
  }
};

/// Empty unless node finds the package, as it does under `./dev bench`.
std::optional<Cost> run_colyseus(const Options& options) {
  const test::Finished finished =
      test::run("/usr/bin/env", {"node", test::source_path("tests/bench/colyseus_codec.cjs"), options.at("entities"),
                                 options.at("moving"), options.at("kick")});
  constexpr int no_such_program = 127;
  if (finished.status == no_such_program || finished.errors.find("Cannot find module") != std::string::npos)
    return std::nullopt;
  Cost cost;
  std::istringstream figures(finished.output);
  figures >> cost.bytes >> cost.encoding >> cost.decoding;
  check(!figures.fail(), "Colyseus runs, and decodes what it encodes: " + finished.errors);
  return cost;
}

void measure_codec(Report& report, const std::string& name, double moving, double kick, double byte_target,
                   double lead_target) {
  const std::string measure = "codec, 10,000, " + name;
  if (!report.wants(measure)) return;
  const Options options{{"entities", "10000"}, {"moving", std::to_string(moving)}, {"kick", std::to_string(kick)}};
  Session session(options);
  session.add_client(6, false);
  // Sprites start at rest, so the first seconds have few bounces and would flatter the prediction.
  session.run(300);
  std::map<std::string, Costs> results;
  for (int run = 0; run < report.runs(); ++run) {
    results["Tickhall"].add(session.run(120), 10'000 * moving);
    check(session.checked() >= 10'000, "the client holds every sprite");
    const bool wide = std::exchange(use_wide_instructions, false);
    results["Tickhall, portable"].add(session.run(60), 10'000 * moving);
    check(session.checked() >= 10'000, "the client holds every sprite");
    use_wide_instructions = wide;
    if (const std::optional<Cost> peer = run_colyseus(options)) results["Colyseus schema"].add(*peer, 1);
  }
  for (const auto& [contender, costs] : results) {
    report.add(measure + ": size", contender, "B per moving entity", costs.bytes);
    report.add(measure + ": encoding", contender, "ns per moving entity", costs.encoding);
    report.add(measure + ": decoding", contender, "ns per moving entity", costs.decoding);
  }
  const Costs& ours = results["Tickhall"];
  if (byte_target != 0)
    report.target(measure + ": size", "B per moving entity", ours.bytes.median(), Bound::at_most, byte_target);
  if (!results.contains("Colyseus schema")) return;
  const double lead = results["Colyseus schema"].encoding.median() / ours.encoding.median();
  report.target(measure + ": encoding", "times as fast as Colyseus", lead, Bound::at_least, lead_target);
}

/// Adds the milliseconds that a whole tick takes on each side.
void measure_load(Report& report, const std::string& measure, const Options& options, void (*populate)(Session&)) {
  if (!report.wants(measure)) return;
  Session session(options);
  populate(session);
  session.run(240);
  Costs costs;
  Samples showing;
  for (int run = 0; run < report.runs(); ++run) {
    const Cost cost = session.run(30);
    costs.add({cost.bytes * 1e3, cost.encoding, cost.decoding}, 1e6);
    showing.values.push_back(cost.showing / 1e6);
  }
  report.add(measure + ": size", "Tickhall", "kB a tick", costs.bytes);
  report.add(measure + ": encoding", "Tickhall", "ms a tick", costs.encoding);
  report.add(measure + ": decoding", "Tickhall", "ms a tick", costs.decoding);
  if (showing.median() != 0) report.add(measure + ": interpolating", "Tickhall", "ms a frame", showing);
}

/// The entities whose place or orientation differs between two frames.
int count_moved(const Frame& before, const Frame& after) {
  const std::array types{*after.schema().find("Position"), *after.schema().find("Rotation")};
  int moved = 0;
  after.each([&](const EntityView& view) {
    const std::optional<EntityView> old = before.find(view.entity());
    moved +=
        old && std::ranges::any_of(types, [&](TypeIndex type) { return old->find(type) != view.find(type); }) ? 1 : 0;
  });
  return moved;
}

void measure_cubes(Report& report) {
  const std::string measure = "codec, cubes, acknowledged after 7 ticks";
  if (!report.wants(measure)) return;
  Session session({{"cpu_players", "1"}}, cubes::definition);
  session.add_client(7, false);
  session.run(60);
  Costs costs;
  for (int run = 0; run < report.runs(); ++run) {
    Cost total;
    int moved = 0;
    for (int tick = 0; tick < 1440; ++tick) {
      const Frame before = session.frame();
      const Cost cost = session.run(1);
      total = {total.bytes + cost.bytes, total.encoding + cost.encoding, total.decoding + cost.decoding};
      moved += count_moved(before, session.frame());
    }
    costs.add(total, moved);
  }
  report.add(measure + ": size", "Tickhall", "B per moving cube", costs.bytes);
  report.add(measure + ": encoding", "Tickhall", "ns per moving cube", costs.encoding);
  report.add(measure + ": decoding", "Tickhall", "ns per moving cube", costs.decoding);
}

/// The pose coder's weights were fitted to other matches of cubes, and never to the pile.
void measure_bodies(Report& report, const GameDefinition& game, const Options& options, double target) {
  const std::string measure = "bodies, " + std::string(game.name);
  if (!report.wants(measure)) return;
  for (const int loss : {0, 2}) {
    TestMatch match(game, {.set = {options.begin(), options.end()}});
    const test::BodyTraffic traffic = test::watch_bodies(match, static_cast<float>(loss) / 100);
    const std::string row = measure + ", " + std::to_string(loss) + "% loss";
    report.add(row + ": moving", "Tickhall", "bodies", {{traffic.moving}});
    report.add(row + ": payload", "Tickhall", "kbit/s", {{traffic.kilobits}});
    report.add(row + ": size", "Tickhall", "B per moving body", {{traffic.bytes_each}});
    if (loss == 0) report.target(row + ": size", "B per moving body", traffic.bytes_each, Bound::at_most, target);
  }

  Session session(options, game);
  session.add_client(7, true);
  session.narrow_view(1000);
  session.run(60);
  StreamEncoder encoder;
  double listed = 0;
  double recorded = 0;
  int moved = 0;
  for (int tick = 0; tick < 1440; ++tick) {
    const Frame before = session.frame();
    listed += session.run(1).bytes;
    recorded += static_cast<double>(encoder.encode(session.frame(), tick % 300 == 0).size());
    moved += count_moved(before, session.frame());
  }
  report.add(measure + ", in a client's own list", "Tickhall", "B per moving body", {{listed / moved}});
  report.add(measure + ", in a frame stream", "Tickhall", "B per moving body", {{recorded / moved}});
}

void measure_stream(Report& report) {
  const std::string measure = "frame stream, 1,000, a keyframe every 5 s";
  if (!report.wants(measure)) return;
  const std::unique_ptr<Simulation> simulation = *Simulation::create(swarm::definition, {});
  FrameCapture capture(simulation->world());
  StreamEncoder encoder;
  StreamDecoder decoder(capture.schema());
  Costs costs;
  for (int run = 0; run < report.runs(); ++run) {
    Cost cost;
    for (int tick = 0; tick < 300; ++tick) {
      simulation->step({});
      const Frame frame = capture.capture(simulation->tick());
      ByteView bytes;
      Frame decoded;
      cost.encoding += nanoseconds([&] { bytes = encoder.encode(frame, tick == 0); });
      cost.decoding += nanoseconds([&] { decoded = *decoder.decode(bytes); });
      cost.bytes += static_cast<double>(bytes.size());
      if (tick == 299) check(!first_difference(frame, decoded), "a stream decodes to its frames");
    }
    costs.add(cost, 300 * 1000);
  }
  report.add(measure + ": size", "Tickhall", "B per sprite", costs.bytes);
  report.add(measure + ": encoding", "Tickhall", "ns per sprite", costs.encoding);
  report.add(measure + ": decoding", "Tickhall", "ns per sprite", costs.decoding);
}

/// `targets` are for round trips of 0 and 100 ms.
void measure_motions(Report& report, const std::string& name, test::Motions scene, std::array<double, 2> targets) {
  for (const int slow : {0, 1}) {
    const std::chrono::milliseconds round_trip(100 * slow);
    const std::string measure = "motions, " + name + ", " + std::to_string(round_trip.count()) + " ms";
    if (!report.wants(measure)) continue;
    const double traffic = test::motions_traffic(scene, round_trip, std::chrono::seconds(60));
    report.target(measure, "kB/s", report.add(measure, "Tickhall", "kB/s", {{traffic}}), Bound::at_most,
                  targets.at(slow));
  }
}

void measure_all(Report& report) {
  measure_codec(report, "all move", 1, 0, 0.8, 15);
  measure_codec(report, "kicked", 1, 0.3125, 2.1, 20);
  measure_codec(report, "a tenth move", 0.1, 0, 0, 6);
  measure_cubes(report);
  measure_bodies(report, cubes::definition, {{"cpu_players", "1"}}, 4.5);
  measure_bodies(report, test::pile_game, {}, 4.5 * 1.15);
  measure_motions(report, "up and down", test::Motions::up_and_down, {6.5, 8});
  measure_motions(report, "all axes", test::Motions::all_axes, {26, 39});
  measure_motions(report, "wander", test::Motions::wander, {28, 42});
  measure_stream(report);
  measure_load(report, "replication, 75,000 to one client", {{"entities", "75000"}}, [](Session& session) {
    session.add_client(2, true);
    session.add_mirror();
  });
  measure_load(report, "replication, 1,000 to 256 clients", {}, [](Session& session) {
    for (std::size_t client = 0; client < 256; ++client) session.add_client(2 + client % 12, true);
  });
  measure_load(report, "replication, 10,000 to 16 clients on 256 kbit/s", {{"entities", "10000"}},
               [](Session& session) {
                 for (int client = 0; client < 16; ++client) session.add_client(6, true, 256);
               });
  measure_load(report, "replication, 1,000,000 to 16 views of 50 m",
               {{"entities", "1000000"}, {"size", "2048"}, {"view", "50"}}, [](Session& session) {
                 for (int client = 0; client < 16; ++client) session.add_client(2, true);
               });
}

}  // namespace
}  // namespace tickhall::bench

int main(int argc, char** argv) {
  tickhall::bench::Report report(argc, argv);
  tickhall::bench::measure_all(report);
  return report.finish();
}
