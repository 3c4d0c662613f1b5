#include <tickhall/client.hpp>

#include "base/text.hpp"
#include "connection/connection.hpp"
#include "connection/session.hpp"
#include "frame/world_json.hpp"
#include "schema/descriptor_codec.hpp"
#include "schema/json.hpp"
#include "transport/remote_endpoint.hpp"

namespace tickhall {
namespace {

Status check_options(const ClientOptions& options) {
  using namespace detail;
  if (const Status name = check_player_name(options.name); !name) {
    return Error{"cannot play as " + quote(options.name) + ": " + name.error().message};
  }
  if (options.room.size() > max_room_name_size || !is_printable(options.room)) {
    return Error{"a room's name is at most " + std::to_string(max_room_name_size) + " bytes of printable UTF-8"};
  }
  if (options.password.size() > max_password_size) {
    return Error{"a password has at most " + std::to_string(max_password_size) + " bytes"};
  }
  constexpr std::size_t shortest_secret = 16;
  if (!options.secret.empty() && options.secret.size() < shortest_secret)
    return Error{"a secret has at least 16 bytes"};
  if (options.ticket.size() > max_ticket_size)
    return Error{"a ticket has at most " + std::to_string(max_ticket_size) + " bytes"};
  return {};
}

Result<detail::RemoteOptions> remote_options(const ClientOptions& options) {
  using namespace detail;
  const auto server = HostAndPort::parse(options.server);
  if (!server) return server.error();
  if (server->port == 0) return Error{"cannot connect to port 0; give the port that the server printed"};
  Trust trust{.known_servers = options.known_servers ? *options.known_servers : default_known_servers_file()};
  if (!options.server_key.empty()) {
    const auto key = ServerKey::parse(options.server_key);
    if (!key) return key.error();
    trust.pinned = *key;
  }
  return RemoteOptions{.server = *server, .trust = trust, .conditions = options.link, .seed = random_number()};
}

}  // namespace

Result<Client> Client::connect(ClientOptions options) {
  auto udp = remote_options(options);
  if (!udp) return udp.error();
  return detail::connect_over(std::move(options), detail::make_remote_endpoint(std::move(*udp)));
}

Result<Client> detail::connect_over(ClientOptions options, std::unique_ptr<ClientEndpoint> endpoint) {
  if (const Status checked = check_options(options); !checked) return checked.error();
  return Client(std::make_unique<detail::Connection>(std::move(options), std::move(endpoint)));
}

Client::Client(std::unique_ptr<detail::Connection> connection) : connection_(std::move(connection)) {}
Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

void Client::update() {
  connection_->receive();
  connection_->send();
  connection_->present();
}

void Client::leave() { connection_->leave(); }
ClientState Client::state() const { return connection_->state(); }
const Ending& Client::ending() const { return connection_->ending(); }

std::optional<int> Client::take_seat() { return connection_->take_seat(); }
void Client::leave_seat(int slot) { connection_->leave_seat(slot); }
void Client::set_pad(int slot, const PadState& pad) { connection_->set_pad(slot, pad); }
void Client::set_aim(int slot, float yaw, float pitch) { connection_->set_aim(slot, yaw, pitch); }

Status Client::send_value(int slot, std::string_view schema, std::span<const std::byte> value) {
  const detail::Descriptor descriptor = std::move(detail::decode_descriptors(bytes_of(schema))->front());
  if (descriptor.duty != detail::Duty::command)
    throw UsageError("to send a " + descriptor.name + ", mark it as (command) in its schema");
  std::string json;
  append_json(json, without_sender(descriptor), value.data());
  return send_json(descriptor.name, json, slot);
}

Status Client::send_json(std::string_view command, std::string_view json, int slot) {
  return connection_->send_command(slot, command, json);
}

std::size_t Client::commands_waiting() const { return connection_->commands_waiting(); }
std::vector<LocalSeat> Client::seats() const { return connection_->seats(); }

World& Client::world() { return connection_->world(); }
const World& Client::world() const { return connection_->world(); }
const World& Client::effects() const { return connection_->effects(); }
int Client::joins() const { return connection_->joins(); }
double Client::shown_tick() const { return joins() > 0 ? connection_->session()->shown_tick() : 0; }
Tick Client::newest_tick() const { return joins() > 0 ? connection_->replica()->tick() : Tick{}; }

std::string Client::world_json() const {
  return joins() > 0 ? detail::world_json(*connection_->replica()) : "{\"tick\": 0, \"entities\": []}\n";
}

const MatchInfo& Client::match() const {
  static const MatchInfo unknown;
  return joins() > 0 ? connection_->session()->match() : unknown;
}

ByteView Client::assets() const { return joins() > 0 ? connection_->session()->content().blob() : ByteView(); }
NetworkStats Client::stats() const { return connection_->stats(); }

}  // namespace tickhall
