#include "ui/inspector.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "replica/replica.hpp"

namespace tickhall::detail {
namespace {

std::optional<EntityView> find_inspected(const Replica& replica, Entity entity) {
  return entity ? replica.find(entity) : replica.singletons();
}

void mark_changes(std::vector<FieldLine>& lines, const std::vector<FieldLine>& before, std::int64_t ticks_passed) {
  // The drop sets the newest tick's changes apart from older ones, which then fade in half a second.
  const auto cooled = [&](float heat) {
    if (ticks_passed == 0) return heat;
    return std::max(std::min(heat, 0.5F) - static_cast<float>(std::abs(ticks_passed)) / 60, 0.0F);
  };
  std::map<std::pair<std::string_view, std::string_view>, const FieldLine*> known;
  for (const FieldLine& line : before) known[{line.component, line.field}] = &line;
  for (FieldLine& line : lines) {
    const auto found = known.find({line.component, line.field});
    const FieldLine* old = found == known.end() ? nullptr : found->second;
    const bool same = old != nullptr && old->exact == line.exact;
    line.heat = same ? cooled(old->heat) : 1;
    if (old != nullptr) line.previous = same ? old->previous : old->value;
  }
}

void take_inspector_controls(UiInput& input) {
  input.arrows = {};
  for (const Key key : {SDL_SCANCODE_UP, SDL_SCANCODE_DOWN, SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT}) {
    input.raw.keys_down[key] = false;
    input.raw.keys_pressed[key] = false;
  }
  for (PadReading& pad : input.raw.pads) {
    for (const Control control : {Control::up, Control::down, Control::left, Control::right, Control::aim_up,
                                  Control::aim_down, Control::aim_left, Control::aim_right}) {
      pad.levels[control] = 0;
      pad.pressed[index_of(control)] = false;
    }
  }
}

}  // namespace

InspectorLayout::InspectorLayout(Vec2 screen, float bottom) {
  constexpr float margin = 16;
  const float height = screen.y - bottom - 2 * margin;
  list_panel = {margin, margin, 250, height};
  detail_panel = {screen.x - margin - 340, margin, 340, height};
  filter = {list_panel.x + 10, margin + 40, list_panel.width - 20, 28};
  list_lines = static_cast<int>((height - 86) / line_height);
  detail_lines = static_cast<int>((height - 72) / line_height);
  list = {filter.x, margin + 76, filter.width, static_cast<float>(list_lines) * line_height};
  detail = {detail_panel.x + 10, margin + 62, detail_panel.width - 20, static_cast<float>(detail_lines) * line_height};
}

void Inspector::operate(UiInput& input, const InspectorLayout& layout) {
  constexpr float lines_a_notch = 3;
  constexpr float lines_a_second = 30;
  MouseReading& mouse = input.raw.mouse;
  const bool over_list = layout.list_panel.contains(input.pointer());
  const bool over_detail = layout.detail_panel.contains(input.pointer());

  pick_steps_ += input.arrows.down * (input.held_seconds > 4 ? 100 : input.held_seconds > 2 ? 10 : 1);
  filter_steps_ += input.arrows.right;
  if (input.clicked(layout.filter)) filter_steps_ += mouse.x < layout.filter.x + layout.filter.width / 2 ? -1 : 1;
  if (input.clicked(layout.list)) {
    const auto line = static_cast<std::size_t>((mouse.y - layout.list.y) / InspectorLayout::line_height);
    if (line < entity_lines_.size()) picked_ = entity_lines_[line].entity;
  }
  user_picked_ = user_picked_ || pick_steps_ != 0 || filter_steps_ != 0 || input.clicked(layout.list);
  if (over_list) first_entity_ -= static_cast<int>(std::lround(mouse.wheel * lines_a_notch));
  if (over_detail) first_field_ -= mouse.wheel * lines_a_notch;
  const int pages = int{input.raw.struck(SDL_SCANCODE_PAGEDOWN)} - int{input.raw.struck(SDL_SCANCODE_PAGEUP)};
  first_field_ += static_cast<float>(pages * layout.detail_lines) / 2 +
                  right_stick(input.raw.any_pad(), 0.25F).y * lines_a_second * input.seconds;

  take_inspector_controls(input);
  if (over_list || over_detail) {
    mouse.clicked = false;
    mouse.wheel = 0;
  }
}

void Inspector::propose(Entity entity) {
  if (user_picked_ || picked_ == entity) return;
  picked_ = entity;
  reveal_pick_ = true;
}

void Inspector::pick(Entity entity) {
  user_picked_ = true;
  picked_ = entity;
  reveal_pick_ = true;
  if (std::ranges::find(entities_, entity) == entities_.end()) filter_.clear();
}

void Inspector::refresh(const Replica& replica, const AssetPack* assets, const InspectorLayout& layout) {
  if (filter_steps_ != 0) step_filter(replica);
  list_entities(replica);
  if (pick_steps_ != 0 || reveal_pick_ || !picked_) move_pick(layout.list_lines);

  const int count = static_cast<int>(entities_.size());
  first_entity_ = std::clamp(first_entity_, 0, std::max(count - layout.list_lines, 0));
  entity_lines_.clear();
  for (int index = first_entity_; index < std::min(first_entity_ + layout.list_lines, count); ++index) {
    entity_lines_.push_back({entities_[index], entity_caption(*find_inspected(replica, entities_[index]), assets)});
  }

  read_fields(replica, assets);
  const int spare_fields = std::max(static_cast<int>(fields_.size()) - layout.detail_lines, 0);
  first_field_ = std::clamp(first_field_, 0.0F, static_cast<float>(spare_fields));
}

void Inspector::step_filter(const Replica& replica) {
  const FrameSchema& schema = *replica.schema();
  std::vector<bool> in_use(schema.size());
  std::vector<ValueView> values;
  replica.each([&](const EntityView& entity) {
    values.clear();
    entity.components(values);
    for (const ValueView& value : values) in_use[value.type] = true;
  });
  std::vector<std::string> names{""};
  for (std::size_t type = 0; type < in_use.size(); ++type) {
    if (in_use[type]) names.push_back(schema[static_cast<TypeIndex>(type)].name);
  }
  std::ranges::sort(names);
  const auto count = std::ssize(names);
  const auto index = std::ranges::find(names, filter_) - names.begin() + std::exchange(filter_steps_, 0);
  filter_ = names[(index % count + count) % count];
  picked_.reset();
}

void Inspector::list_entities(const Replica& replica) {
  const std::optional<TypeIndex> required = replica.schema()->find(filter_);
  entities_.clear();
  const std::optional<EntityView> singletons = replica.singletons();
  if (!required && singletons && !singletons->components().empty()) entities_.emplace_back();
  replica.each([&](const EntityView& entity) {
    if (!required || entity.find(*required)) entities_.push_back(entity.entity());
  });
}

void Inspector::move_pick(int lines) {
  const int steps = std::exchange(pick_steps_, 0);
  reveal_pick_ = false;
  if (entities_.empty()) return;
  const auto place = std::ranges::lower_bound(entities_, picked_.value_or(Entity{}).index(), {}, &Entity::index);
  const int index =
      std::clamp(static_cast<int>(place - entities_.begin()) + steps, 0, static_cast<int>(entities_.size()) - 1);
  if (steps != 0 || !picked_) picked_ = entities_[index];
  first_entity_ = std::clamp(first_entity_, index - lines + 1, index);
}

void Inspector::read_fields(const Replica& replica, const AssetPack* assets) {
  const bool same_entity = std::exchange(read_from_, picked_) == picked_;
  const std::optional<EntityView> entity = picked_ ? find_inspected(replica, *picked_) : std::nullopt;
  exists_ = entity.has_value();
  if (!same_entity) {
    fields_.clear();
    caption_.clear();
    first_field_ = 0;
  }
  if (!entity) return;
  std::vector<FieldLine> lines = list_fields(*entity, assets);
  if (same_entity) mark_changes(lines, fields_, entity->tick() - tick_);
  fields_ = std::move(lines);
  caption_ = entity_caption(*entity, assets);
  tick_ = entity->tick();
}

}  // namespace tickhall::detail
