#include "http/admin_api.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "hall/control.hpp"
#include "http/admin_call.hpp"
#include "http/status_json.hpp"
#include "protocol/secrets.hpp"
#include "recording/recorded_parcels.hpp"
#include "storage/recordings.hpp"
#include "storage/state_folder.hpp"

namespace tickhall::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view admin_rooms_folder = "rooms";

constexpr std::chrono::seconds slow_work_patience{30};

std::string count_of_rooms(std::size_t count) { return fmt::format("{} room{}", count, count == 1 ? "" : "s"); }

/// One that leaves its assets to the folder beside it is packed into a file of its own first.
HttpResponse whole_recording(const fs::path& file) {
  HttpResponse answer{.content_type = "application/octet-stream", .file = file};
  if (!needs_parcel_folder(file)) return answer;
  answer.file += fmt::format(".{:016x}.packed", random_number());
  if (const Status packed = pack_recording(file, answer.file); !packed) return refusal(500, packed.error());
  answer.made.reset(new fs::path(answer.file), [](const fs::path* made) {
    std::error_code ignored;
    fs::remove(*made, ignored);
    delete made;
  });
  return answer;
}

struct AdminRoute {
  std::string_view method;
  std::string_view path;  ///< If it ends in a slash, a name follows.
  HttpResponse (AdminCall::*answer)() const;
  std::string_view keys;  ///< Those that its body may have. A star leaves that to the route.

  bool matches(std::string_view wanted) const {
    return path.ends_with('/') ? wanted.starts_with(path) : wanted == path;
  }
};

constexpr auto admin_routes = std::to_array<AdminRoute>({
    {"GET", "/admin/rooms", &AdminCall::list_rooms},
    {"POST", "/admin/rooms", &AdminCall::create_room, "*"},
    {"DELETE", "/admin/rooms/", &AdminCall::close_room},
    {"POST", "/admin/reset", &AdminCall::reset_room, "room"},
    {"POST", "/admin/kick", &AdminCall::kick, "player client room reason"},
    {"GET", "/admin/bans", &AdminCall::list_bans},
    {"POST", "/admin/bans", &AdminCall::ban, "address id player client room reason"},
    {"DELETE", "/admin/bans/", &AdminCall::unban},
    {"GET", "/admin/silences", &AdminCall::list_silences},
    {"POST", "/admin/silences", &AdminCall::silence, "id player client room"},
    {"DELETE", "/admin/silences/", &AdminCall::unsilence},
    {"GET", "/admin/profiles/", &AdminCall::export_profile},
    {"DELETE", "/admin/profiles/", &AdminCall::delete_profile},
    {"POST", "/admin/announce", &AdminCall::announce, "text room"},
    {"POST", "/admin/save", &AdminCall::save, "room"},
    {"POST", "/admin/drain", &AdminCall::drain},
    {"DELETE", "/admin/drain", &AdminCall::cancel_drain},
    {"GET", "/admin/recordings", &AdminCall::show_recordings},
    {"GET", "/admin/recordings/", &AdminCall::fetch_recording},
});

Status check_keys(const AdminRoute& route, const AdminFields& fields) {
  if (route.keys == "*") return {};
  std::vector<std::string> known;
  for (const std::string_view key : split(route.keys, ' ')) {
    if (!key.empty()) known.emplace_back(key);
  }
  return fields.allow_only(known);
}

Status reopen_room(const Settings& settings, StateFolder& state, const fs::path& file, Hall& hall) {
  const Result<std::string> text = state.read(admin_rooms_folder / file.filename(), Readers::owner_only);
  if (!text) return text.error();
  const Result<AdminFields> fields = AdminFields::parse(*text);
  if (!fields) return fields.error();
  const Result<HostedRoomSettings> wanted = fields->room(settings);
  if (!wanted) return wanted.error();
  const Result<std::shared_ptr<HostedRoom>> room = hall.open_room(*wanted, RoomOrigin::admin);
  return room ? (*room)->refresh().get() : room.error();
}

}  // namespace

HttpResponse refusal(int status, const Error& error) {
  return {status, fmt::format("{{\"error\":{}}}\n", json_string(error.message))};
}

HttpResponse success(const std::string& message, int status) {
  return {status, fmt::format("{{\"message\":{}}}\n", json_string(message))};
}

HttpResponse json_list(std::string_view name, const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : ",") + item;
  return {200, fmt::format("{{\"{}\":[{}]}}\n", name, text)};
}

HttpResponse AdminCall::list_rooms() const {
  const Result<ServerReport> report = control.survey();
  return report ? HttpResponse{200, status_json(*report, StatusReader::admin)} : refusal(503, report.error());
}

HttpResponse AdminCall::create_room() const {
  const Result<HostedRoomSettings> wanted = fields.room(settings);
  if (!wanted) return refusal(400, wanted.error());
  const auto room =
      control.on_loop([room = *wanted](Hall& hall, Gateway&) { return hall.open_room(room, RoomOrigin::admin); });
  if (!room) return refusal(409, room.error());
  Status status = control.await((*room)->refresh(), slow_work_patience);
  if (status && state != nullptr) status = state->write(room_file(wanted->name), fields.to_json(), Readers::owner_only);
  if (status) return success(fmt::format("room {} plays {}", wanted->name, wanted->game), 201);
  return close(*room) ? refusal(400, status.error()) : refusal(503, status.error());
}

HttpResponse AdminCall::close_room() const {
  const auto room = control.on_loop([name = subject](Hall& hall, Gateway&) { return hall.find_room(name); });
  if (!room) return refusal(404, room.error());
  if (const Status status = close(*room); !status) return refusal(503, status.error());
  const std::string name = (*room)->settings().name;
  if (state != nullptr) state->remove(room_file(name));
  return success(fmt::format("closed room {}", name));
}

HttpResponse AdminCall::reset_room() const {
  if (fields.get("room").empty()) return refusal(400, {"give the room to reset"});
  const auto room = control.on_loop([name = fields.get("room")](Hall& hall, Gateway&) { return hall.find_room(name); });
  if (!room) return refusal(404, room.error());
  (*room)->reset();
  if (const Status status = control.await((*room)->refresh(), slow_work_patience); !status)
    return refusal(409, status.error());
  return success(fmt::format("room {} has begun a new match", (*room)->settings().name));
}

HttpResponse AdminCall::announce() const {
  const Result<Hall::Rooms> rooms = chosen_rooms();
  if (!rooms) return refusal(404, rooms.error());
  std::vector<std::future<Status>> answers;
  for (const auto& room : *rooms) {
    answers.push_back(room->ask([text = fields.get("text")](OpenRoom& open) { return open.room().announce(text); }));
  }
  const Status status = await_all(answers);
  return status ? success("announced in " + count_of_rooms(answers.size())) : refusal(400, status.error());
}

HttpResponse AdminCall::save() const {
  if (settings.state.empty()) return refusal(409, {"the server has no --state folder to save in"});
  const Result<Hall::Rooms> rooms = chosen_rooms();
  if (!rooms) return refusal(404, rooms.error());
  std::vector<std::future<Status>> begun;
  std::vector<std::future<Status>> written;
  for (const auto& room : *rooms) {
    if (!room->settings().saved && fields.get("room").empty()) continue;
    const auto result = std::make_shared<std::promise<Status>>();
    written.push_back(result->get_future());
    begun.push_back(room->ask([result](OpenRoom& open) {
      open.save([result](const Status& status) { result->set_value(status); });
      return Status();
    }));
  }
  Status status = await_all(begun);
  if (status) status = await_all(written, slow_work_patience);
  return status ? success("saved " + count_of_rooms(written.size())) : refusal(409, status.error());
}

HttpResponse AdminCall::drain() const { return set_draining(true); }
HttpResponse AdminCall::cancel_drain() const { return set_draining(false); }

HttpResponse AdminCall::show_recordings() const {
  std::vector<std::string> items;
  for (const fs::path& file : list_recordings(settings.record)) {
    std::error_code gone;
    const std::uintmax_t bytes = fs::file_size(file, gone);
    if (!gone)
      items.push_back(fmt::format(R"({{"name":{},"bytes":{}}})", json_string(file.filename().string()), bytes));
  }
  return json_list("recordings", items);
}

/// Only what the listing shows: a regular file in that very folder.
HttpResponse AdminCall::fetch_recording() const {
  constexpr std::string_view separators = "/\\:";
  if (!settings.record.empty() && is_printable(subject) && subject.find_first_of(separators) == std::string::npos) {
    const fs::path file = settings.record / subject;
    std::error_code ignored;
    if (file.extension() == ".tickhall" && fs::is_regular_file(fs::symlink_status(file, ignored)))
      return whole_recording(file);
  }
  return refusal(404, {fmt::format("there is no recording {}", quote(subject))});
}

fs::path AdminCall::room_file(const std::string& name) { return fs::path(admin_rooms_folder) / (name + ".json"); }

Status AdminCall::close(const std::shared_ptr<HostedRoom>& room) const {
  // An action that the loop never gets to outlives the hall, which a room must not.
  return control.on_loop([wanted = std::weak_ptr(room)](Hall& hall, Gateway&) {
    if (const auto open = wanted.lock()) hall.close_room(open);
    return Status();
  });
}

/// The room that the request names, or else every room that is running.
Result<Hall::Rooms> AdminCall::chosen_rooms() const {
  return control.on_loop([name = fields.get("room")](Hall& hall, Gateway&) -> Result<Hall::Rooms> {
    Hall::Rooms all = hall.rooms();
    std::erase_if(all, [](const auto& room) { return room->pulse().ended(); });
    if (name.empty()) return all;
    const auto one = hall.find_room(name);
    return one ? Result(Hall::Rooms{*one}) : Result<Hall::Rooms>(one.error());
  });
}

Status AdminCall::await_all(std::vector<std::future<Status>>& answers, Duration patience) const {
  for (std::future<Status>& answer : answers) {
    if (Status status = control.await(std::move(answer), patience); !status) return status;
  }
  return {};
}

HttpResponse AdminCall::set_draining(bool draining) const {
  const Status status = control.on_loop([draining](Hall& hall, Gateway&) {
    hall.set_draining(draining);
    return Status();
  });
  if (!status) return refusal(503, status.error());
  return success(draining ? "taking no new players; the server stops once it is empty" : "taking new players");
}

Status AdminApi::restore_sanctions() const {
  const fs::path file = settings_.state / sanctions_file;
  if (std::error_code ignored; state_ == nullptr || !fs::exists(file, ignored)) return {};
  const Result<std::string> text = state_->read(sanctions_file, Readers::owner_only);
  if (!text) return text.error();
  const Status read = factory_.sanctions().read(*text);
  return read ? read : Error{fmt::format("{}:{}", file.string(), read.error().message)};
}

Status AdminApi::restore_bans(Gateway& gateway) const {
  if (Status restored = restore_sanctions(); !restored) return restored;
  const fs::path file = settings_.state / bans_file;
  std::error_code ignored;
  if (state_ == nullptr || !fs::exists(file, ignored)) return {};
  const Result<std::string> text = state_->read(bans_file, Readers::anyone);
  if (!text) return text.error();
  int number = 0;
  for (const std::string_view line : split(*text, '\n')) {
    ++number;
    const std::string_view entry = trim(line.substr(0, line.find('#')));
    if (entry.empty()) continue;
    const Result<IpAddress> address = IpAddress::parse(entry);
    if (!address) return Error{fmt::format("{}:{}: {}", file.string(), number, address.error().message)};
    gateway.ban(*address);
  }
  return {};
}

void AdminApi::restore_rooms(Hall& hall) const {
  if (state_ == nullptr) return;
  for (const fs::path& file : list_files(settings_.state / admin_rooms_folder, ".json")) {
    const Status status = reopen_room(settings_, *state_, file, hall);
    if (!status) log_.error("cannot reopen a room", {{"file", file.string()}, {"cause", status.error().message}});
  }
}

HttpResponse AdminApi::handle(const HttpRequest& request) {
  if (settings_.admin_token.empty()) return refusal(403, {"the admin API is off; start the server with --admin-token"});
  if (!same_secret(request.token, settings_.admin_token)) {
    log_.warning("admin request refused", {{"path", utf8_prefix(request.path, 100)}});
    return refusal(401, {request.token.empty() ? "the admin token is missing" : "the admin token is wrong"});
  }
  const auto route = std::ranges::find_if(admin_routes, [&](const AdminRoute& candidate) {
    return candidate.method == request.method && candidate.matches(request.path);
  });
  if (route == admin_routes.end())
    return refusal(404, {fmt::format("there is no route {} {}", request.method, quote(request.path))});
  const Result<AdminFields> fields = AdminFields::parse(request.body);
  if (!fields) return refusal(400, fields.error());
  if (const Status status = check_keys(*route, *fields); !status) return refusal(400, status.error());

  const AdminCall call{settings_, control_, factory_, state_, request.path.substr(route->path.size()), *fields};
  if (request.method == "GET") return (call.*route->answer)();
  const std::scoped_lock lock(one_at_a_time_);
  HttpResponse response = (call.*route->answer)();
  log_.info("admin request", {{"method", request.method}, {"path", request.path}, {"status", response.status}});
  return response;
}

}  // namespace tickhall::detail
