// Finds where two frames disagree.
#include <algorithm>

#include "frame/frame.hpp"
#include "frame/frame_data.hpp"
#include "schema/json.hpp"

namespace tickhall::detail {
namespace {

FrameDifference missing_on_one_side(Entity entity, std::string component, bool on_left) {
  return {entity, std::move(component), "", on_left ? "present" : "absent", on_left ? "absent" : "present"};
}

std::string leaf_json(const ValueView& value, const Leaf& leaf) {
  std::vector<std::byte> component(value.descriptor->size);
  value.read(component.data());
  std::string text;
  append_json(text, leaf.field, component.data() + leaf.field.offset);
  return text;
}

std::optional<FrameDifference> compare_values(Entity entity, const ValueView& left, const ValueView& right) {
  const std::vector<Leaf>& others = right.descriptor->leaves;
  for (std::size_t i = 0; i < left.descriptor->leaves.size(); ++i) {
    const Leaf& leaf = left.descriptor->leaves[i];
    const auto other = i < others.size() && others[i].path == leaf.path
                           ? others.begin() + static_cast<std::ptrdiff_t>(i)
                           : std::ranges::find(others, leaf.path, &Leaf::path);
    if (other == others.end()) continue;
    bool equal = leaf.lanes == other->lanes && leaf.field.precision == other->field.precision;
    for (std::size_t lane = 0; equal && lane < leaf.lanes; ++lane) {
      equal = left.lane(leaf.first_lane + lane) == right.lane(other->first_lane + lane);
    }
    if (equal) continue;
    FrameDifference found{entity, left.descriptor->name, leaf.path, leaf_json(left, leaf), leaf_json(right, *other)};
    if (found.left != found.right) return found;
  }
  return std::nullopt;
}

std::optional<FrameDifference> compare_components(Entity entity, const std::vector<ValueView>& left,
                                                  const std::vector<ValueView>& right) {
  const auto name_of = [](const ValueView& value) -> const std::string& { return value.descriptor->name; };
  for (const ValueView& value : left) {
    const auto other = std::ranges::find(right, name_of(value), name_of);
    if (other == right.end()) return missing_on_one_side(entity, name_of(value), true);
    if (auto found = compare_values(entity, value, *other)) return found;
  }
  for (const ValueView& value : right) {
    if (std::ranges::find(left, name_of(value), name_of) != left.end()) continue;
    return missing_on_one_side(entity, name_of(value), false);
  }
  return std::nullopt;
}

/// By type of the right frame.
using IgnoredTypes = std::vector<bool>;

std::optional<FrameDifference> compare_events(const Frame& left, const Frame& right, const IgnoredTypes& ignored) {
  std::vector<ValueView> kept;
  for (std::size_t i = 0; i < right.event_count(); ++i) {
    if (!ignored[right.event(i).value.type]) kept.push_back(right.event(i).value);
  }
  for (std::size_t i = 0; i < std::max(left.event_count(), kept.size()); ++i) {
    std::vector<ValueView> lefts;
    std::vector<ValueView> rights;
    if (i < left.event_count()) lefts.push_back(left.event(i).value);
    if (i < kept.size()) rights.push_back(kept[i]);
    if (auto found = compare_components({}, lefts, rights)) return found;
  }
  return std::nullopt;
}

/// The slot's entity, with its components in `components`.
Entity read_slot(const Frame& frame, std::uint32_t slot, std::vector<ValueView>& components) {
  components.clear();
  const codec::Block* block = frame.data().block_holding(slot);
  if (block == nullptr) return {};
  const EntityView view(frame.schema(), *block, slot, frame.tick());
  view.components(components);
  return view.entity();
}

}  // namespace

std::optional<FrameDifference> first_difference(const Frame& left, const Frame& right, NewTypes new_types) {
  IgnoredTypes ignored;
  for (const Descriptor* type : right.schema().descriptors())
    ignored.push_back(new_types == NewTypes::are_ignored && !left.schema().find(type->name));
  std::vector<ValueView> lefts;
  std::vector<ValueView> rights;
  const std::uint32_t slots = std::max(left.data().block_count, right.data().block_count) * codec::block_rows;
  for (std::uint32_t slot = 0; slot < slots; ++slot) {
    const Entity entity = read_slot(left, slot, lefts);
    Entity other = read_slot(right, slot, rights);
    if (std::erase_if(rights, [&](const ValueView& value) { return ignored[value.type]; }) > 0 && rights.empty())
      other = {};
    if (entity != other) return missing_on_one_side(entity ? entity : other, "", static_cast<bool>(entity));
    if (auto found = compare_components(entity, lefts, rights)) return found;
  }
  return compare_events(left, right, ignored);
}

}  // namespace tickhall::detail
