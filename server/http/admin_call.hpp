// One request to the admin API that has shown the token, and the answer to each route.
#pragma once

#include <future>

#include "hall/control.hpp"
#include "http/admin_request.hpp"
#include "http/http.hpp"

namespace tickhall::detail {

class StateFolder;

inline constexpr std::string_view bans_file = "bans.txt";

HttpResponse refusal(int status, const Error& error);
HttpResponse success(const std::string& message, int status = 200);
HttpResponse json_list(std::string_view name, const std::vector<std::string>& items);

struct AdminCall {
  /// A client, or the seat of an absent player.
  struct Target {
    std::string room;
    std::string name;
    std::string id;
    ConnectionId connection = ConnectionId::none;
    SeatId seat = SeatId::none;
    std::optional<IpAddress> address;
  };

  const Settings& settings;
  const ServerControl& control;
  const RoomFactory& factory;
  StateFolder* state;
  std::string subject;  ///< The last part of a path that ends in a name.
  AdminFields fields;

  // admin_api.cpp: rooms and the server.
  HttpResponse list_rooms() const;
  HttpResponse create_room() const;
  HttpResponse close_room() const;
  HttpResponse reset_room() const;
  HttpResponse announce() const;
  HttpResponse save() const;
  HttpResponse drain() const;
  HttpResponse cancel_drain() const;
  HttpResponse show_recordings() const;
  HttpResponse fetch_recording() const;
  static std::filesystem::path room_file(const std::string& name);
  Status close(const std::shared_ptr<HostedRoom>& room) const;
  Result<Hall::Rooms> chosen_rooms() const;
  Status await_all(std::vector<std::future<Status>>& answers, Duration patience = ServerControl::room_stall) const;
  HttpResponse set_draining(bool draining) const;

  // admin_players.cpp: players, their sanctions and their profiles.
  HttpResponse kick() const;
  HttpResponse list_bans() const;
  HttpResponse ban() const;
  HttpResponse unban() const;
  HttpResponse list_silences() const;
  HttpResponse silence() const;
  HttpResponse unsilence() const;
  HttpResponse export_profile() const;
  HttpResponse delete_profile() const;
  Result<Target> find_target() const;
  Result<Ending> ending_with_reason(EndReason reason) const;
  Status remove(const Target& target, EndReason reason) const;
  HttpResponse ban_id(const std::string& id) const;
  HttpResponse change_ban(const IpAddress& address, bool banned) const;
  HttpResponse change_sanction(Sanction sanction, const std::string& id, bool imposed) const;
};

}  // namespace tickhall::detail
