// The routes under /admin/, and what they leave in --state: bans, and rooms that the admin made.
#pragma once

#include <mutex>

#include "config/settings.hpp"
#include "http/http.hpp"

namespace tickhall::detail {

class ServerControl;
class Hall;
class Gateway;
class RoomFactory;
class StateFolder;

class AdminApi {
 public:
  /// `state` is null without --state.
  AdminApi(const Settings& settings, const ServerControl& control, const RoomFactory& factory, StateFolder* state,
           Log log)
      : settings_(settings), control_(control), factory_(factory), state_(state), log_(std::move(log)) {}

  /// These two are for the network thread, before its loop runs. A room that no longer opens is only logged.
  Status restore_bans(Gateway& gateway) const;
  void restore_rooms(Hall& hall) const;

  /// Checks the token before it looks at anything else. Any thread but the network thread may call it.
  HttpResponse handle(const HttpRequest& request);

 private:
  Status restore_sanctions() const;

  const Settings& settings_;
  const ServerControl& control_;
  const RoomFactory& factory_;
  StateFolder* state_;
  Log log_;
  std::mutex one_at_a_time_;
};

}  // namespace tickhall::detail
