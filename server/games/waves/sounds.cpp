// Sound effects and music, as notes for the client's synthesiser.
#include "games/waves/art.hpp"

namespace tickhall::waves {
namespace {

void add_sound_effects(Assets& assets) {
  using enum Wave;
  const auto jingle = [&](std::string_view name, std::string_view notes, Wave wave, float seconds, float volume) {
    assets.add_synth(name, melody(notes, {.wave = wave, .seconds = seconds, .volume = volume}));
  };
  assets.add_synth("pew", {{square, 900, 260, 0.07F, 0, 0.2F}, {sine, 400, 150, 0.06F, 0, 0.3F}});
  assets.add_synth("thud", {{noise, 1800, 500, 0.04F, 0, 0.25F}, {sine, 220, 110, 0.06F, 0, 0.4F}});
  assets.add_synth("hurt", {{saw, 240, 90, 0.16F, 0, 0.35F}, {noise, 900, 300, 0.1F, 0, 0.3F}});
  assets.add_synth("splat", {{noise, 1200, 200, 0.14F, 0, 0.35F}, {sine, 520, 90, 0.16F, 0, 0.5F}});
  assets.add_synth("boom", {{noise, 700, 60, 0.8F, 0, 0.6F}, {sine, 110, 30, 0.7F, 0, 0.7F}});
  assets.add_synth("blast", {{noise, 3000, 200, 0.35F, 0, 0.4F}, {sine, 180, 40, 0.4F, 0, 0.7F}});
  assets.add_synth("warp", {{sine, 140, 560, 0.2F, 0, 0.4F, 0.05F}});
  assets.add_synth("open", {{triangle, 520, 880, 0.09F, 0, 0.4F}});
  assets.add_synth("beep", {{square, 660, 0, 0.14F, 0, 0.22F}});
  assets.add_synth("horn", {{saw, 110, 0, 0.35F, 0, 0.25F, 0.04F},
                            {saw, 147, 0, 0.9F, 0.3F, 0.25F, 0.04F},
                            {saw, 220, 0, 0.9F, 0.3F, 0.18F, 0.04F}});
  assets.add_synth("defeat",
                   {{noise, 900, 40, 1.6F, 0, 0.6F}, {saw, 330, 40, 1.8F, 0, 0.3F}, {sine, 90, 25, 1.5F, 0, 0.6F}});
  jingle("chime", "A5 E6 -", square, 0.05F, 0.18F);
  jingle("alarm", "A5 Eb5 A5 Eb5", square, 0.13F, 0.2F);
  jingle("downed", "E4 C4 A3 E3 -", square, 0.11F, 0.25F);
  jingle("revived", "A4 C5 E5 A5 -", triangle, 0.07F, 0.45F);
  jingle("bought", "C5 G5 E5 C6 -", square, 0.06F, 0.22F);
  jingle("refused", "Bb2 . Bb2", square, 0.07F, 0.25F);
  jingle("fanfare", "G4 C5 E5 G5 - E5 G5 - -", square, 0.09F, 0.22F);
}

void add_music(Assets& assets) {
  using enum Wave;
  const auto voice = [](Wave wave, float seconds, float volume, const std::string& notes) {
    return melody(notes, {.wave = wave, .seconds = seconds, .volume = volume});
  };
  assets.add_tune("calm",
                  {voice(triangle, 1.2F, 0.35F, "A2 - F2 - C3 - G2 - A2 - F2 - D3 - E3 -"),
                   voice(sine, 0.3F, 0.22F,
                         "A4 C5 E5 - B4 - C5 - A4 C5 F5 - E5 - C5 - G4 C5 E5 - G5 - E5 - D5 - B4 - G4 - - . "
                         "A4 C5 E5 - A5 - G5 - F5 - E5 - C5 - A4 - F4 A4 D5 - F5 - D5 - B4 - G#4 - E4 - - .")},
                  19.2F);

  constexpr float beat = 0.2F;
  std::string bass;
  for (const char* bar : {"A2 A2 A3 A2 ", "F2 F2 F3 F2 ", "C3 C3 C4 C3 ", "G2 G2 G3 G2 ", "A2 A2 A3 A2 ",
                          "F2 F2 F3 F2 ", "D3 D3 D4 D3 ", "E2 E2 E3 E2 "})
    bass.append(bar).append(bar);
  std::vector<Note> drums;
  for (int step = 0; step < 64; ++step) {
    const float start = static_cast<float>(step) * beat;
    drums.push_back({noise, 9000, 0, 0.03F, start, 0.07F});
    if (step % 4 == 0) drums.push_back({sine, 140, 45, 0.14F, start, 0.5F});
    if (step % 4 == 2) drums.push_back({noise, 3500, 1500, 0.1F, start, 0.18F});
  }
  assets.add_tune("battle",
                  {drums, voice(triangle, beat, 0.35F, bass),
                   voice(square, beat, 0.09F,
                         "E5 - . E5 D5 C5 B4 C5 A4 - . A4 C5 - F5 - E5 - . E5 G5 E5 C5 E5 D5 - - . B4 - G4 - "
                         "E5 - . E5 A5 - G5 E5 F5 - . F5 E5 C5 A4 C5 D5 - F5 - A5 - F5 D5 E5 - B4 - G#4 - B4 -")},
                  64 * beat);
}

}  // namespace

void add_sounds(Assets& assets) {
  add_sound_effects(assets);
  add_music(assets);
}

}  // namespace tickhall::waves
