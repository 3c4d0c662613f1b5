// The JSON body of a request to the admin API.
#pragma once

#include "config/settings.hpp"

namespace tickhall::detail {

/// An object whose values are texts, numbers or booleans. Only `set` may hold an object, of the same.
class AdminFields {
 public:
  /// An empty body counts as an empty object.
  static Result<AdminFields> parse(std::string_view body);

  void add(std::string key, std::string value) { fields_.emplace_back(std::move(key), std::move(value)); }
  std::string to_json() const;

  /// Empty if it is absent.
  std::string get(std::string_view key) const;
  /// Names the first key that is not among `known`.
  Status allow_only(const std::vector<std::string>& known) const;
  /// The room that `name` and a room's settings describe.
  Result<HostedRoomSettings> room(const Settings& settings) const;

 private:
  std::vector<std::pair<std::string, std::string>> fields_;  ///< `set` appears once for each KEY=VALUE.
};

}  // namespace tickhall::detail
