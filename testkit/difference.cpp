#include "difference.hpp"

namespace tickhall::detail {
namespace {

std::string label_of(Entity entity) { return entity ? "entity " + std::to_string(entity.id) : "the singletons"; }

std::string compare_entities(const std::optional<EntityView>& server, const std::optional<EntityView>& client) {
  if (server && client) return describe_difference(*server, *client);
  if (client) return "only the client has " + label_of(client->entity());
  if (!server) return {};
  for (const ValueView& value : server->components()) {
    if (value.descriptor->audience == Audience::everyone) return "the client lacks " + label_of(server->entity());
  }
  return {};
}

}  // namespace

std::string describe_difference(const EntityView& server, const EntityView& client) {
  const auto subject = [&](const ValueView& value) {
    return value.descriptor->name + " of " + label_of(server.entity());
  };
  for (const ValueView& held : client.components()) {
    const auto truth = server.find(held.type);
    if (!truth) return "only the client has " + subject(held);
    if (*truth != held) return subject(held) + " is " + truth->json() + " on the server but " + held.json();
  }
  for (const ValueView& truth : server.components()) {
    if (truth.descriptor->audience == Audience::everyone && !client.find(truth.type)) {
      return "the client lacks " + subject(truth);
    }
  }
  return {};
}

std::string describe_difference(const Frame& server, const Replica& client) {
  std::string found = compare_entities(server.singletons(), client.singletons());
  server.each([&](const EntityView& entity) {
    if (found.empty()) found = compare_entities(entity, client.find(entity.entity()));
  });
  client.each([&](const EntityView& entity) {
    if (found.empty() && !server.find(entity.entity())) found = compare_entities(std::nullopt, entity);
  });
  return found;
}

}  // namespace tickhall::detail
