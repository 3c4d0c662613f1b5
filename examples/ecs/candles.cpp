// The ECS by itself: candles burn down, and a second system reacts when one goes out. It prints:
//
//   tick 2: the stub went out
//   tick 5: the taper went out
//   3 candles, 0 burning
#include <iostream>
#include <string>

#include <tickhall/ecs.hpp>

using namespace tickhall;

namespace {

struct Name {
  std::string text;
};

struct Wax {
  int grams = 0;
};

/// A tag: it has no fields, and takes no storage.
struct Burning {};

void burn(Query<Wax, Burning> candles, Commands& commands) {
  candles.each([&](Entity candle, Wax& wax) {
    if (--wax.grams == 0) commands.remove<Burning>(candle);
  });
}

void report(Removed<Name, Burning> gone_out, const Time& time) {
  for (const auto& [candle, name] : gone_out) {
    std::cout << "tick " << time.tick.value << ": the " << name.text << " went out\n";
  }
}

}  // namespace

int main() {
  World world;
  world.add_system(Phase::physics, "burn", burn);
  world.add_system(Phase::presentation, "report", report);

  world.spawn(Name{"taper"}, Wax{5}, Burning{});
  world.spawn(Name{"stub"}, Wax{2}, Burning{});
  world.spawn(Name{"spare"}, Wax{9});

  while (world.count<Burning>() > 0) world.step();
  std::cout << world.count<Wax>() << " candles, " << world.count<Burning>() << " burning\n";
}
