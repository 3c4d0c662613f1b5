// The stock client as the page sees it. page/engine.d.ts declares the same for TypeScript.
#include <SDL_events.h>
#include <SDL_hints.h>
#include <SDL_keyboard.h>
#include <emscripten/bind.h>

#include "app/application.hpp"
#include "connection/connection.hpp"
#include "web/page_cache.hpp"
#include "web/page_link.hpp"
#include "web/page_menus.hpp"

namespace tickhall::detail {
namespace {

using emscripten::val;

std::string text_in(const val& object, const char* key) { return object[key].as<std::string>(); }

std::string_view state_name(ClientState state) {
  constexpr auto names = std::to_array<std::string_view>({"connecting", "loading", "playing", "reconnecting", "ended"});
  return names.at(static_cast<std::size_t>(state));
}

PageSetting setting_for(const val& join) {
  ResumeToken token{};
  const Bytes given = emscripten::convertJSArrayToNumberVector<std::uint8_t>(join["token"]);
  std::copy_n(given.begin(), std::min(given.size(), token.size()), token.begin());
  PageSetting page{.connect = [link = join["link"], token](ClientOptions options) {
    Result<Client> client = connect_over(std::move(options), make_page_endpoint(link));
    if (client) connection_of(*client).resume_as(token);
    return client;
  }};
  const std::string role = text_in(join, "role");
  page.cache = make_page_cache(join["parcels"]);
  page.touch = join["touch"].as<bool>();
  if (role == "pad") page.role = PageSetting::Role::pad;
  if (role == "screen") page.role = PageSetting::Role::shared_screen;
  for (const val& seat : emscripten::vecFromJSArray<val>(join["seats"]))
    page.seats[seat["slot"].as<int>()] = seat["keyboard"].as<bool>() ? DeviceId::keyboard : DeviceId::awaited;
  return page;
}

val seats_of(const LiveMatch& live) {
  val seats = val::array();
  for (const LocalSeat& seat : live.client().seats()) {
    const Player* player = live.client().world().get<Player>(seat.avatar);
    val entry = val::object();
    entry.set("slot", seat.slot);
    entry.set("seat", static_cast<std::uint32_t>(seat.id));
    entry.set("keyboard", live.device_in(seat.slot) == DeviceId::keyboard);
    entry.set("name", player != nullptr ? std::string(player->name.view()) : "");
    entry.set("score", player != nullptr ? player->score : 0);
    seats.call<void>("push", entry);
  }
  return seats;
}

/// One match or recording. Its other functions are for after join() or replay() has returned no error.
class PageClient {
 public:
  std::string join(const val& join) {
    PageSetting page = setting_for(join);
    const std::string role = text_in(join, "role");
    ClientFlags flags{.client = {.server = text_in(join, "server"),
                                 .room = text_in(join, "room"),
                                 .name = text_in(join, "name"),
                                 .password = text_in(join, "password"),
                                 .spectate = role == "spectate" || role == "screen",
                                 .secret = text_in(join, "secret"),
                                 .ticket = text_in(join, "ticket"),
                                 .quick = join["quick"].as<bool>()},
                      .headless = page.role == PageSetting::Role::pad};
    return start(std::move(flags), std::move(page));
  }

  std::string replay(const std::string& file, const std::string& ghost, double seek) {
    return start({.replay = file, .ghost = ghost, .seek = seek}, {});
  }

  void frame(bool seen) {
    if (application_->running()) application_->run_frame(Clock::now(), seen);
    if (!application_->running()) static_cast<void>(application_->finish());
  }

  val status() {
    const LiveMatch* live = application_->live();
    const std::optional<ShownMatch> match = application_->shown();
    const Ending ending = live != nullptr ? live->client().ending() : Ending{EndReason::left};
    const NetworkStats stats = live != nullptr ? live->client().stats() : NetworkStats{};
    const ClientState state = live != nullptr           ? live->client().state()
                              : application_->running() ? ClientState::playing
                                                        : ClientState::ended;
    val status = val::object();
    status.set("state", std::string(state_name(state)));
    status.set("reason", std::string(name_of(ending.reason)));
    status.set("detail", ending.detail);
    status.set("game", match ? std::string(match->game) : "");
    status.set("tick", match ? match->tick : 0);
    status.set("seats", live != nullptr ? seats_of(*live) : val::array());
    status.set("menu", application_->in_menu());
    status.set("room", live != nullptr ? live->client().match().room : "");
    status.set("clicks_seat", live != nullptr && live->seats_by_click());
    status.set("chat", application_->chat().enabled());
    const auto& lines = application_->chat().lines();
    status.set("heard", lines.empty() ? "" : lines.back().name + ": " + lines.back().text);
    status.set("teams", application_->chat().has_teams());
    status.set("typing", live != nullptr && application_->page_types() ? describe_typing(*live) : val::null());
    status.set("full_screen", application_->settings().full_screen);
    status.set("round_trip_ms", stats.round_trip.count());
    status.set("loss", stats.loss);
    status.set("reconnects", static_cast<double>(stats.reconnects));
    status.set("loaded", stats.loaded);
    status.set("asset_bytes", static_cast<double>(stats.asset_bytes));
    return status;
  }

  std::string dump() const { return application_->dump(); }

  std::string shown() const {
    const std::optional<ShownMatch> match = application_->shown();
    return match ? trace_line(Seconds(Clock::now() - started_).count(), *match) : "null";
  }

  void plug(int pad, bool plugged) {
    take({.pad = pad, .kind = plugged ? PadStep::Kind::plug : PadStep::Kind::unplug});
  }

  void set_button(int pad, int button, bool down) {
    take({.pad = pad, .kind = PadStep::Kind::button, .control = button, .value = down ? 1.0F : 0.0F});
  }

  void set_axis(int pad, int axis, float value) {
    const bool trigger = axis >= SDL_CONTROLLER_AXIS_TRIGGERLEFT;
    take(
        {.pad = pad, .kind = trigger ? PadStep::Kind::trigger : PadStep::Kind::stick, .control = axis, .value = value});
  }

  /// From 0 to 1.
  float rumble(int pad) {
    const VirtualPad* plugged = application_->pads().pad(pad);
    return plugged != nullptr ? static_cast<float>(std::ranges::max(plugged->motors())) / 0xFFFF : 0;
  }

  /// As Esc, which unlike a pad's button takes no seat.
  void toggle_menu() {
    for (const SDL_EventType type : {SDL_KEYDOWN, SDL_KEYUP}) {
      SDL_Event event{.key = {.type = type, .keysym = {.scancode = SDL_SCANCODE_ESCAPE}}};
      SDL_PushEvent(&event);
    }
  }

  val menus() const { return application_->live() != nullptr ? describe_menus(*application_->live()) : val::array(); }

  void choose(double widget, int index) {
    LiveMatch* live = application_->live();
    if (live != nullptr && live->seated())
      live->controls().choose(live->client().seats().front().slot, {{static_cast<std::uint64_t>(widget)}, index}, true);
  }

  void open_chat(bool to_team) {
    if (LiveMatch* live = application_->live()) live->controls().open_chat(to_team, true);
  }

  void finish_typing(const val& text) {
    // The keys that were down went up in the page's field, where SDL does not listen.
    SDL_ResetKeyboard();
    if (LiveMatch* live = application_->live())
      live->controls().finish_typing(text.isNull() ? std::nullopt : std::optional(text.as<std::string>()));
  }

  void set_full_screen(bool full) { application_->settings().full_screen = full; }

  std::string renew_graphics() {
    Display* display = application_->display();
    return display != nullptr ? display->renew_renderer().error().message : "";
  }

 private:
  /// Returns the error, if any.
  std::string start(ClientFlags flags, PageSetting page) {
    // Else the client would take the keys that are meant for the rest of the page.
    SDL_SetHint(SDL_HINT_EMSCRIPTEN_KEYBOARD_ELEMENT, "#canvas");
    const CommandOutcome failure = application_.emplace(std::move(flags), std::move(page)).start();
    return failure ? failure->error.message : "";
  }

  /// A pad that SDL cannot plug in stays silent.
  void take(const PadStep& step) { static_cast<void>(application_->pads().take(step)); }

  std::optional<Application> application_;
  Instant started_ = Clock::now();
};

}  // namespace

EMSCRIPTEN_BINDINGS(tickhall) {
  emscripten::class_<PageClient>("Client")
      .constructor()
      .function("join", &PageClient::join)
      .function("replay", &PageClient::replay)
      .function("frame", &PageClient::frame)
      .function("status", &PageClient::status)
      .function("dump", &PageClient::dump)
      .function("shown", &PageClient::shown)
      .function("plug", &PageClient::plug)
      .function("setButton", &PageClient::set_button)
      .function("setAxis", &PageClient::set_axis)
      .function("rumble", &PageClient::rumble)
      .function("toggleMenu", &PageClient::toggle_menu)
      .function("menus", &PageClient::menus)
      .function("choose", &PageClient::choose)
      .function("openChat", &PageClient::open_chat)
      .function("finishTyping", &PageClient::finish_typing)
      .function("setFullScreen", &PageClient::set_full_screen)
      .function("renewGraphics", &PageClient::renew_graphics);
}

}  // namespace tickhall::detail
