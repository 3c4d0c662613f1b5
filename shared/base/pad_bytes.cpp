#include "base/pad_bytes.hpp"

#include <algorithm>
#include <cmath>

namespace tickhall::detail {
namespace {

enum PadPart : std::uint8_t {
  buttons_part,
  left_part,
  right_part,
  triggers_part,
  aim_part,
  pointer_part,
  glance_part,
  target_part
};

constexpr std::uint16_t known_buttons = 2 * button_bit(Button::right) - 1;
/// Metres. A game's arithmetic on anything nearer stays finite.
constexpr float farthest_coordinate = 1e9F;

bool is_usable(const PadState::Ray& ray) {
  const auto bounded = [](float number) { return std::abs(number) <= farthest_coordinate; };
  return std::ranges::all_of(ray.origin, bounded) && std::ranges::all_of(ray.direction, bounded) &&
         std::ranges::any_of(ray.direction, [](float number) { return std::abs(number) > 1e-9F; });
}

}  // namespace

void append_pad(Bytes& out, const PadState& pad, const std::optional<Glance>& glance) {
  const std::size_t mask = out.size();
  out.push_back(0);
  const auto part = [&](PadPart which, const auto&... numbers) {
    out[mask] |= static_cast<std::uint8_t>(1U << which);
    append_numbers(out, numbers...);
  };
  if (pad.buttons != 0) part(buttons_part, pad.buttons);
  if (pad.left_x != 0 || pad.left_y != 0) part(left_part, pad.left_x, pad.left_y);
  if (pad.right_x != 0 || pad.right_y != 0) part(right_part, pad.right_x, pad.right_y);
  if (pad.left_trigger != 0 || pad.right_trigger != 0) part(triggers_part, pad.left_trigger, pad.right_trigger);
  if (pad.aim) part(aim_part, pad.aim->yaw, pad.aim->pitch, pad.aim->count);
  if (pad.pointer) part(pointer_part, pad.pointer->origin, pad.pointer->direction, pad.pointer->target);
  if (!glance) return;
  part(glance_part, glance->tick, glance->moment, glance->own_moment, glance->refused);
  if (glance->target != 0)
    part(target_part, glance->target, glance->target_moment, glance->target_from, glance->target_to);
}

bool take_pad(ByteView& in, PadState& pad, std::optional<Glance>& glance) {
  pad = {};
  std::uint8_t mask = 0;
  if (!take_numbers(in, mask)) return false;
  const auto has = [&](PadPart which) { return (mask >> which & 1) != 0; };
  const auto part = [&](PadPart which, auto&... numbers) { return !has(which) || take_numbers(in, numbers...); };
  PadState::Angles aim;
  PadState::Ray ray;
  Glance seen;
  if (!(part(buttons_part, pad.buttons) && part(left_part, pad.left_x, pad.left_y) &&
        part(right_part, pad.right_x, pad.right_y) && part(triggers_part, pad.left_trigger, pad.right_trigger) &&
        part(aim_part, aim.yaw, aim.pitch, aim.count) && part(pointer_part, ray.origin, ray.direction, ray.target) &&
        part(glance_part, seen.tick, seen.moment, seen.own_moment, seen.refused) &&
        part(target_part, seen.target, seen.target_moment, seen.target_from, seen.target_to)))
    return false;
  pad.buttons &= known_buttons;
  for (std::int8_t* axis : {&pad.left_x, &pad.left_y, &pad.right_x, &pad.right_y})
    *axis = std::max<std::int8_t>(*axis, -127);
  if (has(aim_part)) pad.aim = aim;
  if (has(pointer_part) && is_usable(ray)) pad.pointer = ray;
  glance = has(glance_part) ? std::optional(seen) : std::nullopt;
  return true;
}

}  // namespace tickhall::detail
