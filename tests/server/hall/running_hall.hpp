// A hall on its own network thread and a loopback socket, with real clients on the test's thread.
#pragma once

#include <list>
#include <thread>

#include <gtest/gtest.h>

#include <tickhall/client.hpp>

#include "hall/control.hpp"
#include "support/faulty_disk.hpp"
#include "support/kept_log.hpp"
#include "support/process.hpp"
#include "support/troubled_games.hpp"
#include "transport/event_loop.hpp"
#include "transport/udp/udp_listener.hpp"

namespace tickhall::detail {

class RunningHall : public testing::Test {
 protected:
  RunningHall() {
    test::game_is_stuck = false;
    test::keep_game_stuck = true;
    settings_.room = {.game = "calm", .tick_rate = 120};
    settings_.workers = 3;
  }

  ~RunningHall() override {
    disk_.set({});
    stop();
  }

  /// Opens the room "main".
  void start() {
    loop_.emplace();
    gateway_ = Gateway::open(loop_->context(), *listen_on_udp(loop_->context(), {IpAddress::v4(127, 0, 0, 1), port_}),
                             {.identity = identity_, .on_events = [this] { hall_->receive(); }});
    port_ = gateway_->local_address().port;
    factory_.emplace(settings_, test::troubled_games, disk_, kept_.log);
    hall_.emplace(settings_, *factory_, *gateway_, kept_.log, [this] { loop_->wake(); });
    control_.emplace([this](EventLoop::Action action) { loop_->post(std::move(action)); }, *hall_, *gateway_,
                     ServerReport{});
    loop_->on_wake([this] { hall_->send_mail(); });
    loop_->every(std::chrono::milliseconds(10), [this] { hall_->tidy(Clock::now()); });
    open_at_rest("main");
    hall_->reopen_on_demand_rooms();
    network_thread_ = std::thread([this] { loop_->run(); });
  }

  /// As on SIGTERM.
  void stop() {
    if (!network_thread_.joinable()) return;
    test::keep_game_stuck = false;
    on_loop([](Hall& hall) { hall.shut_down(EndReason::restarting); });
    until([&] { return *control_->on_loop([](Hall& hall, Gateway&) { return Result(hall.all_ended()); }); });
    loop_->stop();
    network_thread_.join();
    hall_->send_mail();
    gateway_->shut_down("stopped");
    EXPECT_TRUE(factory_->finish_writing(Clock::now() + test::patience));
    control_.reset();
    hall_.reset();
    factory_.reset();
    gateway_.reset();
  }

  void on_loop(const std::function<void(Hall&)>& action) {
    EXPECT_TRUE(control_->on_loop([action](Hall& hall, Gateway&) {
      action(hall);
      return Status();
    }));
  }

  HostedRoomSettings room_of(const std::string& name, const std::string& game) const {
    HostedRoomSettings room = settings_.room;
    room.name = name;
    room.game = game;
    return room;
  }

  Status open(const HostedRoomSettings& wanted) {
    const auto room =
        control_->on_loop([wanted](Hall& hall, Gateway&) { return hall.open_room(wanted, RoomOrigin::admin); });
    return room ? (*room)->refresh().get() : room.error();
  }

  Client& connect(const std::string& room, const std::string& password = "") {
    clients_.push_back(*Client::connect({.server = "127.0.0.1:" + std::to_string(port_),
                                         .room = room,
                                         .password = password,
                                         .predict = false,
                                         .mirror = false,
                                         .known_servers = ""}));
    clients_.back().take_seat();
    return clients_.back();
  }

  Client& join(const std::string& room, const std::string& password = "") {
    Client& client = connect(room, password);
    EXPECT_TRUE(until([&] {
      return client.state() == ClientState::ended || (client.joins() > 0 && client.seats()[0].id != SeatId::none);
    }));
    EXPECT_EQ(client.state(), ClientState::playing) << client.ending().message();
    return client;
  }

  EndReason end_of(Client& client) {
    until([&] { return client.state() == ClientState::ended; });
    return client.ending().reason;
  }

  /// Keeps the clients going meanwhile.
  bool until(const std::function<bool()>& condition) {
    return test::eventually([&] {
      for (Client& client : clients_) client.update();
      return condition();
    });
  }

  bool plays_on(const Client& client, int ticks = 10) {
    const Tick goal = client.newest_tick() + ticks;
    return until([&] { return client.newest_tick() >= goal; });
  }

  std::optional<RoomReport> report(std::string_view name) {
    const ServerReport server = *control_->survey();
    for (const RoomReport& room : server.rooms) {
      if (room.name == name) return room;
    }
    return std::nullopt;
  }

  bool reaches(std::string_view name, RoomState state) {
    return until([&] { return report(name).value().pulse.state == state; });
  }

  std::string logged() { return kept_.text(); }

  test::ScratchFolder folder_;
  test::FaultyDisk disk_;
  Settings settings_;
  std::optional<ServerControl> control_;

 private:
  void open_at_rest(const std::string& name) {
    ASSERT_TRUE((*hall_->open_room(room_of(name, settings_.room.game), RoomOrigin::config))->refresh().get());
  }

  test::KeptLog kept_;
  std::uint16_t port_ = 0;
  ServerIdentity identity_;
  std::optional<EventLoop> loop_;
  std::unique_ptr<Gateway> gateway_;
  std::optional<RoomFactory> factory_;
  std::optional<Hall> hall_;
  std::thread network_thread_;
  std::list<Client> clients_;
};

}  // namespace tickhall::detail
