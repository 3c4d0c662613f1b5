#include "app/application.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "connection/connection.hpp"
#include "frame/world_json.hpp"
#include "net/identity.hpp"
#include "platform/platform.hpp"

namespace tickhall::detail {
namespace {

constexpr Duration headless_frame = Duration(std::chrono::seconds(1)) / 60;

}  // namespace

Application::Application(ClientFlags flags, std::optional<PageSetting> page)
    : flags_(std::move(flags)), page_(std::move(page)) {}

CommandOutcome Application::start() {
  if (const Status read = read_inputs(); !read) return bad_input(read.error());
  if (const Status opened = open_devices(); !opened) return job_failed(opened.error());
  if (!flags_.joins_at_once()) {
    screens_->show(ClientScreens::Screen::connect);
  } else if (const Status connecting = replay_ || viewer_ ? Status{} : connect(); !connecting) {
    return bad_input(connecting.error());
  }

  started_ = last_frame_ = Clock::now();
  if (!flags_.joins_at_once()) joined_ = started_;
  return {};
}

/// A window is paced by its swap. Its limit, a little above the refresh rate, is for drivers that do not wait.
Duration Application::frame_interval() const {
  return flags_.headless ? headless_frame : display_->refresh_interval() * 9 / 10;
}

Status Application::read_inputs() {
  if (Status read = read_settings(); !read) return read;
  const ClientOptions& client = flags_.client;
  JoinForm form{.name = client.name.empty() ? settings_.name : client.name,
                .room = client.room,
                .password = client.password,
                .spectate = client.spectate};
  if (!client.server.empty()) {
    form.address = client.server;
  } else if (!settings_.recent.empty()) {
    form.address = settings_.recent.front().address;
    if (form.room == JoinForm{}.room) form.room = settings_.recent.front().room;
  }
  screens_.emplace(settings_, std::move(form));
  if (flags_.inspect) inspector_.emplace();

  if (!flags_.pad_script.empty()) {
    Result<std::vector<PadStep>> steps = read_pad_script(flags_.pad_script);
    if (!steps) return steps.error();
    pad_steps_ = std::move(*steps);
  }
  if (!flags_.replay.empty()) {
    Result<std::unique_ptr<ReplayPlayer>> player = ReplayPlayer::open(flags_.replay, flags_.seek, parcel_cache().get());
    if (!player) return player.error();
    replay_ = std::move(*player);
    if (Status haunted = flags_.ghost.empty() ? Status() : replay_->haunt_with(flags_.ghost); !haunted) return haunted;
    if (const std::string& fault = replay_->shown().assets.fault; !fault.empty())
      fmt::print(stderr, "Some of the game's art cannot be used: {}\n", fault);
  }
  if (!flags_.trace.empty()) {
    Result<Trace> trace = Trace::create(flags_.trace);
    if (!trace) return trace.error();
    trace_ = std::move(*trace);
  }
  return {};
}

Status Application::read_settings() {
  // A headless run is the same for everyone: it neither depends on the user's own settings nor changes them.
  const std::filesystem::path folder = default_known_servers_file().parent_path();
  const bool own = flags_.settings.empty();
  if (own && (flags_.headless || folder.empty())) return {};
  const std::filesystem::path file = own ? folder / "client.json" : flags_.settings;
  settings_folder_ = file.has_parent_path() ? file.parent_path() : ".";
  const Result<ClientSettings> loaded = load_client_settings(file);
  if (loaded) {
    settings_ = stored_settings_ = *loaded;
    settings_file_ = file;
  } else if (own) {
    notices_.post("Using the defaults, and saving nothing, because of the " + loaded.error().message);
  }
  return loaded || own ? Status{} : loaded.error();
}

void Application::warn(const std::string& line) {
  notices_.post(line);
  fmt::print(stderr, "{}\n", line);
}

std::string Application::own_pad_mappings() {
  constexpr std::size_t max_mappings_bytes = std::size_t{16} << 20;
  const std::filesystem::path file = settings_folder_ / "gamecontrollerdb.txt";
  if (std::error_code ignored; settings_folder_.empty() || !std::filesystem::exists(file, ignored)) return {};
  Result<std::string> text = read_text_file(file, max_mappings_bytes);
  if (!text) warn(text.error().message);
  return text ? *std::move(text) : std::string();
}

Status Application::open_devices() {
  if (!flags_.headless || !flags_.screenshot.empty()) {
    Result<std::unique_ptr<Display>> display = Display::open({flags_.width, flags_.height}, flags_.headless);
    if (!display) return display.error();
    display_ = std::move(*display);
  }
  if (!flags_.headless) {
    Result<std::unique_ptr<Audio>> audio = Audio::open();
    if (audio) audio_ = std::move(*audio);
    if (!audio) warn("Playing in silence: " + audio.error().message);
  }
  Result<std::unique_ptr<Devices>> devices =
      Devices::open(flags_.headless || page_ ? Devices::Pads::virtual_only : Devices::Pads::all, own_pad_mappings());
  if (!devices) return devices.error();
  devices_ = std::move(*devices);
  script_.emplace(*devices_, std::move(pad_steps_));
  return {};
}

void Application::run_frame(Instant now, bool seen) {
  const double seconds = Seconds(now - std::exchange(last_frame_, now)).count();
  const double clock = joined_ ? Seconds(now - *joined_).count() : 0;
  if (const Status played = joined_ ? script_->play_until(clock) : Status{}; !played) fail(job_failed(played.error()));

  UiInput input = read_input(static_cast<float>(seconds));
  const bool was_in_menu = screens_->screen().has_value();
  if (!was_in_menu && !typing()) work_view(input);
  // A finger on a page plays through the controls on the screen, which take their own seat.
  if (!was_in_menu && !typing() && live_)
    live_->admit(input.raw, bindings(), !inspector_ && !(page_ && input.raw.mouse.finger));
  work_screens(typing() ? UiInput{.screen = input.screen, .seconds = input.seconds} : input);
  const bool in_menu = was_in_menu || screens_->screen();
  if (live_) play_live(input, in_menu);
  // The last frame is cut to the duration, so that a run ends on the same tick however fast the machine is.
  const double overrun = std::max(clock - flags_.duration.value_or(clock), 0.0);
  if (replay_) play_replay(in_menu || !joined_ ? 0 : seconds - overrun, now);
  if (viewer_) viewer_->update(in_menu ? UiInput{} : input, joined_ ? seconds - overrun : 0);
  if (viewer_ && flags_.headless && !flags_.duration) running_ = false;

  notices_.advance(input.seconds);
  if (const std::optional<ShownMatch> match = shown()) {
    if (!joined_) joined_ = now;
    chat_.follow(match->world, watched_avatars(*match), input.seconds);
    if (display_ || has_role(PageSetting::Role::pad) || (live_ && live_->controls().points())) present(*match);
    if (!flags_.follow.empty()) look_for_followed(*match, clock);
    if (flags_.shot > 0 && flags_.follow.empty()) go_to_asked_shot();
    if (const Status traced = trace_ ? trace_->write(clock, *match) : Status{}; !traced)
      fail(job_failed(traced.error()));
  }
  if (!flags_.headless) apply_settings();
  if (!flags_.headless && seen && !display_->minimised()) {
    draw();
    display_->swap();
  }
  if (input.raw.quit || (joined_ && flags_.duration && clock >= *flags_.duration)) running_ = false;
}

Bindings Application::bindings() const {
  return live_ ? settings_.bindings_for(live_->client().match().game, live_->actions()) : settings_.bindings;
}

void Application::play_live(const UiInput& input, bool in_menu) {
  live_->update({.input = input,
                 .settings = settings_,
                 .bindings = bindings(),
                 .chat = chat_,
                 .window = pixels(),
                 .stage = presenter_ ? &presenter_->stage() : nullptr,
                 .in_menu = in_menu,
                 .mouse_busy = inspector_.has_value(),
                 .uses_pad = input_reader_.uses_pad() || (page_ && page_->touch),
                 .own_field = page_types()});
  follow_connection();
}

void Application::play_replay(double seconds, Instant now) {
  const Status played = replay_->update(seconds, now);
  if (!played && flags_.headless) fail(bad_input(played.error()));
  if (!played) notices_.post(played.error().message);
  if (replay_->playback().at_end() && !replay_->failure().empty()) {
    notices_.post("The game failed here: " + replay_->failure());
  }
  if (flags_.headless && !flags_.duration && (replay_->finished(now) || replay_->shot())) running_ = false;
}

void Application::work_screens(const UiInput& input) {
  using enum ClientScreens::Screen;
  if (screens_->screen() != connect) {
    search_.reset();
  } else if (!search_) {
    // Nobody is there to choose from the list of a headless client, so it asks only where it is told to.
    search_.emplace(flags_.search.empty() && !flags_.headless ? lan_search_targets() : flags_.search);
  }
  ScreenFacts facts{.replay = replay_ || viewer_,
                    .inspecting = inspector_.has_value(),
                    .in_page = page_.has_value(),
                    .key_pinned = !flags_.client.server_key.empty(),
                    .quick = flags_.client.quick,
                    .chat = chat_.enabled() ? &chat_ : nullptr};
  if (const std::optional<ShownMatch> match = shown()) facts.game = match->game;
  if (live_ && live_->client().state() == ClientState::loading) facts.loaded = live_->client().stats().loaded;
  if (live_) facts.seats = live_->seat_lines();
  if (live_) facts.actions.assign(live_->actions().begin(), live_->actions().end());
  if (search_) facts.found = search_->poll();
  if (const std::optional<ScreenRequest> request = screens_->update(input, std::move(facts))) carry_out(*request);

  // Writing is left until a slider can no longer be moving, but a page may go at any moment.
  if (screens_->screen() != settings || page_) store_settings();
}

void Application::carry_out(const ScreenRequest& request) {
  Status status;
  switch (request.kind) {
    case ScreenRequest::Kind::forget_key_and_connect:
      status = forget_server_key(default_known_servers_file(), *HostAndPort::parse(screens_->form().address));
      [[fallthrough]];
    case ScreenRequest::Kind::connect:
      if (status) status = connect();
      break;
    case ScreenRequest::Kind::disconnect:
      disconnect();
      screens_->show(ClientScreens::Screen::connect);
      if (!joined_) joined_ = last_frame_;
      if (page_) running_ = false;
      break;
    case ScreenRequest::Kind::leave_seat:
      live_->leave_seat(request.slot);
      break;
    case ScreenRequest::Kind::toggle_inspector:
      toggle_inspector();
      break;
    case ScreenRequest::Kind::say:
    case ScreenRequest::Kind::say_to_team:
      live_->controls().open_chat(request.kind == ScreenRequest::Kind::say_to_team, true);
      break;
    case ScreenRequest::Kind::quit:
      running_ = false;
      break;
  }
  if (!status) notices_.post(status.error().message);
}

/// Even a headless client has one, so that a script can take up its seats again.
std::string Application::player_secret(const std::string& name) {
  const std::filesystem::path folder =
      settings_folder_.empty() ? default_known_servers_file().parent_path() : settings_folder_;
  if (player_key_) {
    player_key_->rename(name);
  } else if (!folder.empty()) {
    const Status taken = assign(PlayerKey::take(folder / "players", name), player_key_);
    if (!taken) warn("Playing as a guest: " + taken.error().message);
  }
  return player_key_ ? player_key_->secret() : "";
}

std::shared_ptr<ParcelCache> Application::parcel_cache() const {
  if (page_) return page_->cache;
  const std::filesystem::path own = user_cache_folder();
  if (flags_.cache_megabytes == 0 || (flags_.cache.empty() && own.empty())) return nullptr;
  return make_folder_cache(flags_.cache.empty() ? own / "tickhall" : flags_.cache,
                           flags_.cache_megabytes * std::uint64_t{1'000'000});
}

Status Application::connect() {
  const JoinForm& form = screens_->form();
  ClientOptions options = flags_.client;
  options.server = form.address;
  options.name = form.name;
  options.room = form.room;
  options.password = form.password;
  options.spectate = form.spectate;
  if (!page_ && !flags_.guest && !form.spectate) options.secret = player_secret(form.name);
  // What the command line gave for one server is not for another that is chosen on the screen.
  if (form.address != flags_.client.server) options.ticket.clear();
  options.prepare_world = use_shown_components;
  Result<Client> client = page_ ? page_->connect(std::move(options)) : Client::connect(std::move(options));
  if (!client) return client.error();
  if (!has_role(PageSetting::Role::pad)) connection_of(*client).fetch_all_art(parcel_cache());
  disconnect();
  live_.emplace(std::move(*client), form.spectate, notices_, page_ && page_->touch ? touch_zoom : 1);
  if (page_) live_->restore(page_->seats);
  screens_->show(ClientScreens::Screen::connecting);
  return {};
}

void Application::disconnect() {
  presenter_.reset();
  if (trace_) trace_->forget_match();
  chat_ = {};
  live_.reset();
  last_state_ = ClientState::connecting;
  viewpoint_ = {};
  if (inspector_) inspector_.emplace();
}

void Application::follow_connection() {
  const Client& client = live_->client();
  if (std::exchange(last_state_, client.state()) == client.state()) return;
  if (client.state() == ClientState::ended) {
    screens_->show_ending(client.ending());
    // Nobody is there to answer the message.
    if (flags_.joins_at_once() && (flags_.headless || flags_.duration)) running_ = false;
  } else if (client.joins() > 0 && screens_->screen() == ClientScreens::Screen::connecting) {
    screens_->close();
    // A server that this client started has another port each time.
    if (flags_.start.empty() || screens_->form().address != flags_.client.server)
      settings_.remember({screens_->form().address, client.match().room, client.match().game});
  } else if (client.state() == ClientState::playing) {
    notices_.post("Reconnected.");
  }
}

void Application::store_settings() {
  if (storing_.valid()) {
    if (running_ && storing_.wait_for(Duration::zero()) == std::future_status::timeout) return;
    if (const Status saved = storing_.get(); !saved) warn(saved.error().message);
  }
  if (settings_file_.empty() || settings_ == stored_settings_) return;
  stored_settings_ = settings_;
  // A page has no threads, and its files are in memory.
  storing_ =
      std::async(page_ ? std::launch::deferred : std::launch::async, save_client_settings, settings_file_, settings_);
  if (!running_) store_settings();
}

void Application::fail(CommandFailure failure) {
  if (!outcome_) outcome_ = std::move(failure);
  running_ = false;
}

CommandOutcome Application::finish() {
  running_ = false;
  store_settings();
  const std::optional<ShownMatch> match = shown();
  if (live_ && (last_state_ == ClientState::ended || last_state_ == ClientState::reconnecting)) {
    fail(job_failed({live_->client().ending().message()}));
  }
  if (match && !flags_.follow.empty()) fail(bad_input(followed_is_missing()));
  if (!flags_.dump.empty()) {
    const Status written =
        match ? write_file(flags_.dump, bytes_of(dump())) : Error{"there is no world for --dump: no match was joined"};
    if (!written) fail(job_failed(written.error()));
  }
  if (!flags_.screenshot.empty()) {
    if (flags_.headless) display_->set_quality(Quality::best);
    draw();
    const Status saved = save_png(flags_.screenshot, display_->renderer().screenshot(pixels()));
    if (!saved) fail(job_failed(saved.error()));
  }
  return outcome_;
}

std::string Application::dump() const { return live_ ? live_->client().world_json() : world_json(*shown()->replica); }

std::optional<ShownMatch> Application::shown() const {
  if (replay_) return replay_->shown();
  if (viewer_) return viewer_->shown();
  return live_ ? live_->shown() : std::nullopt;
}

}  // namespace tickhall::detail
