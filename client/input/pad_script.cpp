#include "input/pad_script.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <string>

#include <SDL_mouse.h>
#include <fmt/format.h>

#include "base/files.hpp"
#include "base/pad_names.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "input/bindings.hpp"

namespace tickhall::detail {
namespace {

/// Undoes what word processors and web pages do to spaces and minus signs.
std::string plain_characters(std::string_view line) {
  constexpr std::array<std::pair<std::string_view, char>, 4> substitutes{
      {{"\t", ' '}, {"\u00A0", ' '}, {"\u2212", '-'}, {"\u2013", '-'}}};
  std::string plain;
  while (!line.empty()) {
    const auto* match =
        std::ranges::find_if(substitutes, [&](const auto& pair) { return line.starts_with(pair.first); });
    plain += match == substitutes.end() ? line[0] : match->second;
    line.remove_prefix(match == substitutes.end() ? 1 : match->first.size());
  }
  return plain;
}

Result<double> script_number(std::string_view word, std::string_view what, double low, double high) {
  if (const Result<double> value = parse_number(word, low, high)) return *value;
  const bool comma = word.find(',') != std::string_view::npos;
  return Error{fmt::format("{} must be a number from {} to {}, not {}{}", what, low, high, quote(word),
                           comma ? "; write decimals with a point, and separate fields with spaces" : "")};
}

Status name_control(std::string_view word, PadStep& step) {
  const std::string name = to_lower(word);
  const auto* axis = std::ranges::find(axis_names, name);
  const std::optional<Control> control = control_named(name);
  if (name == "plug" || name == "unplug") {
    step.kind = name == "plug" ? PadStep::Kind::plug : PadStep::Kind::unplug;
  } else if (axis != axis_names.end()) {
    step.control = static_cast<int>(axis - axis_names.begin());
    step.kind = step.control < stick_axis_count ? PadStep::Kind::stick : PadStep::Kind::trigger;
  } else if (control && index_of(*control) < button_count) {
    step.control = static_cast<int>(*control);
    step.kind = PadStep::Kind::button;
  } else {
    std::vector<std::string> choices{"plug", "unplug"};
    choices.insert(choices.end(), axis_names.begin(), axis_names.end());
    choices.insert(choices.end(), button_names.begin(), button_names.end());
    return Error{fmt::format("unknown control {}{}", quote(word), suggest(name, choices))};
  }
  return {};
}

using ScriptWords = std::span<const std::string_view>;

/// They are all parts of one line.
std::string_view from_first_to_last(ScriptWords words) {
  return {words.front().data(), words.back().data() + words.back().size()};
}

Status read_down_or_up(std::string_view word, PadStep& step) {
  if (word != "0" && word != "1")
    return Error{fmt::format("a key or a button takes 1 for down or 0 for up, not {}", quote(word))};
  step.value = word == "1" ? 1 : 0;
  return {};
}

Status read_key_step(ScriptWords words, PadStep& step) {
  if (words.size() < 2) return Error{"expected SECONDS key NAME VALUE, such as \"0.2 key space 1\""};
  const std::string name(from_first_to_last(words.first(words.size() - 1)));
  step.kind = PadStep::Kind::key;
  step.control = key_named(equal_ignoring_case(name, "enter") ? "return" : name);
  if (step.control == SDL_SCANCODE_UNKNOWN)
    return Error{fmt::format(R"(unknown key {}; use SDL's names, such as "w", "return" or "left shift")", quote(name))};
  return read_down_or_up(words.back(), step);
}

Status read_mouse_step(ScriptWords words, PadStep& step) {
  const std::vector<std::string> choices{"left", "middle", "right", "wheel", "move", "at"};
  const std::string what = words.empty() ? "" : to_lower(words[0]);
  const auto index = static_cast<int>(std::ranges::find(choices, what) - choices.begin());
  if (index == std::ssize(choices))
    return Error{fmt::format("the mouse has no {}{}", quote(what), suggest(what, choices))};
  const bool is_place = what == "move" || what == "at";
  if (words.size() != (is_place ? 3 : 2))
    return Error{fmt::format("mouse {} takes {}", what, is_place ? "an x and a y" : "one value")};
  if (!is_place && what != "wheel") {
    step.kind = PadStep::Kind::mouse_button;
    step.control = SDL_BUTTON_LEFT + index;
    return read_down_or_up(words[1], step);
  }
  step.kind = what == "wheel"  ? PadStep::Kind::wheel
              : what == "move" ? PadStep::Kind::mouse_move
                               : PadStep::Kind::mouse_at;
  const double most = is_place ? 100'000 : 100;
  const Result<double> first = script_number(words[1], "mouse " + what, -most, most);
  const Result<double> second = first ? script_number(words.back(), "mouse " + what, -most, most) : first;
  if (!second) return second.error();
  step.value = static_cast<float>(*first);
  step.second_value = static_cast<float>(*second);
  return {};
}

Result<PadStep> parse_desk_step(const std::string& device, ScriptWords words) {
  const Result<double> seconds = script_number(words[0], "the time in seconds", 0, 1e6);
  if (!seconds) return seconds.error();
  PadStep step{.seconds = *seconds, .kind = PadStep::Kind::type};
  words = words.subspan(2);
  if (device == "type") {
    if (words.empty()) return Error{"type needs some text"};
    step.text = from_first_to_last(words);
    return step;
  }
  const Status read = device == "key" ? read_key_step(words, step) : read_mouse_step(words, step);
  return read ? Result(step) : read.error();
}

Result<PadStep> parse_step(const std::vector<std::string_view>& words) {
  const std::string device = words.size() > 1 ? to_lower(words[1]) : "";
  if (device == "key" || device == "mouse" || device == "type") return parse_desk_step(device, words);
  if (words.size() < 3 || words.size() > 4) {
    return Error{"expected SECONDS PAD CONTROL [VALUE] with spaces between, such as \"0.5 0 a 1\""};
  }
  const Result<double> seconds = script_number(words[0], "the time in seconds", 0, 1e6);
  if (!seconds) return seconds.error();
  const Result<double> pad = script_number(words[1], "the pad", 0, max_script_pads - 1);
  if (!pad) return pad.error();
  if (*pad != std::floor(*pad)) return Error{fmt::format("the pad must be a whole number, not {}", quote(words[1]))};

  PadStep step{.seconds = *seconds, .pad = static_cast<int>(*pad)};
  if (const Status named = name_control(words[2], step); !named) return named.error();
  const bool takes_value = step.kind != PadStep::Kind::plug && step.kind != PadStep::Kind::unplug;
  if (takes_value != (words.size() == 4)) {
    return Error{fmt::format("{} {}", words[2], takes_value ? "needs a value, such as 1" : "takes no value")};
  }
  if (!takes_value) return step;

  const Result<double> value = script_number(words[3], words[2], step.kind == PadStep::Kind::stick ? -1 : 0, 1);
  if (!value) return value.error();
  if (step.kind == PadStep::Kind::button && *value != std::floor(*value)) {
    return Error{fmt::format("the button {} takes 0 or 1, not {}", words[2], quote(words[3]))};
  }
  step.value = static_cast<float>(*value);
  return step;
}

Status check_plugging(const std::vector<PadStep>& steps) {
  std::bitset<max_script_pads> plugged;
  for (const PadStep& step : steps) {
    if (!step.is_for_pad()) continue;
    const bool plugs = step.kind == PadStep::Kind::plug;
    if (plugs && plugged[step.pad]) {
      return Error{fmt::format("line {}: pad {} is already plugged in", step.line, step.pad)};
    }
    if (!plugs && !plugged[step.pad]) {
      return Error{fmt::format("line {0}: pad {1} is not plugged in; put \"{2} {1} plug\" before this line", step.line,
                               step.pad, step.seconds)};
    }
    plugged[step.pad] = step.kind != PadStep::Kind::unplug;
  }
  return {};
}

}  // namespace

Result<std::vector<PadStep>> parse_pad_script(std::string_view text) {
  const std::string clean = normalise_text(text);
  std::vector<PadStep> steps;
  int number = 0;
  for (const std::string_view written : split(clean, '\n')) {
    ++number;
    const std::string line = plain_characters(written.substr(0, written.find('#')));
    std::vector<std::string_view> words = split(line, ' ');
    std::erase(words, std::string_view());
    if (words.empty()) continue;
    Result<PadStep> step = parse_step(words);
    if (!step) return Error{fmt::format("line {}: {}", number, step.error().message)};
    step->line = number;
    steps.push_back(*step);
  }
  std::ranges::sort(steps, {}, [](const PadStep& step) { return std::pair(step.seconds, step.line); });
  if (const Status plugging = check_plugging(steps); !plugging) return plugging.error();
  return steps;
}

Result<std::vector<PadStep>> read_pad_script(const std::filesystem::path& path) {
  const Result<Bytes> bytes = read_file(path, max_script_bytes);
  if (!bytes) return bytes.error();
  Result<std::vector<PadStep>> steps = parse_pad_script(text_of(*bytes));
  if (!steps) return Error{fmt::format("pad script {}, {}", quote(path.generic_string()), steps.error().message)};
  return steps;
}

}  // namespace tickhall::detail
