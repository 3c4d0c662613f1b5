// The inspector: a list of entities, and the picked one's components with their changes marked.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ui/field_lines.hpp"
#include "ui/ui_input.hpp"

namespace tickhall::detail {

class Replica;

struct InspectorLayout {
  static constexpr float line_height = 20;

  /// `bottom` is the height to leave free below the panels.
  InspectorLayout(Vec2 screen, float bottom);

  Rect list_panel, filter, list, detail_panel, detail;
  int list_lines = 0;
  int detail_lines = 0;
};

class Inspector {
 public:
  struct EntityLine {
    Entity entity;
    std::string caption;
  };

  /// Takes the d-pad, the arrow keys, the right stick and the mouse over its panels out of `input`.
  void operate(UiInput& input, const InspectorLayout& layout);

  /// Picks an entity, lifting a filter that would hide it.
  void pick(Entity entity);

  /// Picks an entity unless the user has picked one.
  void propose(Entity entity);

  /// Reads the values to show. Call it once a frame, after `operate`.
  void refresh(const Replica& replica, const AssetPack* assets, const InspectorLayout& layout);

  /// The component that listed entities must have; empty for all.
  const std::string& filter() const { return filter_; }
  std::size_t entity_count() const { return entities_.size(); }
  int first_entity() const { return first_entity_; }
  /// The part of the list that is in view.
  const std::vector<EntityLine>& entity_lines() const { return entity_lines_; }

  /// `Entity{}` stands for the singletons. An entity stays picked, with its last values, after it has gone.
  std::optional<Entity> picked() const { return picked_; }
  bool picked_exists() const { return exists_; }
  const std::string& caption() const { return caption_; }
  Tick tick() const { return tick_; }
  const std::vector<FieldLine>& fields() const { return fields_; }
  int first_field() const { return static_cast<int>(first_field_); }

 private:
  void step_filter(const Replica& replica);
  void list_entities(const Replica& replica);
  void move_pick(int lines);
  void read_fields(const Replica& replica, const AssetPack* assets);

  std::string filter_;
  std::vector<Entity> entities_;
  std::vector<EntityLine> entity_lines_;
  std::optional<Entity> picked_;
  std::optional<Entity> read_from_;
  bool user_picked_ = false;
  bool exists_ = false;
  std::string caption_;
  Tick tick_;
  std::vector<FieldLine> fields_;
  int first_entity_ = 0;
  float first_field_ = 0;

  // Asked for since the last refresh.
  int filter_steps_ = 0;
  int pick_steps_ = 0;
  bool reveal_pick_ = false;
};

}  // namespace tickhall::detail
