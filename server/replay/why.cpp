#include "replay/why.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "schema/json.hpp"
#include "schema/lanes.hpp"
#include "schema/native.hpp"

namespace tickhall::detail {
namespace {

Result<NativeType> find_component(const Storage& storage, const std::string& name) {
  std::vector<NativeType> types = native_types(storage);
  std::erase_if(types, [](const NativeType& type) { return type.descriptor->role == Role::event; });
  if (const NativeType* type = find_by_name(types, name)) return *type;
  std::vector<std::string> names;
  names.reserve(types.size());
  for (const NativeType& type : types) names.push_back(type.descriptor->name);
  return Error{"the game has no component " + quote(name) + suggest(name, names)};
}

/// Follows one value through the re-run.
class Witness final : SystemObserver {
 public:
  Witness(Rerun& rerun, const NativeType& type, Entity entity)
      : rerun_(rerun), storage_(storage_of(rerun.simulation().world())), type_(type), entity_(entity), value_(read()) {
    schedule_of(rerun_.simulation().world()).observe(this);
  }
  ~Witness() override { schedule_of(rerun_.simulation().world()).observe(nullptr); }
  Witness(const Witness&) = delete;
  Witness& operator=(const Witness&) = delete;

  void system_ran(const SystemInfo& system) override { look(system.name); }

  void look(const std::string& writer) {
    Value now = read();
    if (now == value_) return;
    WhyAnswer::Write& write = writes_.emplace_back(WhyAnswer::Write{writer, json(value_), json(now)});
    if (value_ && now) write.fields = changed_leaves(*type_.descriptor, value_->data(), now->data());
    value_ = std::move(now);
  }

  std::string json() const { return json(value_); }
  bool saw_entity() const { return saw_entity_; }

  /// What has been written since the last call, if anything.
  std::optional<WhyAnswer::Moment> take_moment(const TickInput& input) {
    if (writes_.empty()) return std::nullopt;
    WhyAnswer::Moment moment{rerun_.tick(), std::exchange(writes_, {}), {}, input.events};
    for (const SeatInput& given : input.inputs) {
      const Entity avatar = rerun_.simulation().avatar(given.seat);
      const Player* player = rerun_.simulation().world().get<Player>(avatar);
      moment.pads.push_back({player != nullptr ? std::string(player->name.view()) : "", avatar, given.pad});
    }
    return moment;
  }

  /// The file's value at this tick, if it has one that is not the re-run's.
  std::string recorded_if_different() const {
    const std::optional<TypeIndex> index = rerun_.recording().schema()->find(type_.descriptor->name);
    const Result<Frame> frame = index ? rerun_.recording().frame(rerun_.tick()) : Error{};
    if (!frame) return "";
    const std::optional<EntityView> holder = entity_ ? frame->find(entity_) : frame->singletons();
    const std::optional<ValueView> stored = holder ? holder->find(*index) : std::nullopt;
    Value replicated = value_;
    if (replicated) {
      std::vector<Lane> lanes(type_.descriptor->lanes);
      quantise(*type_.descriptor, replicated->data(), 1, lanes.data(), 1);
      dequantise(*type_.descriptor, lanes.data(), 1, 1, replicated->data());
    }
    const std::string recorded = stored ? stored->json() : "null";
    return recorded != json(replicated) ? recorded : "";
  }

 private:
  using Value = std::optional<std::vector<std::byte>>;

  Value read() {
    const bool singleton = type_.descriptor->role == Role::singleton;
    saw_entity_ |= singleton || storage_.alive(entity_);
    if (!singleton && !(storage_.alive(entity_) && storage_.find(entity_)->table->has(type_.id))) return std::nullopt;
    std::vector<std::byte> bytes(type_.descriptor->size);
    copy_without_padding(*type_.descriptor, singleton ? storage_.singleton(type_.id) : storage_.get(entity_, type_.id),
                         1, bytes.data());
    return bytes;
  }

  std::string json(const Value& value) const {
    std::string text = value ? "" : "null";
    if (value) append_json(text, *type_.descriptor, value->data());
    return text;
  }

  Rerun& rerun_;
  Storage& storage_;
  NativeType type_;
  Entity entity_;
  bool saw_entity_ = false;
  Value value_;
  std::vector<WhyAnswer::Write> writes_;
};

}  // namespace

Result<WhyAnswer> ask_why(Rerun& rerun, const WhyQuestion& question, const RerunProgress& progress) {
  Simulation& simulation = rerun.simulation();
  if (question.tick < rerun.tick() || question.tick > rerun.final_tick()) {
    return Error{fmt::format("tick {} is out of range: the recording has ticks {} to {}", question.tick.value,
                             rerun.tick().value, rerun.final_tick().value)};
  }
  const Result<NativeType> type = find_component(storage_of(simulation.world()), question.component);
  if (!type) return type.error();
  const bool singleton = type->descriptor->role == Role::singleton;
  if (!singleton && !question.entity)
    return Error{type->descriptor->name + " belongs to entities: give --entity an id from `replay dump`"};

  Witness witness(rerun, *type, singleton ? Entity{} : question.entity);
  WhyAnswer answer{.component = type->descriptor->name, .value = witness.json()};
  while (rerun.tick() < rerun.final_tick() && rerun.tick() - question.tick < question.around &&
         answer.failure.empty()) {
    const Result<RecordedStep> step = rerun.next();
    if (!step) return step.error();
    try {
      simulation.apply(step->input);
      witness.look("");
      simulation.world().step();
      if (!answer.diverged && step->hash != simulation.hash()) answer.diverged = rerun.tick();
    } catch (const std::exception& failure) {
      answer.failure = failure.what();
      witness.look("(the system that failed)");
    }
    if (rerun.tick() <= question.tick) answer.value = witness.json();
    if (std::optional<WhyAnswer::Moment> moment = witness.take_moment(step->input)) {
      if (question.tick - rerun.tick() > question.around) answer.moments.clear();
      if (answer.diverged) moment->recorded = witness.recorded_if_different();
      answer.moments.push_back(std::move(*moment));
    }
    if (progress) progress(rerun.tick());
  }
  if (!witness.saw_entity())
    return Error{fmt::format("there is no entity {} up to tick {}: `replay dump` lists the ids", question.entity.id,
                             rerun.tick().value)};
  for (const SystemInfo& system : simulation.world().systems()) {
    if (std::ranges::count(system.access, SystemAccess{answer.component, true}) != 0)
      answer.writers.push_back(system.name);
  }
  return answer;
}

}  // namespace tickhall::detail
