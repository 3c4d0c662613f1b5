// A client of your own, with text for a renderer: it takes a seat, walks right, and prints the world as it goes.
//
//   print-world [HOST[:PORT]]
#include <iostream>
#include <thread>

#include <tickhall/client.hpp>
#include <tickhall/components.hpp>
#include <tickhall/ecs.hpp>

using namespace tickhall;

namespace {

constexpr int frames_to_show = 90;
constexpr std::chrono::milliseconds frame_time{16};

void draw(const World& world) {
  std::cout << world.count<Position>() << " things have a position\n";
  world.each<const Player, const Position>([](const Player& player, const Position& position) {
    std::cout << "  " << std::string_view(player.name) << " has " << player.score << " points, at " << position.x << ' '
              << position.y << ' ' << position.z << '\n';
  });
}

}  // namespace

int main(int argc, char** argv) {
  Result<Client> client = Client::connect({.server = argc > 1 ? argv[1] : "localhost", .name = "printer"});
  if (!client) {
    std::cerr << client.error().message << '\n';
    return 2;
  }
  const int slot = *client->take_seat();

  for (int frame = 0; frame < frames_to_show; std::this_thread::sleep_for(frame_time)) {
    client->update();
    if (client->state() == ClientState::ended) {
      std::cerr << client->ending().message() << '\n';
      return 1;
    }
    if (client->state() != ClientState::playing) continue;
    client->set_pad(slot, {.left_x = 127});
    if (++frame % 30 == 0) draw(client->world());
  }
  // This has every replicated component, also those that this program was not compiled with.
  std::cout << client->world_json() << '\n';
}
