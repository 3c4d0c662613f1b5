// Systems that must not compile. CMakeLists.txt chooses one mistake at a time.
#include <tickhall/ecs.hpp>

namespace tickhall::test {

struct Armour {
  int value = 0;
};
struct Speed {
  int value = 0;
};

void make_mistakes(World& world) {
  world.add_system(Phase::input, "reads", [](Query<const Armour> query) {
#if defined(MISTAKE_UNDECLARED_READ)
    query.get<Speed>(query.first());
#elif defined(MISTAKE_UNDECLARED_WRITE)
    query.edit<Armour>(query.first());
#elif defined(MISTAKE_WRITE_THROUGH_CONST)
    query.each([](Armour& armour) { armour.value = 1; });
#elif defined(MISTAKE_VALUE_FOR_SPAN)
    query.each_span([](const Armour&) {});
#else
    query.get<Armour>(query.first());
#endif
  });
#if defined(MISTAKE_COMPONENT_AS_PARAMETER)
  world.add_system(Phase::input, "bare", [](Armour&) {});
#elif defined(MISTAKE_REFERENCE_AS_TERM)
  world.add_system(Phase::input, "refers", [](Query<Armour&> query) { query.each([](Armour&) {}); });
#elif defined(MISTAKE_COPY_OF_WRITABLE)
  world.add_system(Phase::input, "copies",
                   [](Query<Armour> query) { query.each([](Armour armour) { armour.value = 1; }); });
#elif defined(MISTAKE_RETURNED_VALUE)
  world.add_system(Phase::input, "returns", [] { return true; });
#elif defined(MISTAKE_CAPTURED_STATE)
  world.add_system(Phase::input, "counts", [runs = 0]() mutable { ++runs; });
#else
  world.each<const Armour, Speed>([](Entity, Armour armour, auto& speed) { speed.value = armour.value; });
  world.each<const Armour, Speed>([](Armour armour, Speed& speed) { speed.value = armour.value; });
#endif
}

}  // namespace tickhall::test
