// A refusal of one of a game's options.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <tickhall/error.hpp>

#include "base/text.hpp"

namespace tickhall::detail {

class OptionError : public UsageError {
 public:
  OptionError(std::string_view option, const std::string& message)
      : UsageError(message), option_(std::make_shared<std::string>(to_lower(option))) {}

  /// In lower case.
  const std::string& option() const { return *option_; }

 private:
  std::shared_ptr<const std::string> option_;  ///< Shared, because copying an exception must not throw.
};

}  // namespace tickhall::detail
