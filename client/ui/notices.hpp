// Short messages that show over the match for a few seconds.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace tickhall::detail {

class Notices {
 public:
  struct Notice {
    std::string text;
    float seconds_left = 0;
  };

  /// The oldest gives way when there are too many. Longer text stays longer, and a repeat only prolongs it.
  void post(std::string text) {
    constexpr std::size_t most_shown = 4;
    const float seconds = 3 + static_cast<float>(text.size()) / 25;
    if (const auto same = std::ranges::find(shown_, text, &Notice::text); same != shown_.end()) {
      same->seconds_left = seconds;
      return;
    }
    if (shown_.size() == most_shown) shown_.erase(shown_.begin());
    shown_.push_back({std::move(text), seconds});
  }

  /// For one that has stopped being true.
  void withdraw(std::string_view text) {
    std::erase_if(shown_, [&](const Notice& notice) { return notice.text == text; });
  }

  void advance(float seconds) {
    for (Notice& notice : shown_) notice.seconds_left -= seconds;
    std::erase_if(shown_, [](const Notice& notice) { return notice.seconds_left <= 0; });
  }

  const std::vector<Notice>& shown() const { return shown_; }

 private:
  std::vector<Notice> shown_;
};

}  // namespace tickhall::detail
