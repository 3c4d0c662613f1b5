#include "bench/support/report.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"

namespace tickhall::bench {
namespace {

std::string json_number(double value) { return std::isfinite(value) ? fmt::format("{}", value) : "null"; }

std::string figure(double value) {
  return std::abs(value) >= 1000 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

}  // namespace

double Samples::median() const {
  check(!values.empty(), "a measure has runs");
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  return (sorted[sorted.size() / 2] + sorted[(sorted.size() - 1) / 2]) / 2;
}

Report::Report(int argc, char** argv) {
  for (int index = 1; index < argc; ++index) {
    const std::string argument = argv[index];
    if (argument == "--json" && index + 1 < argc) {
      json_path_ = argv[++index];
    } else if (argument == "--runs" && index + 1 < argc) {
      runs_ = std::max(1, std::atoi(argv[++index]));
    } else {
      check(!argument.starts_with("--"), "the arguments are [--json FILE] [--runs N] [WORD]...");
      words_.push_back(argument);
    }
  }
}

bool Report::wants(const std::string& measure) const {
  return words_.empty() ||
         std::ranges::any_of(words_, [&](const std::string& word) { return measure.find(word) != std::string::npos; });
}

std::map<std::string, double> Report::compare(const std::string& measure, const std::string& unit,
                                              const std::vector<Contender>& contenders) {
  std::vector<Samples> samples(contenders.size());
  for (int round = 0; round <= runs_; ++round) {
    for (std::size_t index = 0; index < contenders.size(); ++index) {
      const double value = contenders[index].run();
      if (round != 0) samples[index].values.push_back(value);
    }
  }
  std::map<std::string, double> medians;
  for (std::size_t index = 0; index < contenders.size(); ++index)
    medians[contenders[index].name] = add(measure, contenders[index].name, unit, samples[index]);
  return medians;
}

double Report::add(const std::string& measure, const std::string& contender, const std::string& unit,
                   const Samples& samples) {
  const double median = samples.median();
  const auto [low, high] = std::ranges::minmax(samples.values);
  fmt::print("{:<60} {:<24} {:>8} {:<14} {}\n", measure, contender, figure(median), unit,
             samples.values.size() > 1 ? fmt::format("({} to {})", figure(low), figure(high)) : "");
  std::fflush(stdout);
  json_rows_.push_back(
      fmt::format(R"({{"measure": {}, "contender": {}, "unit": {}, "median": {}, "low": {}, "high": {}, "runs": {}}})",
                  detail::json_string(measure), detail::json_string(contender), detail::json_string(unit),
                  json_number(median), json_number(low), json_number(high), samples.values.size()));
  return median;
}

void Report::target(const std::string& measure, const std::string& unit, double value, Bound bound, double limit) {
  const bool met = bound == Bound::at_most ? value <= limit : value >= limit;
  fmt::print("{:<85} {:>8} {:<14} {}: {} {}\n", "  " + measure, figure(value), unit, met ? "met" : "MISSED",
             bound == Bound::at_most ? "at most" : "at least", figure(limit));
  std::fflush(stdout);
  json_rows_.push_back(fmt::format(R"({{"measure": {}, "unit": {}, "value": {}, "{}": {}, "met": {}}})",
                                   detail::json_string(measure), detail::json_string(unit), json_number(value),
                                   bound == Bound::at_most ? "at_most" : "at_least", limit, met));
}

int Report::finish() const {
  if (json_path_.empty()) return 0;
  std::string json = "[";
  for (const std::string& row : json_rows_) json += (json.size() == 1 ? "\n  " : ",\n  ") + row;
  const Status written = detail::write_file(json_path_, bytes_of(json + "\n]\n"));
  check(static_cast<bool>(written), written.error().message);
  return 0;
}

void check(bool holds, std::string_view what) {
  if (holds) return;
  fmt::print(stderr, "benchmark check failed: {}\n", what);
  std::exit(1);
}

}  // namespace tickhall::bench
