#include "game/simulation.hpp"

#include <algorithm>
#include <set>

#include <tickhall/art.hpp>
#include <tickhall/character_data.hpp>
#include <tickhall/detail/own_parts.hpp>
#include <tickhall/identity.hpp>

#include "assets/pack.hpp"
#include "base/parse.hpp"
#include "ecs/plain_type.hpp"
#include "game/action_list.hpp"
#include "game/aiming.hpp"
#include "game/built_in_systems.hpp"
#include "game/last_steps.hpp"
#include "game/missing_parts.hpp"
#include "game/offers.hpp"
#include "game/option_error.hpp"
#include "schema/json.hpp"

namespace tickhall::detail {

Result<std::unique_ptr<Simulation>> Simulation::create(const GameDefinition& game, const MatchSettings& settings) {
  if (game.set_up == nullptr) return Error{"the game has no set-up function"};
  if (settings.tick_rate < 1 || settings.tick_rate > 1000) return Error{"the tick rate must be from 1 to 1000"};
  try {
    return std::unique_ptr<Simulation>(new Simulation(game, settings));
  } catch (const OptionError& refusal) {
    const auto origin = settings.option_origins.find(refusal.option());
    return Error{(origin != settings.option_origins.end() ? origin->second + ": " : "") + refusal.what()};
  } catch (const std::exception& failure) {
    return Error{failure.what()};
  }
}

Simulation::Simulation(const GameDefinition& definition, MatchSettings settings)
    : definition_(definition),
      settings_(std::move(settings)),
      game_(definition.name, settings_.options, settings_.level) {
  world().singleton<Time>() = {.rate = settings_.tick_rate, .step = 1.0F / static_cast<float>(settings_.tick_rate)};
  world().singleton<Random>().state = settings_.seed;
  world()
      .use<ComponentsSchema, PresentationSchema, ReplicationSchema, AimSchema, WidgetsSchema, IdentitySchema,
           ArtSchema>();
  OwnSchema::use_all(definition_, world());
  definition_.set_up(game_);
  game_.refuse_unused();
  for (const auto step : world().singleton<LastSteps>().steps) step(game_);
  store_of(game_.assets_).share();
  refuse_missing_parts(world());
  add_built_in_systems(world());
  // Faults in the order of the systems should show now, not in the first tick.
  schedule_of(world()).ordered();
  seal_types();
  for (const NativeType& type : native_types(storage_of(world()))) {
    rewinds_ = rewinds_ || type.info == &type_info<Sight>();
    if (type.descriptor->duty == Duty::command) commands_.push_back(type);
    if (type.descriptor->duty == Duty::profile) profile_types_.push_back(type);
  }
  set_up_hash_ = hash();
}

const std::vector<NamedAction>& Simulation::actions() const { return world().singleton<ActionList>().actions; }

void Simulation::seal_types() {
  Storage& storage = storage_of(world());
  storage.seal();
  std::set<std::string_view> names;
  for (const Storage::Type& type : storage.types()) {
    const TypeInfo& info = *type.info;
    if (!type.declared || info.kind == Kind::resource) continue;
    const std::string name(info.name);
    if (info.schema.empty() && info.kind != Kind::state) refuse_plain_type(info);
    if (!names.insert(info.name).second)
      throw UsageError("two components are named " + name + ": rename the game's own");
    // Otherwise merely looking at a singleton would change the world's hash.
    if (info.kind == Kind::singleton) storage.singleton(storage.id(info));
  }
}

Entity Simulation::avatar(SeatId seat) const {
  // Seats are numbered in order, so one is no further back from the last than their numbers are apart.
  if (seats_.empty() || seat > seats_.back().seat) return {};
  const std::size_t apart = static_cast<std::uint32_t>(seats_.back().seat) - static_cast<std::uint32_t>(seat);
  auto found = seats_.end() - 1 - static_cast<std::ptrdiff_t>(std::min(apart, seats_.size() - 1));
  if (found->seat != seat || found == seats_.begin() || (found - 1)->seat == seat)
    found = std::ranges::lower_bound(seats_, seat, {}, &SeatedAvatar::seat);
  return found != seats_.end() && found->seat == seat && world().alive(found->entity) ? found->entity : Entity{};
}

void Simulation::index_seats() {
  seats_.clear();
  world().each<const Seat>([&](Entity entity, const Seat& seat) { seats_.push_back({SeatId{seat.id}, entity}); });
  std::ranges::stable_sort(seats_, {}, &SeatedAvatar::seat);
}

void Simulation::take_seat(SeatId seat, std::string_view name) {
  if (seat <= last_seat()) return;
  const auto id = static_cast<std::uint32_t>(seat);
  world().singleton<Attendance>().last_seat = id;
  std::vector<bool> taken(world().count<Seat>() + 1);
  world().each<const Seat>([&](const Seat& other) {
    if (other.number < taken.size()) taken[other.number] = true;
  });
  const auto number = static_cast<std::uint16_t>(std::find(taken.begin(), taken.end(), false) - taken.begin());
  seats_.push_back({seat, world().spawn(Player{.name = name}, Seat{.id = id, .number = number}, Input{})});
}

void Simulation::name_player(SeatId seat, const std::string& id) {
  if (!id.empty() && avatar(seat)) world().add(avatar(seat), PlayerId{id});
}

/// The room has checked it, but a recording may come from another build.
void Simulation::apply_command(const OutsideEvent& event) {
  const NativeType* type = find_by_name(commands_, event.text);
  const Entity sender = avatar(event.seat);
  if (type == nullptr || !sender) return;
  std::vector<std::byte> value = default_value(*type->info);
  read_json_leniently(event.data, *type->descriptor, value.data());
  *value_at<Entity>(&value[type->descriptor->fields.back().offset]) = sender;
  if (type->info == &type_info<Chose>() && !accept_choice(world(), *value_at<Chose>(value.data()))) return;
  storage_of(world()).events(type->id).push(value.data());
}

void Simulation::apply_profile(const OutsideEvent& event) {
  const NativeType* type = find_by_name(profile_types_, event.text);
  const Entity holder = avatar(event.seat);
  if (type == nullptr || !holder) return;
  Storage& storage = storage_of(world());
  if (storage.get(holder, type->id) == nullptr) type->info->construct(storage.add(holder, type->id));
  read_json_leniently(event.data, *type->descriptor, storage.edit(holder, type->id));
}

void Simulation::apply_ranking(const OutsideEvent& event) {
  const Result<std::uint64_t> id = parse_number<std::uint64_t>(event.text);
  Ranking* ranking = id ? world().edit<Ranking>({*id}) : nullptr;
  if (ranking == nullptr) return;
  ranking->places.clear();
  read_json_leniently(event.data, descriptor_of<Ranking>(), reinterpret_cast<std::byte*>(ranking));
}

void Simulation::apply_event(const OutsideEvent& event) {
  using enum OutsideEvent::Kind;
  switch (event.kind) {
    case join:
      take_seat(event.seat, event.text);
      return name_player(event.seat, event.data);
    case leave:
      world().destroy(avatar(event.seat));
      std::erase_if(seats_, [&](const SeatedAvatar& seated) { return seated.seat == event.seat; });
      return;
    case absent:
    case resume:
      if (Seat* seat = world().edit<Seat>(avatar(event.seat))) {
        seat->presence = event.kind == absent ? Presence::absent : Presence::present;
        seat->absent_since = event.kind == absent ? tick() + 1 : Tick{};
      }
      return name_player(event.seat, event.data);
    case spectators:
      world().singleton<Attendance>().spectators = event.count;
      return;
    case announce:
      return world().emit(Announcement{event.text});
    case rebuild:
      return schedule_of(world()).request_rebuild();
    case command:
      return apply_command(event);
    case profile:
      return apply_profile(event);
    case ranking:
      return apply_ranking(event);
  }
}

void Simulation::apply(const TickInput& input) {
  if (tick() >= final_match_tick)
    throw UsageError("the match has used up its ticks; reset the room to start a new one");
  for (const OutsideEvent& event : input.events) apply_event(event);
  world().each<Input, Optional<const Seat>>([](Input& pad, const Seat* seat) {
    remember_held(pad);
    // An avatar without a seat is played by a system, whose sticks and buttons stay as it left them.
    if (seat != nullptr) pad = input_from({}, pad);
  });
  if (rewinds_) world().each<Sight>([](Sight& sight) { sight = {}; });
  for (const SeatInput& given : input.inputs) {
    if (Input* pad = world().edit<Input>(avatar(given.seat))) {
      *pad = input_from(given.pad, *pad);
      pad->view_tick = given.view_tick;
    }
    apply_aim(world(), avatar(given.seat), given);
  }
  world().each<Pointer, const Seat>([](Pointer& pointer, const Seat& seat) {
    if (seat.presence == Presence::absent) pointer = {};
  });
}

Result<LoadReport> Simulation::load(ByteView checkpoint) {
  Result<LoadReport> loaded = load_checkpoint(world(), checkpoint);
  if (loaded) index_seats();
  return loaded;
}

}  // namespace tickhall::detail
