#include "replay/diff_output.hpp"

#include <fmt/ranges.h>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

std::string origin_text(const Divergence& divergence) {
  if (divergence.in_set_up) return "from the set-up";
  std::vector<std::string> names = divergence.writers;
  for (std::string& name : names) name = name.empty() ? "the room (seats and pads)" : name;
  if (names.size() > 1)
    return fmt::format("written by {}, after {}", names.back(), fmt::join(names.begin(), names.end() - 1, ", "));
  if (!names.empty()) return "written by " + names.back();
  if (divergence.possible_writers.empty()) return "which nothing writes in that tick now";
  return fmt::format("which nothing writes in that tick now; it is up to {}",
                     fmt::join(divergence.possible_writers, ", "));
}

std::string divergence_text(const Divergence& divergence) {
  std::string text = fmt::format("tick {}", divergence.tick.value);
  if (divergence.entity) text += fmt::format(", entity {}", divergence.entity.id);
  if (divergence.other_entities > 0) text += fmt::format(" or one of {} others", divergence.other_entities);
  if (!divergence.component.empty())
    text += ", " + divergence.component + (divergence.field.empty() ? "" : ".") + divergence.field;
  if (divergence.recorded) text += ", was " + one_line(*divergence.recorded);
  if (divergence.now) text += ", is now " + one_line(*divergence.now);
  return fmt::format("{}\n           {}\n", text, origin_text(divergence));
}

std::string score_text(const std::optional<int>& score, std::string_view missing) {
  return score ? std::to_string(*score) : std::string(missing);
}

std::string text_or_null(const std::string& text) { return text.empty() ? "null" : json_string(text); }

std::string value_json(const std::optional<std::string>& value) {
  return !value ? "null" : *value == "absent" || *value == "present" ? json_string(*value) : *value;
}

std::string names_json(std::vector<std::string> names) {
  for (std::string& name : names) name = text_or_null(name);
  return fmt::format("[{}]", fmt::join(names, ", "));
}

std::string divergence_json(const std::optional<Divergence>& found) {
  if (!found) return "null";
  return fmt::format(
      R"({{"tick": {}, "entity": {}, "other_entities": {}, "component": {}, "field": {}, "recorded": {}, "now": {}, )"
      R"("system": {}, "writers": {}, "possible_writers": {}, "set_up": {}}})",
      found->tick.value, found->entity ? std::to_string(found->entity.id) : "null", found->other_entities,
      text_or_null(found->component), text_or_null(found->field), value_json(found->recorded), value_json(found->now),
      text_or_null(found->writers.empty() ? "" : found->writers.back()), names_json(found->writers),
      names_json(found->possible_writers), found->in_set_up);
}

}  // namespace

std::string diff_text(const std::string& file, const MatchDiff& diff) {
  std::string text = one_line(file) + (diff.same() ? fmt::format(": plays the same, ticks {} to {}\n",
                                                                 diff.first_tick.value, diff.last_tick.value)
                                                   : ": plays differently\n");
  if (!diff.complete) text += "  note     the file is cut short, or still being written\n";
  if (diff.first) text += "  first    " + divergence_text(*diff.first);
  if (diff.visible) text += "  shows    " + divergence_text(*diff.visible);
  if (!diff.failure.empty()) {
    text += fmt::format("  throws   in tick {}{}: {}\n", diff.failure_tick.value,
                        diff.fails_otherwise() ? "" : ", as it did", diff.failure);
  } else if (!diff.recorded_failure.empty()) {
    text += "  throws   no more: " + one_line(diff.recorded_failure) + "\n";
  } else if (!diff.same()) {
    std::vector<std::string> scores;
    scores.reserve(diff.scores.size());
    for (const auto& [player, recorded, now] : diff.scores)
      scores.push_back(
          fmt::format("{} {} -> {}", quote(player), score_text(recorded, "absent"), score_text(now, "absent")));
    text += fmt::format("  scores   {}{}\n", scores.empty() ? "end the same" : "", fmt::join(scores, ", "));
  }
  if (!diff.written.empty()) {
    text += fmt::format("  watch    tickhall-client --replay {} --ghost {}\n", quote(diff.written.generic_string()),
                        quote(file));
  }
  return text;
}

std::string diff_json(const std::string& file, const MatchDiff& diff) {
  std::vector<std::string> scores;
  scores.reserve(diff.scores.size());
  for (const auto& [player, recorded, now] : diff.scores) {
    scores.push_back(fmt::format(R"({{"player": {}, "recorded": {}, "now": {}}})", json_string(player),
                                 score_text(recorded, "null"), score_text(now, "null")));
  }
  const std::string failure =
      fmt::format(R"({{"tick": {}, "cause": {}}})", diff.failure_tick.value, json_string(diff.failure));
  return fmt::format(R"({{"file": {}, "same": {}, "first": {}, "visible": {}, "scores": [{}], "failure": {}, )"
                     R"("recorded_failure": {}, "written": {}, "complete": {}}})",
                     json_string(file), diff.same(), divergence_json(diff.first),
                     divergence_json(diff.first && diff.first->recorded ? diff.first : diff.visible),
                     fmt::join(scores, ", "), diff.failure.empty() ? "null" : failure,
                     text_or_null(diff.recorded_failure), text_or_null(diff.written.generic_string()), diff.complete);
}

}  // namespace tickhall::detail
