#include "play/play_controls.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <tickhall/components.hpp>

#include "connection/connection.hpp"
#include "play/signs.hpp"
#include "render/lens.hpp"
#include "ui/menu.hpp"

namespace tickhall::detail {
namespace {

constexpr std::array menu_controls{Control::a,         Control::up,        Control::down,
                                   Control::left,      Control::right,     Control::move_up,
                                   Control::move_down, Control::move_left, Control::move_right};
constexpr std::array accepting_keys{SDL_SCANCODE_SPACE, SDL_SCANCODE_RETURN, SDL_SCANCODE_KP_ENTER};

PadState::Ray ray_at(const Stage& stage, const World& world, Entity avatar, Vec2 pixel) {
  const auto [origin, way] = Lens(stage.view_of(avatar)).ray_through(pixel);
  return {{origin.x, origin.y, origin.z}, {way.x, way.y, way.z}, stage.pick(world, pixel).id};
}

}  // namespace

/// One seat in one frame.
struct PlayControls::Turn {
  void withhold(std::optional<Control> control) {
    if (control) hand.withheld[index_of(*control)] = true;
  }

  int slot;
  Entity avatar;
  Hand& hand;
  ControlLevels levels;
  OfferedMenus menus;
  bool keyboard;
  bool has_mouse;
  bool aims;
  bool points;
  /// Nobody is in the client's menu or typing.
  bool active;
};

void PlayControls::update(const PlayFrame& frame, const LocalSeats& seats) {
  const World& world = client_.world();
  const std::vector<LocalSeat> taken = client_.seats();
  const bool was_typing = typing_.entry().has_value();
  mouse_slot_ = seats.slot_of(DeviceId::keyboard);
  if (!mouse_slot_ && !taken.empty()) mouse_slot_ = taken.front().slot;
  if (!frame.in_menu) work_chat(frame);

  std::vector<Entity> avatars;
  for (const LocalSeat& seat : taken) {
    if (world.alive(seat.avatar)) avatars.push_back(seat.avatar);
  }
  const std::vector<PlacedMenu> menus = place_menus(world, frame.window, avatars, shown_);
  std::erase_if(shown_.first_rows, [&](const auto& scrolled) { return !world.alive(scrolled.first); });
  shown_.seats.clear();
  captures_mouse_ = points_ = shows_mouse_ = false;
  for (const LocalSeat& seat : taken) {
    const LocalSeats::Seat& held = *seats[seat.slot];
    Turn turn{seat.slot,
              seat.avatar,
              hands_.at(seat.slot),
              held.levels,
              OfferedMenus(world, seat.avatar ? std::span(menus) : std::span<const PlacedMenu>(), seat.avatar),
              held.device == DeviceId::keyboard,
              seat.slot == mouse_slot_ && !frame.mouse_busy,
              connection_of(client_).aim_of(seat.slot).has_value(),
              world.has<Pointer>(seat.avatar),
              !frame.in_menu && !was_typing && !typing_.entry()};
    play_seat(frame, turn);
  }
  shown_.signs = !shown_.seats.empty() ? shown_.seats.front().signs
                                       : signs_for(frame.bindings, connection_of(client_).welcome().actions,
                                                   {.keyboard = !frame.uses_pad});
}

void PlayControls::play_seat(const PlayFrame& frame, Turn& turn) {
  Hand& hand = turn.hand;
  const MouseReading& mouse = frame.input.raw.mouse;
  const bool in_world = turn.active && !turn.menus.any_modal();
  const bool mouse_looks = in_world && turn.aims && turn.has_mouse && (turn.keyboard || mouse.finger);
  captures_mouse_ = captures_mouse_ || (mouse_looks && !mouse.finger);
  shows_mouse_ = shows_mouse_ || (turn.keyboard && (turn.points || !turn.menus.menus().empty()));
  points_ = points_ || turn.points;

  Vec2 degrees = mouse_looks ? turn_by_mouse(mouse, frame.settings) : Vec2{0};
  if (in_world)
    degrees += turn_by_stick(right_stick(turn.levels, frame.bindings.dead_zone), std::min(frame.input.seconds, 0.1F),
                             frame.settings);
  hand.look.update(turn.avatar, connection_of(client_).aim_of(turn.slot), degrees);
  move_cursor(frame, turn);
  if (turn.active) work_menus(frame, turn);

  // With a pointer, a click or a tap is the first action, whatever the seat's device.
  const bool over_menu = hand.cursor && turn.menus.cover(*hand.cursor);
  hand.clicking = in_world && turn.has_mouse && (mouse.clicked ? !over_menu : hand.clicking && mouse.left_down);
  for (std::size_t index = 0; index < control_count; ++index) {
    hand.withheld[index] = hand.withheld[index] && turn.levels.values[index] > frame.bindings.dead_zone;
    if (hand.withheld[index]) turn.levels.values[index] = 0;
  }
  if (hand.clicking && turn.points && !(turn.aims && mouse.finger))
    turn.levels[frame.bindings.control_of(key_of(MouseKey::left)).value_or(Control::a)] = 1;

  PadState pad = to_pad_state(turn.levels, frame.bindings.dead_zone);
  const std::optional<Aim>& aim = hand.look.aim();
  if (aim) pad.aim = angles_from(aim->yaw, aim->pitch, aim->count);
  const bool pointing = in_world && turn.points && hand.cursor && frame.stage != nullptr;
  if (pointing && !over_menu)
    pad.pointer = ray_at(*frame.stage, client_.world(), turn.avatar, *hand.cursor * point_scale(frame.window));
  client_.set_pad(turn.slot, pad);
  shown_.seats.push_back(
      {turn.avatar, aim ? std::optional(Vec2{aim->yaw, aim->pitch}) : std::nullopt,
       pointing && hand.cursor_by_pad && !turn.aims ? hand.cursor : std::nullopt, hand.focus,
       signs_for(frame.bindings, connection_of(client_).welcome().actions, {turn.keyboard, turn.aims, turn.points})});
}

void PlayControls::move_cursor(const PlayFrame& frame, Turn& turn) const {
  Hand& hand = turn.hand;
  const Rect view = in_points(frame.stage != nullptr ? frame.stage->view_of(turn.avatar).pixels
                                                     : Rect{0, 0, static_cast<float>(frame.window.width),
                                                            static_cast<float>(frame.window.height)},
                              point_scale(frame.window));
  const Vec2 low{view.x, view.y};
  const Vec2 size{view.width, view.height};
  const bool modal = turn.menus.any_modal();
  const bool by_mouse = frame.input.pointer_moved() || frame.input.raw.mouse.clicked || (turn.keyboard && !hand.cursor);
  if (turn.aims && !modal && !frame.input.raw.mouse.finger) {
    hand.cursor = turn.points ? std::optional(low + size / 2.0F) : std::nullopt;
  } else if (turn.has_mouse && by_mouse) {
    hand.cursor = frame.input.pointer();
    hand.cursor_by_pad = false;
  } else if (const Stick stick = right_stick(turn.levels, frame.bindings.dead_zone);
             turn.points && !modal && (!hand.cursor || stick.x != 0 || stick.y != 0)) {
    constexpr float points_a_second = 900;
    const Vec2 push = Vec2{stick.x, stick.y} * std::hypot(stick.x, stick.y) *
                      static_cast<float>(frame.settings.stick_sensitivity) / 100.0F;
    hand.cursor = glm::clamp(
        hand.cursor.value_or(low + size / 2.0F) + push * points_a_second * std::min(frame.input.seconds, 0.1F), low,
        low + size - 1.0F);
    hand.cursor_by_pad = true;
  }
}

void PlayControls::work_menus(const PlayFrame& frame, Turn& turn) {
  Hand& hand = turn.hand;
  const UiInput& input = frame.input;
  const World& world = client_.world();
  const bool modal = turn.menus.any_modal();
  const auto held = [&](Control control) { return turn.levels[control] >= press_level; };
  const bool pressed_a = held(Control::a) && !hand.held_a;
  hand.held_a = held(Control::a);

  const Spot under = hand.cursor ? turn.menus.spot_at(*hand.cursor) : Spot{};
  const bool clicked = turn.has_mouse && input.raw.mouse.clicked;
  if (!modal || (under.widget && turn.has_mouse && (clicked || input.pointer_moved()))) hand.focus = under;
  if (turn.has_mouse && input.raw.mouse.wheel != 0)
    scroll_list(world, under, input.raw.mouse.wheel > 0 ? -1 : 1, shown_);
  if (turn.keyboard && (modal || (clicked && hand.cursor && turn.menus.cover(*hand.cursor)))) {
    for (const MouseKey key : {MouseKey::left, MouseKey::wheel_up, MouseKey::wheel_down})
      turn.withhold(frame.bindings.control_of(key_of(key)));
  }
  if (clicked && under.widget) {
    // Without a wheel, the way on is to choose an entry at the edge.
    scroll_list(world, {under.widget, under.index + 1}, 0, shown_);
    scroll_list(world, {under.widget, under.index - 1}, 0, shown_);
    return choose(turn.slot, under, true);
  }
  if (!modal) {
    if (!pressed_a || !hand.cursor_by_pad || !under.widget) return;
    turn.withhold(Control::a);
    return choose(turn.slot, under, true);
  }

  const GridSteps steps{hand.across.step(held(Control::left) || held(Control::move_left),
                                         held(Control::right) || held(Control::move_right), input.seconds),
                        hand.down.step(held(Control::up) || held(Control::move_up),
                                       held(Control::down) || held(Control::move_down), input.seconds)};
  const Spot before = std::exchange(hand.focus, turn.menus.step(hand.focus, steps));
  if (hand.focus != before) scroll_list(world, hand.focus, 0, shown_);
  for (const Control control : menu_controls) turn.withhold(control);
  bool accepted = pressed_a;
  if (turn.keyboard) {
    accepted = std::ranges::any_of(accepting_keys, [&](Key key) { return input.key(key); });
    for (const Key key : accepting_keys) turn.withhold(frame.bindings.control_of(key));
  }
  // The press that opened a menu is never one in it.
  if (accepted && hand.focus == before) choose(turn.slot, hand.focus, !turn.keyboard);
}

void PlayControls::choose(int slot, Spot spot, bool keys_shown) {
  const World& world = client_.world();
  if (!world.alive(spot.widget)) return;
  if (const auto* field = world.get<TextField>(spot.widget))
    return typing_.open_field(slot, spot.widget, *field, keys_shown);
  const auto* toggle = world.get<Toggle>(spot.widget);
  report(
      client_.send(Chose{spot.widget, static_cast<std::int16_t>(spot.index), toggle != nullptr && !toggle->on}, slot));
}

void PlayControls::work_chat(const PlayFrame& frame) {
  if (typing_.entry() && frame.own_field) return;
  if (typing_.entry()) return report(typing_.update(frame.input, frame.chat.has_teams(), client_));
  if (!frame.chat.enabled()) return;
  if (frame.input.key(chat_key) && !frame.bindings.control_of(chat_key)) open_chat(false, false);
  if (!captures_mouse_ && frame.input.clicked(chat_chip_area(frame.input.screen))) open_chat(false, true);
}

void PlayControls::open_chat(bool to_team, bool keys_shown) {
  if (mouse_slot_) typing_.open_chat(*mouse_slot_, to_team, keys_shown);
}

void PlayControls::report(const Status& status) {
  if (!status) notices_.post(as_sentence(status.error().message));
}

void PlayControls::turn_bodies() {
  for (const LocalSeat& seat : client_.seats()) {
    const std::optional<Aim>& aim = hands_.at(seat.slot).look.aim();
    if (Aim* shown = aim ? client_.world().edit<Aim>(seat.avatar) : nullptr) *shown = *aim;
    if (Rotation* rotation = aim && aim->turns_body ? client_.world().edit<Rotation>(seat.avatar) : nullptr)
      rotation->value = heading(*aim);
  }
}

}  // namespace tickhall::detail
