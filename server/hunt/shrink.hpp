// Makes a script as short and plain as it can while it still shows its fault, by trying it with parts left out.
#pragma once

#include "hunt/work/workshop.hpp"

namespace tickhall::detail {

struct Lead {
  Script script;
  Fault fault;
};

class Shrinker {
 public:
  /// Past either, the best so far has to do. They are counts and not times, so that a seed always gives one result.
  static constexpr int most_tries = 1500;
  static constexpr std::int64_t most_ticks = 1'500'000;

  /// `gives_up` is asked all along. All three must outlive it.
  Shrinker(const Quarry& quarry, const WorkshopSettings& workshop, const std::function<bool()>& gives_up, Lead lead);

  /// Takes the first of `scripts` that shows the fault, and returns whether any does.
  bool adopt_first(std::span<const Script> scripts);
  void shrink();

  const Lead& best() const { return best_; }
  int tries() const { return tries_; }

 private:
  using Edit = std::function<void(Script&)>;

  bool is_spent() const { return tries_ >= most_tries || ticks_ >= most_ticks || stopped_; }
  std::optional<std::size_t> first_to_show(std::size_t count, const std::function<HuntJob(std::size_t)>& make);
  void whittle();
  bool improvise();
  void sweep(const std::function<std::vector<Edit>()>& edits);
  Script edited(const Edit& edit) const;
  std::int64_t cost(const Script& script) const;

  std::vector<Edit> endings() const;
  std::vector<Edit> omissions() const;
  std::vector<Edit> cuts(std::int64_t ticks) const;
  std::vector<Edit> thinnings(std::size_t moves) const;
  std::vector<Edit> squeezes(int share) const;

  Quarry quarry_;
  const WorkshopSettings& workshop_;
  const std::function<bool()>& gives_up_;
  Lead best_;
  int tries_ = 0;
  std::int64_t ticks_ = 0;
  bool stopped_ = false;
};

}  // namespace tickhall::detail
