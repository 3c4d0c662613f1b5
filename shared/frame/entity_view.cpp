#include "frame/entity_view.hpp"

#include "frame/block.hpp"
#include "frame/record.hpp"
#include "schema/json.hpp"

namespace tickhall::detail {

void ValueView::read(std::byte* out) const {
  if (descriptor->size != 0) dequantise(*descriptor, lanes, stride, 1, out);
}

std::string ValueView::json() const {
  std::vector<std::byte> component(descriptor->size);
  read(component.data());
  std::string text;
  append_json(text, *descriptor, component.data());
  return text;
}

bool operator==(const ValueView& a, const ValueView& b) {
  if (a.descriptor->lanes != b.descriptor->lanes) return false;
  for (std::size_t i = 0; i < a.descriptor->lanes; ++i) {
    if (a.lane(i) != b.lane(i)) return false;
  }
  return true;
}

EntityView::EntityView(const FrameSchema& schema, const codec::Block& block, std::uint32_t slot, Tick tick)
    : schema_(&schema),
      block_(&block),
      entity_(codec::entity_at(slot, block.generation(slot % codec::block_rows))),
      tick_(tick) {}

EntityView::EntityView(const FrameSchema& schema, const codec::Record& record, std::uint32_t slot, Tick tick)
    : schema_(&schema), record_(&record), entity_(codec::entity_at(slot, record.generation)), tick_(tick) {}

std::optional<ValueView> EntityView::find(TypeIndex type) const {
  if (record_ != nullptr) {
    const Lane* lanes = record_->find(type);
    if (lanes == nullptr) return std::nullopt;
    return ValueView{type, &(*schema_)[type], lanes};
  }
  const std::uint32_t row = entity_.index() % codec::block_rows;
  const codec::Strip* strip = block_->find(type);
  if (strip == nullptr || !strip->rows.test(row)) return std::nullopt;
  return ValueView{type, &(*schema_)[type], strip->at(row), strip->count};
}

std::vector<ValueView> EntityView::components() const {
  std::vector<ValueView> views;
  components(views);
  return views;
}

void EntityView::components(std::vector<ValueView>& out) const {
  out.clear();
  if (record_ != nullptr) {
    for (const codec::Part& part : record_->parts()) {
      out.push_back({part.type, &(*schema_)[part.type], record_->lanes() + part.first_lane});
    }
    return;
  }
  const std::uint32_t row = entity_.index() % codec::block_rows;
  for (const codec::Ref<codec::Strip>& strip : block_->strips()) {
    if (strip->type >= schema_->size() || !strip->rows.test(row)) continue;
    out.push_back({strip->type, &(*schema_)[strip->type], strip->at(row), strip->count});
  }
}

}  // namespace tickhall::detail
