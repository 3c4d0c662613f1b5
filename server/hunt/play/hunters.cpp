#include "hunt/play/hunters.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include <tickhall/aim.hpp>
#include <tickhall/character_data.hpp>
#include <tickhall/widgets.hpp>

#include "base/text.hpp"
#include "room/settings.hpp"
#include "schema/json.hpp"
#include "schema/made_up.hpp"

namespace tickhall::detail {
namespace {

constexpr float arrival_metres = 0.6F;
constexpr float command_wildness = 0.15F;
constexpr int most_commands_in_a_tick = 16;

std::string hunter_name(int player) { return fmt::format("hunter {}", player + 1); }
std::string hunter_id(int player) { return fmt::format("hunter-{}", player + 1); }

std::string buttons_text(std::uint16_t buttons) {
  std::vector<std::string_view> names;
  for (int bit = 0; bit <= static_cast<int>(Button::right); ++bit) {
    const auto button = static_cast<Button>(bit);
    if ((buttons & button_bit(button)) == 0) continue;
    names.push_back(button == Button::back    ? "lefttrigger"
                    : button == Button::guide ? "righttrigger"
                                              : button_names[bit]);
  }
  return names.empty() ? "nothing" : fmt::format("{}", fmt::join(names, " and "));
}

Vec3 unit_or_zero(Vec3 vector) {
  const float length = glm::length(vector);
  return length > 1e-4F && std::isfinite(length) ? vector / length : Vec3(0);
}

/// How far `way` goes to the right and up, in the terms of the avatar's stick. Without a Motion that is a guess.
Vec2 in_stick_terms(const World& world, Entity avatar, Vec3 way) {
  const auto* motion = world.get<Motion>(avatar);
  const auto* character = world.get<Character>(avatar);
  const auto* aim = world.get<Aim>(avatar);
  if (motion != nullptr)
    return {glm::dot(way, unit_or_zero(motion->across)), glm::dot(way, unit_or_zero(motion->along))};
  if (aim != nullptr && (character == nullptr || character->steering == Steering::aim))
    way = glm::conjugate(heading(*aim)) * way;
  const bool upright =
      character != nullptr ? character->steering == Steering::side : way.z == 0 && world.get<Position>(avatar)->z == 0;
  return {way.x, upright ? way.y : -way.z};
}

/// It eases off over the last metre.
void lean_stick(Vec2 way, std::int8_t& x, std::int8_t& y) {
  const Vec3 stick = unit_or_zero(Vec3(way, 0)) * (glm::length(way) < 1 ? glm::length(way) : 1) * 127.0F;
  x = static_cast<std::int8_t>(stick.x);
  y = static_cast<std::int8_t>(-stick.y);
}

}  // namespace

Hunters::Hunters(const Simulation& simulation, const HunterStates& states, std::vector<std::string>* story)
    : simulation_(simulation), targets_(simulation.world()), hunters_(states), story_(story) {}

void Hunters::tell(int player, const std::string& deed) const {
  if (story_ != nullptr)
    story_->push_back(
        fmt::format("tick {}: {} {}", tick().value, player < 0 ? "the server" : hunter_name(player), deed));
}

void Hunters::depart(int player, Move::Kind how) {
  Hunter& hunter = hunters_[player];
  const bool leaves = how == Move::Kind::leave;
  if (hunter.seat == SeatId::none || (!leaves && hunter.absent_since)) return;
  input_.events.push_back({leaves ? OutsideEvent::Kind::leave : OutsideEvent::Kind::absent, hunter.seat});
  hunter = leaves ? Hunter{} : Hunter{.seat = hunter.seat, .absent_since = tick()};
  if (how != Move::Kind::restart) tell(player, leaves ? "leaves" : "loses the connection");
}

/// False if they get no seat.
bool Hunters::attend(int player) {
  Hunter& hunter = hunters_[player];
  if (hunter.absent_since == tick()) return false;
  if (hunter.absent_since && !avatar(player)) depart(player, Move::Kind::leave);
  if (hunter.seat != SeatId::none && !hunter.absent_since) return true;
  if (std::exchange(hunter.absent_since, std::nullopt)) {
    input_.events.push_back({.kind = OutsideEvent::Kind::resume, .seat = hunter.seat, .data = hunter_id(player)});
    tell(player, "comes back");
  } else if (seats_taken_ < simulation_.seat_limit()) {
    ++seats_taken_;
    hunter.seat = last_seat_ = SeatId{static_cast<std::uint32_t>(last_seat_) + 1};
    input_.events.push_back({OutsideEvent::Kind::join, hunter.seat, hunter_name(player), 0, hunter_id(player)});
    for (const NativeType& type : simulation_.profile_types())
      input_.events.push_back({OutsideEvent::Kind::profile, hunter.seat, type.descriptor->name, 0, "{}"});
    tell(player, "joins");
  }
  hunter.arrived = tick();
  return hunter.seat != SeatId::none;
}

void Hunters::send(const Move& move, std::string_view name, std::string json) {
  const Hunter& hunter = hunters_[move.player];
  // A client sends none before it has heard of its seat.
  if (hunter.arrived == tick() || json.size() > max_command_size ||
      std::ranges::count(input_.events, hunter.seat, &OutsideEvent::seat) >= most_commands_in_a_tick)
    return;
  if (move.kind == Move::Kind::command) tell(move.player, fmt::format("sends {} {}", name, json));
  input_.events.push_back({OutsideEvent::Kind::command, hunter.seat, std::string(name), 0, std::move(json)});
}

void Hunters::work_widget(const Move& move) {
  const World& world = simulation_.world();
  const std::vector<Entity> widgets = targets_.offered_widgets(avatar(move.player));
  if (widgets.empty()) return;
  Chose choice{.widget = widgets[move.which % widgets.size()],
               .on = move.seed % 2 == 0,
               .text = move.seed % 4 == 0 ? "" : "hello"};
  if (const auto* list = world.get<ListBox>(choice.widget))
    choice.index = static_cast<std::int16_t>(move.seed % std::max<std::size_t>(list->entries.size(), 1));
  std::string json;
  append_json(json, without_sender(descriptor_of<Chose>()), reinterpret_cast<const std::byte*>(&choice));
  const auto* button = world.get<PushButton>(choice.widget);
  tell(move.player, "chooses " + (button != nullptr ? quote(button->label.view()) : json));
  send(move, Chose::tickhall_name, std::move(json));
}

void Hunters::act(const Move& move) {
  using enum Move::Kind;
  Hunter& hunter = hunters_[move.player];
  if (move.kind == steer) {
    hunter.sticks.left_x = move.x;
    hunter.sticks.left_y = move.y;
    hunter.goal = {};
    tell(move.player, fmt::format("steers to {:.1f}, {:.1f}", move.x / 127.0, -move.y / 127.0));
  } else if (move.kind == look) {
    hunter.sticks.right_x = move.x;
    hunter.sticks.right_y = move.y;
    hunter.sight = {};
    tell(move.player, fmt::format("looks to {:.1f}, {:.1f}", move.x / 127.0, -move.y / 127.0));
  } else if (move.kind == press) {
    for (std::size_t bit = 0; bit < hunter.held_until.size(); ++bit) {
      if ((move.which >> bit & 1) != 0) hunter.held_until[bit] = tick() + move.ticks;
    }
    tell(move.player, fmt::format("presses {} until tick {}", buttons_text(move.which), tick().value + move.ticks));
  } else if (move.kind == drum) {
    hunter.drum = move;
    tell(move.player, fmt::format("taps {} every {} ticks", buttons_text(move.which), move.ticks));
  } else if (move.kind == approach || move.kind == face) {
    (move.kind == approach ? hunter.goal : hunter.sight) = {move.target};
    tell(move.player,
         fmt::format("{} {} {}", move.kind == approach ? "heads for" : "aims at",
                     move.target.number == MoveTarget::nearest ? "the nearest" : "one", targets_.name_of(move.target)));
  } else if (move.kind == choose) {
    work_widget(move);
  } else if (move.kind == command) {
    const Descriptor& type = *simulation_.commands()[move.which].descriptor;
    Rng random{move.seed};
    const Entity about = random.chance(0.1F) ? avatar(move.player) : targets_.find(move.target, avatar(move.player));
    send(move, type.name, make_up_command(type, about, random, command_wildness));
  }
}

std::optional<Vec3> Hunters::way_to(Hunter::Interest& interest, Entity avatar) const {
  const World& world = simulation_.world();
  if (!interest.target) return std::nullopt;
  if (!world.alive(interest.entity)) interest.entity = targets_.find(*interest.target, avatar);
  const Position* own = world.get<Position>(avatar);
  const Position* place = world.get<Position>(interest.entity);
  return place != nullptr ? std::optional(place->vec() - (own != nullptr ? own->vec() : Vec3(0))) : std::nullopt;
}

bool Hunters::has_arrived(int player) const {
  Hunter::Interest goal = hunters_[player].goal;
  const std::optional<Vec3> way = way_to(goal, avatar(player));
  return !way || !simulation_.world().has<Position>(avatar(player)) ||
         glm::length(in_stick_terms(simulation_.world(), avatar(player), *way)) < arrival_metres;
}

PadState Hunters::pad_of(int player) {
  const World& world = simulation_.world();
  Hunter& hunter = hunters_[player];
  const Entity own = avatar(player);
  PadState pad = hunter.sticks;
  for (std::size_t bit = 0; bit < hunter.held_until.size(); ++bit)
    pad.buttons |= tick() < hunter.held_until[bit] ? 1U << bit : 0;
  if (hunter.drum.ticks != 0 && (tick() - hunter.drum.tick) % hunter.drum.ticks == 0) pad.buttons |= hunter.drum.which;
  pad.left_trigger = (pad.buttons & button_bit(Button::back)) != 0 ? 255 : 0;
  pad.right_trigger = (pad.buttons & button_bit(Button::guide)) != 0 ? 255 : 0;
  pad.buttons &= ~(button_bit(Button::back) | button_bit(Button::guide));

  const bool placed = world.has<Position>(own);
  const std::optional<Vec3> walk = way_to(hunter.goal, own);
  const std::optional<Vec3> gaze = way_to(hunter.sight, own);
  if (walk && placed) lean_stick(in_stick_terms(world, own, *walk), pad.left_x, pad.left_y);
  if (gaze && placed && !world.has<Aim>(own))
    lean_stick(in_stick_terms(world, own, *gaze * 100.0F), pad.right_x, pad.right_y);
  const bool looks_away = !gaze && (pad.right_x != 0 || pad.right_y != 0);
  const Vec3 line = unit_or_zero(gaze.value_or(walk.value_or(Vec3(0))));
  if (const Aim* aim = world.get<Aim>(own); aim != nullptr && (looks_away || line != Vec3(0))) {
    pad.aim = looks_away ? angles_from(static_cast<float>(pad.right_x) * -1.41F,
                                       static_cast<float>(pad.right_y) * -0.7F, aim->count)
                         : angles_from(glm::degrees(std::atan2(-line.x, -line.z)),
                                       glm::degrees(std::atan2(line.y, std::hypot(line.x, line.z))), aim->count);
  }
  // From above and in front, where a camera would be.
  const Entity pointed_at = gaze ? hunter.sight.entity : hunter.goal.entity;
  if (const Position* place = world.get<Position>(pointed_at); place != nullptr && world.has<Pointer>(own))
    pad.pointer = {{place->x, place->y + 20, place->z + 10}, {0, -2, -1}, pointed_at.id};
  return pad;
}

const TickInput& Hunters::play(std::span<const Move> moves, bool rebuild) {
  using enum Move::Kind;
  input_.events.clear();
  input_.inputs.clear();
  last_seat_ = simulation_.last_seat();
  // A seat that is left is free from the next tick on.
  seats_taken_ =
      static_cast<int>(std::ranges::count_if(hunters_, [](const Hunter& one) { return one.seat != SeatId::none; }));

  const std::int64_t grace = RoomSettings{}.grace.count() * simulation_.settings().tick_rate;
  const bool restarts = std::ranges::count(moves, restart, &Move::kind) > 0;
  if (restarts) tell(-1, "is saved and resumed");
  for (int player = 0; player < max_hunters; ++player) {
    if (restarts) depart(player, restart);
    if (tick() - hunters_[player].absent_since.value_or(tick()) >= grace) depart(player, leave);
  }
  for (const Move& move : moves) {
    if (move.kind == leave || move.kind == drop) depart(move.player, move.kind);
    rebuild |= move.kind == mark;
  }
  for (const Move& move : moves) {
    if (move.kind < leave && attend(move.player)) act(move);
  }
  if (rebuild || restarts) input_.events.push_back({OutsideEvent::Kind::rebuild});

  for (int player = 0; player < max_hunters; ++player) {
    const Hunter& hunter = hunters_[player];
    if (hunter.seat != SeatId::none && !hunter.absent_since)
      input_.inputs.push_back({hunter.seat, pad_of(player), simulation_.tick()});
  }
  return input_;
}

}  // namespace tickhall::detail
