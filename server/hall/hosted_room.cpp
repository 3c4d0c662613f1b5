#include "hall/hosted_room.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/catching.hpp"
#include "game/simulation.hpp"
#include "platform/platform.hpp"

namespace tickhall::detail {
namespace {

/// What may wait for a room that has stalled.
constexpr std::size_t max_inbox_bytes = std::size_t{8} << 20;
constexpr std::size_t max_requests = 256;
constexpr std::chrono::seconds between_stall_warnings{10};

}  // namespace

HostedRoom::HostedRoom(const RoomServices& services, HostedRoomSettings settings, RoomOrigin origin,
                       Instant tick_origin)
    : services_(services),
      settings_(std::move(settings)),
      origin_(origin),
      alarm_(services.workers),
      report_{.name = settings_.name,
              .game = settings_.game,
              .origin = origin,
              .tick_rate = settings_.tick_rate,
              .max_clients = settings_.max_clients,
              .has_password = !settings_.password.empty(),
              .pulse = {.vacant_since = Clock::now()}},
      scene_{.room = settings_.name},
      schedule_(settings_.tick_rate, tick_origin) {}

std::future<Status> HostedRoom::ask(Task task) {
  Request request{std::move(task)};
  std::future<Status> result = request.result.get_future();
  const std::scoped_lock lock(mutex_);
  if (inbox_.requests.size() >= max_requests) {
    request.result.set_value(Error{fmt::format("room {} is not responding", settings_.name)});
  } else {
    inbox_.requests.push_back(std::move(request));
    wake_locked();
  }
  return result;
}

std::future<Status> HostedRoom::refresh() {
  return ask([this](OpenRoom&) {
    publish_details();
    return Status();
  });
}

void HostedRoom::admit(ConnectionId connection, Admission admission, Instant now) {
  const std::scoped_lock lock(mutex_);
  inbox_.events.push({.kind = ConnectionEvent::Kind::connected, .connection = connection, .time = now});
  inbox_.admissions.push_back(std::move(admission));
  wake_locked();
}

bool HostedRoom::deliver(const ConnectionEvent& event) {
  const std::scoped_lock lock(mutex_);
  if (event.kind == ConnectionEvent::Kind::message && inbox_.events.size_bytes() > max_inbox_bytes) return false;
  inbox_.events.push(event);
  wake_locked();
  return true;
}

void HostedRoom::set_draining(bool draining) {
  const std::scoped_lock lock(mutex_);
  draining_ = draining;
}

void HostedRoom::close(EndReason reason, bool discard_save) {
  const std::scoped_lock lock(mutex_);
  if (!inbox_.closing) inbox_.closing = Closing{reason, discard_save};
  wake_locked();
}

void HostedRoom::reset() {
  const std::scoped_lock lock(mutex_);
  inbox_.resetting = true;
  wake_locked();
}

RoomPulse HostedRoom::pulse() const {
  const std::scoped_lock lock(mutex_);
  return report_.pulse;
}

RoomReport HostedRoom::report() const {
  const std::scoped_lock lock(mutex_);
  return report_;
}

std::uint64_t HostedRoom::failures() const {
  const std::scoped_lock lock(mutex_);
  return report_.failures;
}

/// While the room is busy, exactly one run or opening is under way or waiting. That is what keeps it on one thread.
void HostedRoom::wake_locked() {
  if (std::exchange(report_.pulse.busy, true)) return;
  report_.pulse.progress = Clock::now();
  alarm_.set(report_.pulse.progress, shared_from_this());
}

void HostedRoom::run() {
  const Instant began = Clock::now();
  const Duration cpu_before = thread_cpu_time();
  const CrashScene::Entered entered(scene_);
  std::unique_lock lock(mutex_);
  const bool may_open = !inbox_.closing && state_ != RoomState::closed;
  const bool resetting = std::exchange(inbox_.resetting, false) && may_open;
  if (resetting || (may_open && state_ == RoomState::starting && !opening_)) {
    lock.unlock();
    if (resetting) end_for_reset();
    return services_.openers.post(settings_.name, [self = shared_from_this()] { self->open_on_this_thread(); });
  }
  std::swap(inbox_, taken_);
  const bool draining = draining_;
  lock.unlock();

  stepped_ = false;
  if (state_ != RoomState::failed && state_ != RoomState::closed) {
    if (const Status status = catching([&] { return work(draining); }); !status) {
      end(RoomState::failed, status.error().message);
    }
  }
  if (!open_) turn_away();
  if (taken_.closing && taken_.closing->discard_save) services_.factory.discard_save(settings_.name, origin_);
  taken_.events.clear();
  taken_.admissions.clear();
  taken_.requests.clear();
  taken_.closing.reset();
  conclude(began, cpu_before);
}

Status HostedRoom::work(bool draining) {
  if (const std::optional<Status> opened = std::exchange(opening_, std::nullopt); opened && !*opened) return *opened;
  if (!open_) {
    end(RoomState::closed, fmt::format("room {} is closed", settings_.name));
    return {};
  }
  Room& room = open_->room();
  room.set_draining(draining);
  room.thin_snapshots(strain_.level() + 1);
  feed_room();
  if (taken_.closing) {
    room.shut_down(taken_.closing->reason);
    end(RoomState::closed, fmt::format("room {} is closed", settings_.name));
    return {};
  }
  if (state_ == RoomState::awake && !services_.mailbox.backed_up()) {
    stepped_ = true;
    scene_.tick = room.simulation().tick() + 1;
    if (Status status = room.step(schedule_.due()); !status) return status;
  }

  const RoomState next = room.can_sleep() && !settings_.keep_awake ? RoomState::asleep : RoomState::awake;
  if (next == RoomState::awake && state_ != next) schedule_.restart(Clock::now());
  if (next == RoomState::asleep && state_ == RoomState::awake) open_->rest();
  if (next != state_)
    services_.log.debug(next == RoomState::awake ? "room woke" : "room sleeps", {{"room", settings_.name}});
  state_ = next;
  return {};
}

void HostedRoom::end_for_reset() {
  const Status saved = catching([&] {
    if (open_) open_->room().shut_down(EndReason::restarting);
    return Status();
  });
  if (!saved)
    services_.log.warning("a match ends unsaved", {{"room", settings_.name}, {"cause", saved.error().message}});
  end(RoomState::starting, {});
  services_.mailbox.post(mail_);
  afresh_ = true;
  const std::scoped_lock lock(mutex_);
  report_.failure.clear();
  report_.pulse = {.busy = true, .progress = Clock::now(), .vacant_since = Clock::now()};
}

void HostedRoom::open_on_this_thread() {
  std::unique_lock lock(mutex_);
  const bool closing = inbox_.closing.has_value();
  lock.unlock();
  const CrashScene::Entered entered(scene_);
  if (!closing) opening_ = catching([this] { return open_room(); });
  lock.lock();
  alarm_.set(Clock::now(), shared_from_this());
}

Status HostedRoom::open_room() {
  const RoomFactory& factory = services_.factory;
  if (Status status = std::exchange(afresh_, false) ? factory.start_afresh(settings_.name, origin_) : Status();
      !status) {
    services_.log.error("a room cannot be reset", {{"room", settings_.name}, {"cause", status.error().message}});
    return status;
  }
  if (const std::optional<Error> shut = factory.review_crashes(settings_.name, origin_)) {
    services_.log.error("room set aside", {{"room", settings_.name}, {"cause", shut->message}});
    const std::scoped_lock lock(mutex_);
    report_.pulse.set_aside = true;
    return *shut;
  }
  Result<std::unique_ptr<OpenRoom>> opened = factory.open(settings_, origin_, mail_.messages, scene_);
  if (!opened) return opened.error();
  open_ = *std::move(opened);
  open_->room().on_notice([this](const RoomNotice& notice) { mail_.notices.push_back({settings_.name, notice}); });
  storage_of(open_->room().simulation().world()).on_warning([this](const std::string& mistake) {
    services_.log.warning("the game has a mistake", {{"room", settings_.name}, {"cause", mistake}});
  });
  publish_details();
  return {};
}

void HostedRoom::feed_room() {
  auto admission = taken_.admissions.begin();
  while (const std::optional<ConnectionEvent> event = taken_.events.pop()) {
    if (event->kind == ConnectionEvent::Kind::connected) {
      admission->facts.overloaded = strain_.turns_newcomers_away();
      open_->room().admit(event->connection, admission->hello, admission->facts, event->time);
      ++admission;
    } else {
      open_->room().handle(*event);
    }
  }
  for (Request& request : taken_.requests) {
    request.result.set_value(catching([&] { return request.task(*open_); }));
  }
  taken_.requests.clear();
}

/// Answers what was already on its way when the room ended.
void HostedRoom::turn_away() {
  const EndReason reason = state_ == RoomState::failed ? settings_.failure_reason() : EndReason::room_closed;
  while (const std::optional<ConnectionEvent> event = taken_.events.pop()) {
    if (event->kind == ConnectionEvent::Kind::connected) send_goodbye(mail_.messages, event->connection, {reason});
  }
  for (Request& request : taken_.requests) request.result.set_value(Error{failure_});
}

void HostedRoom::end(RoomState state, const std::string& cause) {
  // Whoever asked for a room that never opened is told why instead.
  if (state == RoomState::failed && (open_ || taken_.requests.empty()) && !pulse().set_aside) {
    services_.log.error("room failed", {{"room", settings_.name}, {"cause", cause}});
  }
  state_ = state;
  failure_ = cause;
  open_.reset();
  const std::scoped_lock lock(mutex_);
  if (state == RoomState::failed) report_.failure = cause;
  report_.failures += state == RoomState::failed ? 1 : 0;
  report_.details.clients.clear();
  report_.details.players.clear();
  report_.storage.recording = RecordingState::off;
  report_.storage.save_failing = false;
  report_.storage.last_good_save.reset();
}

void HostedRoom::publish_details() {
  RoomStatus details = open_->room().status();
  const StorageStatus storage = open_->storage();
  const std::scoped_lock lock(mutex_);
  std::swap(report_.details, details);
  report_.storage = storage;
}

void HostedRoom::conclude(Instant began, Duration cpu_before) {
  if (!mail_.messages.empty() || !mail_.notices.empty()) services_.mailbox.post(mail_);
  const bool occupied = open_ && !open_->room().can_sleep();
  Occupancy occupancy = open_ ? open_->room().occupancy() : Occupancy{};
  const Duration cpu = thread_cpu_time() - cpu_before;
  const Instant now = Clock::now();
  const bool was_due = state_ == RoomState::awake && schedule_.due() <= began;
  const TickSchedule::Outcome outcome = stepped_ || was_due ? schedule_.complete(now) : TickSchedule::Outcome{};
  if (outcome.skipped > 0 && now >= next_stall_warning_) {
    next_stall_warning_ = now + between_stall_warnings;
    services_.log.warning("room cannot keep up, so its game runs slow",
                          {{"room", settings_.name}, {"tick_ms", (now - began) / std::chrono::milliseconds(1)}});
  }
  const Mailbox::Load load = services_.mailbox.load();
  // Fewer snapshots do nothing for a small room whose own game is slow.
  const bool curable = occupancy.connections >= Strain::fewest_clients || now - began < schedule_.period() / 2;
  if (stepped_ || was_due) strain_.note_tick(now, load.behind || (outcome.slipping && curable));
  if (state_ != RoomState::awake || !load.crowded) strain_ = {};

  std::unique_lock lock(mutex_);
  if (stepped_) report_.ticks.times.add(now - began);
  report_.ticks.late += stepped_ && outcome.late ? 1 : 0;
  report_.ticks.skipped += outcome.skipped + (was_due && !stepped_ ? 1 : 0);
  report_.ticks.cpu += cpu;
  RoomPulse& pulse = report_.pulse;
  const bool changed = pulse.state != state_;
  if (changed || pulse.occupied) pulse.vacant_since = now;
  pulse.state = state_;
  pulse.occupied = occupied;
  const bool door_moved = pulse.overloaded() != strain_.turns_newcomers_away();
  pulse.strain = strain_.level();
  pulse.occupancy = std::move(occupancy);
  pulse.progress = now;
  pulse.busy = state_ == RoomState::awake || !inbox_.empty();
  const bool just_ended = changed && pulse.ended();
  if (pulse.busy) alarm_.set(state_ == RoomState::awake ? schedule_.due() : now, shared_from_this());
  lock.unlock();

  if (door_moved && strain_.turns_newcomers_away()) {
    services_.log.warning("room is overloaded, so it turns newcomers away", {{"room", settings_.name}});
  } else if (door_moved) {
    services_.log.info("room takes newcomers again", {{"room", settings_.name}});
  }
  if (just_ended) {
    Mail nothing;
    services_.mailbox.post(nothing);
  }
}

}  // namespace tickhall::detail
