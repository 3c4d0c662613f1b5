#include "hunt/report.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t longest_story = 16;

double seconds_of(const HuntPlan& plan, std::int64_t ticks) {
  return static_cast<double>(ticks) / plan.quarry.settings.tick_rate;
}

std::string play_time(double seconds) {
  return seconds < 600    ? fmt::format("{:.1f} s", seconds)
         : seconds < 7200 ? fmt::format("{:.0f} min", seconds / 60)
                          : fmt::format("{:.1f} h", seconds / 3600);
}

std::string test_of(const Finding& finding, std::string_view game, std::string_view indent) {
  // The file's name is one that no other finding has.
  const std::string words = finding.recording.stem().string();
  std::string name;
  for (const std::string_view word : split(words, '-')) {
    name += static_cast<char>(word[0] >= 'a' ? word[0] - 'a' + 'A' : word[0]);
    name += word.substr(1);
  }
  return fmt::format(
      "{0}TEST(Hunt, {1}) {{\n{0}  TestReplay replay({2}, {3});\n{0}  EXPECT_EQ(replay.first_fault(), \"\");\n{0}}}\n",
      indent, name, game, json_string(finding.recording.generic_string()));
}

std::string finding_json(const HuntPlan& plan, const Finding& finding, std::string_view game) {
  const Fault& fault = finding.fault;
  std::vector<std::string> story;
  std::ranges::transform(finding.story, std::back_inserter(story), json_string);
  return fmt::format(
      "\n  "
      R"({{"kind": "{}", "rule": {}, "message": {}, "tick": {}, "entity": {}, "system": {}, "recording": {}, )"
      R"("seconds": {:.3f}, "match": {}, "repeats": {}, "moves": [{}], "test": {}}})",
      fault.kind_name(), fault.kind == Fault::Kind::rule ? json_string(fault.subject) : "null",
      json_string(fault.headline()), fault.tick.value, fault.entity ? std::to_string(fault.entity.id) : "null",
      fault.system.value_or("").empty() ? "null" : json_string(*fault.system),
      json_string(finding.recording.generic_string()), seconds_of(plan, finding.ticks), finding.match, finding.repeats,
      fmt::join(story, ", "), json_string(test_of(finding, game, "")));
}

}  // namespace

std::string short_name(const Fault& fault) {
  constexpr std::size_t longest_name = 48;
  const bool by_subject = fault.kind == Fault::Kind::rule || fault.kind == Fault::Kind::nan;
  std::string name = fault.kind == Fault::Kind::rule ? "" : fmt::format("{}-", fault.kind_name());
  for (const char letter : to_lower(by_subject ? fault.subject : fault.system.value_or(""))) {
    const bool plain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
    if (plain || (!name.empty() && name.back() != '-')) name += plain ? letter : '-';
  }
  name = name.substr(0, name.find_last_not_of('-', longest_name) + 1);
  return name.empty() ? "rule" : name;
}

std::string progress_text(const HuntPlan& plan, const HuntTally& tally, const Shrinker* shrinker) {
  if (shrinker != nullptr) {
    const Script& script = shrinker->best().script;
    return fmt::format("       shrinking: {} of play and {} moves, after {} tries\n",
                       play_time(seconds_of(plan, script.length())), script.moves.size(), shrinker->tries());
  }
  return fmt::format("{:>4.0f} s {} matches, {} of play, {} things seen, {} found\n", tally.searched.count(),
                     tally.matches, play_time(seconds_of(plan, tally.ticks)), tally.features, tally.findings.size());
}

std::string finding_text(const HuntPlan& plan, const Finding& finding, std::size_t number, std::string_view game) {
  const Fault& fault = finding.fault;
  std::string text = fmt::format("\nFinding {}: {}\n  at {}\n", number, one_line(fault.headline()), fault.place());
  if (fault.fatal() && !fault.detail.empty()) text += fmt::format("  its last line on stderr: {}\n", fault.detail);
  text += fmt::format("  {}: {} of play, from {} in match {}\n", one_line(finding.recording.generic_string()),
                      play_time(seconds_of(plan, finding.ticks)), play_time(seconds_of(plan, finding.ticks_at_first)),
                      finding.match);
  if (!finding.repeats)
    text += "  The same moves did not bring it back, so the game depends on something outside its world.\n";
  if (!finding.story.empty()) text += '\n';
  const std::size_t untold = finding.story.size() - std::min(finding.story.size(), longest_story);
  if (untold > 0) text += fmt::format("    ({} earlier moves)\n", untold);
  for (const std::string& line : std::span(finding.story).subspan(untold))
    text += fmt::format("    {}\n", one_line(line));
  return fmt::format("{}\n{}\n", text, test_of(finding, game, "    "));
}

std::string summary_text(const HuntPlan& plan, const HuntTally& tally) {
  const std::size_t count = tally.findings.size();
  return fmt::format("{} in {} of play. To hunt the same again: --seed {} --matches {}\n",
                     count == 0   ? "Nothing found"
                     : count == 1 ? "1 finding"
                                  : fmt::format("{} findings", count),
                     play_time(seconds_of(plan, tally.ticks)), plan.seed, tally.matches);
}

std::string hunt_json(const HuntPlan& plan, const HuntTally& tally, std::string_view game) {
  std::vector<std::string> findings;
  findings.reserve(tally.findings.size());
  for (const Finding& finding : tally.findings) findings.push_back(finding_json(plan, finding, game));
  return fmt::format(R"({{"game": {}, "seed": {}, "matches": {}, "ticks": {}, "seconds": {:.1f}, "findings": [{}]}})"
                     "\n",
                     json_string(plan.quarry.game), plan.seed, tally.matches, tally.ticks, tally.searched.count(),
                     fmt::join(findings, ","));
}

}  // namespace tickhall::detail
