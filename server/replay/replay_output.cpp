#include "replay/replay_output.hpp"

#include <array>
#include <cmath>

#include <fmt/chrono.h>

#include <tickhall/aim.hpp>

#include "base/pad_names.hpp"
#include "base/text.hpp"
#include "storage/match_files.hpp"

namespace tickhall::detail {
namespace {

template <class Items, class Format>
std::string joined_with(const Items& items, std::string_view separator, Format format) {
  std::string text;
  for (const auto& item : items) text.append(&item == &*items.begin() ? "" : separator).append(format(item));
  return text;
}

std::string start_time(const RecordingHeader& header) {
  constexpr std::int64_t year_9999 = 253'402'300'799;
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::clamp<std::int64_t>(header.started, 0, year_9999)));
}

double length_in_seconds(const RecordingReader& recording) {
  return static_cast<double>(recording.last_tick() - recording.first_tick()) / recording.header().tick_rate;
}

/// In the words of a pad script.
std::vector<std::pair<std::string, double>> controls_in_use(const PadState& pad) {
  const std::array<double, axis_names.size()> axes{pad.left_x / 127.0,       pad.left_y / 127.0,
                                                   pad.right_x / 127.0,      pad.right_y / 127.0,
                                                   pad.left_trigger / 255.0, pad.right_trigger / 255.0};
  std::vector<std::pair<std::string, double>> controls;
  controls.reserve(axes.size() + button_names.size());
  for (std::size_t axis = 0; axis < axes.size(); ++axis) controls.emplace_back(axis_names[axis], axes[axis]);
  for (std::size_t bit = 0; bit <= static_cast<std::size_t>(Button::right); ++bit)
    controls.emplace_back(button_names[bit], pad.buttons >> bit & 1);
  std::erase_if(controls, [](const auto& control) { return control.second == 0; });
  if (pad.aim)
    controls.insert(controls.end(), {{"yaw", degrees_of(pad.aim->yaw)}, {"pitch", degrees_of(pad.aim->pitch)}});
  if (pad.pointer) controls.emplace_back("target", static_cast<double>(pad.pointer->target));
  return controls;
}

/// A stick's share needs only so many digits, and an angle or an id all that it has.
std::string control_value(const std::pair<std::string, double>& control, int digits) {
  const bool exact = control.first == "yaw" || control.first == "pitch" || control.first == "target";
  return exact ? fmt::format("{}", std::round(control.second * 1000) / 1000)
               : fmt::format("{:.{}g}", control.second, digits);
}

std::string event_text(const OutsideEvent& event) {
  const auto seat = static_cast<std::uint32_t>(event.seat);
  switch (event.kind) {
    case OutsideEvent::Kind::join:
      return fmt::format("{} joins as seat {}", quote(event.text), seat);
    case OutsideEvent::Kind::leave:
      return fmt::format("seat {} leaves", seat);
    case OutsideEvent::Kind::absent:
      return fmt::format("seat {} is absent", seat);
    case OutsideEvent::Kind::resume:
      return fmt::format("seat {} is back", seat);
    case OutsideEvent::Kind::spectators:
      return fmt::format("{} spectators", event.count);
    case OutsideEvent::Kind::announce:
      return "the host announces " + quote(event.text);
    case OutsideEvent::Kind::command:
      return fmt::format("seat {} sends {} {}", seat, one_line(event.text), one_line(event.data));
    case OutsideEvent::Kind::profile:
      return fmt::format("seat {} brings its {} {}", seat, one_line(event.text), one_line(event.data));
    case OutsideEvent::Kind::ranking:
      return fmt::format("the ranking of entity {} becomes {}", one_line(event.text), one_line(event.data));
    case OutsideEvent::Kind::rebuild:
      break;
  }
  return "a recording starts";
}

std::string moment_text(const WhyAnswer::Moment& moment) {
  const auto value = [](const std::string& json) { return json == "null" ? "absent" : one_line(json); };
  std::string text = fmt::format("\ntick {}\n", moment.tick.value);
  for (const OutsideEvent& event : moment.events) text += fmt::format("  event  {}\n", event_text(event));
  for (const auto& [player, avatar, pad] : moment.pads) {
    const std::string controls = joined_with(controls_in_use(pad), ", ", [](const auto& control) {
      return fmt::format("{} {}", control.first, control_value(control, 2));
    });
    text +=
        fmt::format("  input  {} (entity {}): {}\n", quote(player), avatar.id, controls.empty() ? "neutral" : controls);
  }
  for (const auto& [system, before, after, fields] : moment.writes) {
    text += fmt::format("  write  {}\n", system.empty() ? "the room (seats and pads)" : system);
    if (fields.empty()) text += fmt::format("           from {}\n           to   {}\n", value(before), value(after));
    for (const LeafChange& field : fields)
      text += fmt::format("           {}: {} -> {}\n", field.path, one_line(field.before), one_line(field.after));
  }
  if (!moment.recorded.empty()) text += fmt::format("  but the recording has {}\n", value(moment.recorded));
  return text;
}

std::string moment_json(const WhyAnswer::Moment& moment) {
  const auto write = [](const WhyAnswer::Write& made) {
    return fmt::format(R"({{"system": {}, "old": {}, "new": {}}})",
                       made.system.empty() ? "null" : json_string(made.system), made.before, made.after);
  };
  const auto input = [](const WhyAnswer::PadInForce& given) {
    return fmt::format(R"({{"player": {}, "entity": {}, "pad": {{{}}}}})", json_string(given.player), given.avatar.id,
                       joined_with(controls_in_use(given.pad), ", ", [](const auto& control) {
                         return fmt::format("\"{}\": {}", control.first, control_value(control, 3));
                       }));
  };
  return fmt::format(
      "\n  {{\"tick\": {}, \"writes\": [{}], \"inputs\": [{}], \"events\": [{}]{}}}", moment.tick.value,
      joined_with(moment.writes, ", ", write), joined_with(moment.pads, ", ", input),
      joined_with(moment.events, ", ", [](const OutsideEvent& event) { return json_string(event_text(event)); }),
      moment.recorded.empty() ? "" : ", \"recorded\": " + moment.recorded);
}

}  // namespace

std::string info_text(const RecordingReader& recording, std::uint64_t bytes) {
  const RecordingHeader& header = recording.header();
  std::string text;
  const auto line = [&](std::string_view label, const std::string& value) {
    if (!value.empty()) text += fmt::format("{:<9}{}\n", label, one_line(value));
  };
  line("game", header.game);
  line("room", header.room);
  line("started", start_time(header));
  line("ticks", fmt::format("{} to {}: {:.1f} s at {} Hz", recording.first_tick().value, recording.last_tick().value,
                            length_in_seconds(recording), header.tick_rate));
  line("seed", std::to_string(header.seed));
  line("options",
       joined_with(header.options, ", ", [](const auto& option) { return option.first + "=" + option.second; }));
  line("level", header.level_name);
  line("build", header.build + (header.build == this_build() ? " (this one)" : " (another one)"));
  line("file",
       fmt::format("{} bytes, {}", bytes, recording.complete() ? "complete" : "still being written or cut short"));
  line("failure", recording.failure());
  return text;
}

std::string info_json(const RecordingReader& recording, std::uint64_t bytes) {
  const RecordingHeader& header = recording.header();
  return fmt::format(
      R"({{"game": {}, "first_tick": {}, "last_tick": {}, "complete": {}, "room": {}, "started": "{}", "tick_rate": {}, )"
      R"("seconds": {:.3f}, "seed": {}, "options": {{{}}}, "level": {}, "build": {}, "same_build": {}, "format": {}, "bytes": {}, "failure": {}}})"
      "\n",
      json_string(header.game), recording.first_tick().value, recording.last_tick().value, recording.complete(),
      json_string(header.room), start_time(header), header.tick_rate, length_in_seconds(recording), header.seed,
      joined_with(header.options, ", ",
                  [](const auto& option) { return json_string(option.first) + ": " + json_string(option.second); }),
      header.level ? json_string(header.level_name) : "null", json_string(header.build), header.build == this_build(),
      header.version, bytes, recording.failure().empty() ? "null" : json_string(recording.failure()));
}

std::string verdict_text(const RecordingReader& recording, const Verdict& verdict) {
  std::string text;
  if (verdict.same()) {
    text = fmt::format("same match: ticks {} to {} re-run exactly\n", recording.first_tick().value,
                       recording.last_tick().value);
  } else {
    const bool named = verdict.difference && verdict.difference_tick == verdict.first_tick;
    const bool past_end = *verdict.first_tick > recording.last_tick();
    text = fmt::format("differs first at tick {}{}\n", verdict.first_tick->value,
                       past_end ? ": the recorded game failed there, and the re-run did not"
                       : named || verdict.failure_tick == verdict.first_tick
                           ? ""
                           : ", in state that is not replicated or below its precision");
  }
  if (const std::optional<FrameDifference>& found = verdict.difference) {
    const std::string what = found->component + (found->field.empty() ? "" : "." + found->field);
    text +=
        fmt::format("tick {}, entity {}{}: recorded {}, re-run {}\n", verdict.difference_tick.value, found->entity.id,
                    what.empty() ? "" : ", " + what, one_line(found->left), one_line(found->right));
    if (found->entity && !found->component.empty()) {
      text += fmt::format("to see who wrote it: replay why FILE --entity {} --component {} --tick {}\n",
                          found->entity.id, found->component, verdict.difference_tick.value);
    }
  }
  if (!verdict.failure.empty()) {
    text += fmt::format("the game failed in tick {}{}: {}\n", verdict.failure_tick.value,
                        verdict.same() ? ", as it did when recorded" : "", one_line(verdict.failure));
  }
  return text;
}

std::string why_text(const WhyQuestion& question, const WhyAnswer& answer) {
  std::string text = fmt::format("{}{} after tick {}: {}\n", answer.component,
                                 question.entity ? fmt::format(" of entity {}", question.entity.id) : "",
                                 question.tick.value, answer.value == "null" ? "absent" : one_line(answer.value));
  if (answer.diverged)
    text += fmt::format("The re-run differs from the recording from tick {} on; these are the re-run's values.\n",
                        answer.diverged->value);
  if (answer.moments.empty()) {
    text += "It has not changed since the recording began.\n";
  } else if (question.tick - answer.moments.back().tick > question.around) {
    text += fmt::format("It did not change within {} ticks of that. Its last change before:\n", question.around);
  }
  for (const WhyAnswer::Moment& moment : answer.moments) text += moment_text(moment);
  if (!answer.failure.empty()) text += fmt::format("\nThe game failed: {}\n", one_line(answer.failure));
  if (!answer.writers.empty())
    text += fmt::format("\nSystems with write access: {}\n",
                        joined_with(answer.writers, ", ", [](const std::string& name) { return name; }));
  return text;
}

std::string why_json(const WhyQuestion& question, const WhyAnswer& answer) {
  return fmt::format(
      R"({{"entity": {}, "component": "{}", "tick": {}, "value": {}, "diverged": {}, "failure": {}, "writers": [{}], "changes": [{}]}})"
      "\n",
      question.entity.id, answer.component, question.tick.value, answer.value,
      answer.diverged ? std::to_string(answer.diverged->value) : "null",
      answer.failure.empty() ? "null" : json_string(answer.failure), joined_with(answer.writers, ", ", json_string),
      joined_with(answer.moments, ",", moment_json));
}

}  // namespace tickhall::detail
