#include "audio/audio.hpp"

#include <algorithm>
#include <mutex>

#include <SDL.h>

#include "audio/soundscape.hpp"

namespace tickhall::detail {

struct Audio::State {
  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    if (device != 0) SDL_CloseAudioDevice(device);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
  }

  /// Runs on SDL's audio thread.
  static void fill(void* self, Uint8* stream, int bytes) {
    State& state = *static_cast<State*>(self);
    const std::lock_guard lock(state.mutex);
    state.mixer.mix({reinterpret_cast<float*>(stream), static_cast<std::size_t>(bytes) / sizeof(float)});
  }

  SDL_AudioDeviceID device = 0;
  Soundscape soundscape;
  std::mutex mutex;
  Mixer mixer;
};

Result<std::unique_ptr<Audio>> Audio::open() {
  const auto failure = [] { return Error{std::string("cannot play sound: ") + SDL_GetError()}; };
  if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) return failure();
  auto state = std::make_unique<State>();
  // There SDL would wait 8 s for a device to appear.
  if (SDL_GetCurrentAudioDriver() == std::string_view("wasapi") && SDL_GetNumAudioDevices(0) == 0) {
    return Error{"cannot play sound: there is no sound device"};
  }

  SDL_AudioSpec wanted{};
  wanted.freq = Mixer::rate;
  wanted.format = AUDIO_F32SYS;
  wanted.channels = 2;
  // 11 ms, or 43 in a page, where mixing must wait for a frame to be drawn.
  wanted.samples = SDL_GetPlatform() == std::string_view("Emscripten") ? 1024 : 512;
  wanted.callback = &State::fill;
  wanted.userdata = state.get();
  state->device = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
  if (state->device == 0) return failure();
  SDL_PauseAudioDevice(state->device, 0);
  return std::unique_ptr<Audio>(new Audio(std::move(state)));
}

Audio::Audio(std::unique_ptr<State> state) : state_(std::move(state)) {}
Audio::~Audio() = default;

void Audio::set_assets(const std::shared_ptr<const AssetPack>& assets) {
  silence();
  state_->soundscape = Soundscape(assets);
}

void Audio::set_volume(float volume, float music) {
  const std::lock_guard lock(state_->mutex);
  state_->mixer.set_volume(std::clamp(volume, 0.0F, 1.0F), std::clamp(music, 0.0F, 1.0F));
}

void Audio::advance(const World& world, std::span<const Entity> avatars, std::span<const Ear> ears) {
  state_->soundscape.listen(avatars, ears);
  const std::vector<Voice> loops = state_->soundscape.loops(world);
  const std::lock_guard lock(state_->mutex);
  state_->mixer.set_loops(loops);
}

void Audio::play(const Sound& sound) {
  const std::optional<Voice> voice = state_->soundscape.voice_for(sound);
  if (!voice) return;
  const std::lock_guard lock(state_->mutex);
  state_->mixer.start(*voice);
}

void Audio::silence() {
  const std::lock_guard lock(state_->mutex);
  state_->mixer.stop_all();
}

}  // namespace tickhall::detail
