// The client as a whole: each frame it reads the devices, works the screens, moves the match on, and draws.
#pragma once

#include <future>
#include <memory>
#include <optional>
#include <set>

#include "app/display.hpp"
#include "app/flags.hpp"
#include "app/live_match.hpp"
#include "app/presenter.hpp"
#include "app/replay_player.hpp"
#include "app/trace.hpp"
#include "app/viewer.hpp"
#include "audio/audio.hpp"
#include "input/virtual_pad.hpp"
#include "transport/server_search.hpp"
#include "ui/inspector.hpp"
#include "ui/player_keys.hpp"
#include "ui/viewpoint.hpp"

namespace tickhall::detail {

struct UiPainter;

/// How much larger menus and chat are under fingers.
inline constexpr float touch_zoom = 1.6F;

/// What differs when the client lives in a page, which has its own form for joining, its own pads and its own window.
struct PageSetting {
  enum class Role : std::uint8_t {
    usual,
    /// It draws no world.
    pad,
    /// It watches, through the cameras of up to four players.
    shared_screen,
  };

  std::function<Result<Client>(ClientOptions)> connect;
  Role role = Role::usual;
  /// From before the page was loaded again, by slot.
  std::map<int, DeviceId> seats;
  /// It is worked by fingers, on a small screen.
  bool touch = false;
  std::shared_ptr<ParcelCache> cache;
};

/// Call start(), then run_frame() for as long as running(), then finish().
class Application {
 public:
  explicit Application(ClientFlags flags, std::optional<PageSetting> page = {});

  /// Shows that file, and no match. Call it before start().
  void view(Exhibit exhibit) { viewer_.emplace(std::move(exhibit), flags_); }

  CommandOutcome start();
  /// Unless `seen`, the match goes on without a picture.
  void run_frame(Instant now, bool seen = true);
  bool running() const { return running_; }
  CommandOutcome finish();
  /// The least time from one frame to the next.
  Duration frame_interval() const;

  std::optional<ShownMatch> shown() const;
  /// Of the match that is shown.
  std::string dump() const;
  /// Null unless a server has been asked.
  const LiveMatch* live() const { return live_ ? &*live_ : nullptr; }
  LiveMatch* live() { return live_ ? &*live_ : nullptr; }
  const ChatLog& chat() const { return chat_; }
  /// Whether text is for the page's own field, which brings the system's keyboard and input methods.
  bool page_types() const { return page_ && (page_->touch || !input_reader_.uses_pad()); }
  bool in_menu() const { return screens_->screen().has_value(); }
  ClientSettings& settings() { return settings_; }
  ScriptedPads& pads() { return *script_; }
  /// Null if nothing is drawn.
  Display* display() { return display_.get(); }

 private:
  // application.cpp: starting, a frame, connections and exit.
  Status read_inputs();
  Status read_settings();
  Status open_devices();
  void play_replay(double seconds, Instant now);
  void work_screens(const UiInput& input);
  void carry_out(const ScreenRequest& request);
  void play_live(const UiInput& input, bool in_menu);
  std::string player_secret(const std::string& name);
  std::shared_ptr<ParcelCache> parcel_cache() const;
  Status connect();
  void disconnect();
  void follow_connection();
  void store_settings();
  void warn(const std::string& line);
  std::string own_pad_mappings();
  void fail(CommandFailure failure);
  bool has_role(PageSetting::Role role) const { return page_ && page_->role == role; }

  // application_view.cpp: what is looked at, and drawing it.
  PixelSize pixels() const;
  UiInput read_input(float seconds);
  void work_view(UiInput& input);
  Status step_to_shot(int direction);
  void go_to_asked_shot();
  void toggle_inspector();
  bool watching() const { return replay_ || (live_ && live_->spectating()); }
  InspectorLayout inspector_layout() const;
  std::vector<Entity> watched_avatars(const ShownMatch& match) const;
  void present(const ShownMatch& match);
  void look_for_followed(const ShownMatch& match, double clock);
  Error followed_is_missing() const;
  void apply_settings();
  void draw();
  void draw_talk(const UiPainter& painter);
  Bindings bindings() const;
  bool typing() const { return live_ && live_->controls().entry(); }
  void draw_match_overlays(const UiPainter& painter, const ShownMatch& match);

  ClientFlags flags_;
  std::optional<PageSetting> page_;
  ClientSettings settings_;
  ClientSettings stored_settings_;
  std::filesystem::path settings_folder_;
  std::filesystem::path settings_file_;  ///< Empty if settings are not kept.
  std::future<Status> storing_;          ///< Writing waits for the disk, which a frame must not.
  std::vector<PadStep> pad_steps_;
  std::optional<Trace> trace_;

  std::unique_ptr<Display> display_;
  std::unique_ptr<Audio> audio_;
  std::unique_ptr<Devices> devices_;
  std::optional<ScriptedPads> script_;

  UiInputReader input_reader_;
  Vec2 pointer_{-1, -1};
  Notices notices_;
  std::optional<ClientScreens> screens_;
  std::optional<ServerSearch> search_;
  ReplayControls replay_controls_;
  Viewpoint viewpoint_;
  Entity shots_of_;  ///< None for everyone's.
  /// The players seen while the one that --follow names was not among them.
  std::set<std::string> not_followed_;
  std::optional<Inspector> inspector_;

  std::unique_ptr<PlayerKey> player_key_;
  std::optional<LiveMatch> live_;
  ClientState last_state_ = ClientState::connecting;
  std::unique_ptr<ReplayPlayer> replay_;
  std::optional<Viewer> viewer_;
  std::optional<Presenter> presenter_;
  ChatLog chat_;

  Instant started_;
  Instant last_frame_;
  /// Where the clock of the pad script, the trace and --duration starts.
  std::optional<Instant> joined_;
  bool running_ = true;
  CommandOutcome outcome_;
};

}  // namespace tickhall::detail
