#include "input/pad_script.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <string>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/pad_names.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "input/controls.hpp"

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

Result<PadStep> parse_step(const std::vector<std::string_view>& words) {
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
