// What every benchmark program shares: its command line, interleaved runs, and results as a table and as JSON.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace tickhall::bench {

/// The runs of one contender on one measure.
struct Samples {
  std::vector<double> values;

  double median() const;
};

struct Contender {
  std::string name;
  /// Does the work once, checks its result, and returns the figure.
  std::function<double()> run;
};

enum class Bound { at_most, at_least };

/// Takes `[--json FILE] [--runs N] [WORD]...`. With words, only measures whose name holds one of them are wanted.
class Report {
 public:
  Report(int argc, char** argv);

  bool wants(const std::string& measure) const;
  int runs() const { return runs_; }

  /// Runs the contenders in turn, `runs()` times over after one round to warm up, and adds a row for each.
  std::map<std::string, double> compare(const std::string& measure, const std::string& unit,
                                        const std::vector<Contender>& contenders);

  /// A row of the median and the range. Returns the median.
  double add(const std::string& measure, const std::string& contender, const std::string& unit, const Samples& samples);

  /// A row that says whether `value` meets a target. A miss is reported, and is no failure of the program.
  void target(const std::string& measure, const std::string& unit, double value, Bound bound, double limit);

  /// Writes the JSON file if one was asked for, and returns the exit status.
  int finish() const;

 private:
  std::vector<std::string> words_;
  std::string json_path_;
  std::vector<std::string> json_rows_;
  int runs_ = 7;
};

/// Ends the program if a benchmark has computed a wrong result.
void check(bool holds, std::string_view what);

template <class Work>
double nanoseconds(Work work) {
  const auto started = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - started).count();
}

}  // namespace tickhall::bench
