// Turns the rules' cues into particles, sounds, shakes, rumble and banners.
#include <algorithm>

#include "games/waves/art.hpp"
#include "games/waves/parts.hpp"

namespace tickhall::waves {
namespace {

/// What each cue sounds and feels like. Shake and rumble go to the cue's avatar, or else to everyone.
struct Feedback {
  Moment moment{};
  AssetId sound;
  float volume = 1;
  bool placed = true;  ///< Fades with distance, and varies in pitch so that repeats do not grate.
  float rumble = 0;
  float shake = 0;
};

constexpr Feedback feedbacks[] = {
    {Moment::shot, AssetId("pew"), 0.35F},
    {Moment::hit, AssetId("thud"), 0.5F},
    {Moment::hurt, AssetId("hurt"), 0.8F, true, 0.55F, 0.12F},
    {Moment::alarm, AssetId("alarm"), 0.8F, false, 0.4F},
    {Moment::splat, AssetId("splat"), 0.8F},
    {Moment::boss_fell, AssetId("boom"), 1, false, 0.8F, 0.35F},
    {Moment::spawn, AssetId("warp"), 0.4F},
    {Moment::coin, AssetId("chime"), 0.6F, true, 0.12F},
    {Moment::blast, {}, 1, true, 0, 0.25F},
    {Moment::downed, AssetId("downed"), 1, false, 1, 0.3F},
    {Moment::revived, AssetId("revived"), 0.8F, true, 0.3F},
    {Moment::wrecked, AssetId("boom"), 0.8F},
    {Moment::opened, AssetId("open"), 0.6F, true, 0.15F},
    {Moment::bought, AssetId("bought"), 0.9F, true, 0.35F},
    {Moment::refused, AssetId("refused"), 0.7F},
    {Moment::wave, AssetId("horn"), 0.9F, false, 0.3F},
    {Moment::boss, AssetId("horn"), 1, false, 0.7F, 0.2F},
    {Moment::cleared, AssetId("fanfare"), 0.9F, false},
    {Moment::defeat, AssetId("defeat"), 1, false, 1, 0.6F},
};

void give_feedback(Events<Cue> cues, Query<With<Seat>> people, const Time& time, Emit<Sound> play, Emit<Rumble> rumble,
                   Emit<Shake> shake) {
  for (const Cue& cue : cues) {
    const auto* feedback = std::ranges::find(feedbacks, cue.moment, &Feedback::moment);
    if (feedback == std::end(feedbacks)) continue;
    // Not the world's generator: a change of sounds should not change the match.
    const float pitch = feedback->placed ? Rng{time.tick.value}.between(0.93F, 1.07F) : 1;
    if (feedback->sound) play({feedback->sound, feedback->volume, pitch, cue.position, feedback->placed ? earshot : 0});
    if (cue.avatar && !people.contains(cue.avatar)) continue;
    if (feedback->rumble > 0) rumble({cue.avatar, feedback->rumble, 0.05F + 0.3F * feedback->rumble});
    if (feedback->shake > 0) shake({cue.avatar, feedback->shake, 0.15F + feedback->shake});
  }
}

void throw_particles(Events<Cue> cues, Emit<Burst> burst) {
  constexpr Colour fire = rgb(0xFF9A3C);
  for (const Cue& cue : cues) {
    const auto sparks = [&](Colour colour, std::uint16_t count, float spread, float size, float seconds,
                            float rise = 0) {
      burst({cue.position, colour, count, {0, rise, 0}, spread, size, seconds});
    };
    const auto chunks = [&](Colour colour, std::uint16_t count, float spread, float size) {
      burst({cue.position, colour, count, {0, spread, 0}, spread, size, 0.6F, 16, false});
    };
    switch (cue.moment) {
      case Moment::spark:
        sparks(rgb(0xFFE9A8), 4, 3, 0.1F, 0.2F);
        break;
      case Moment::hit:
      case Moment::hurt:
        chunks(cue.colour, 4, 2.5F, 0.13F);
        break;
      case Moment::splat:
        chunks(cue.colour, 18, 4, 0.22F);
        break;
      case Moment::spawn:
        sparks(rgb(0xFF4FD8), 10, 2, 0.2F, 0.5F, 2);
        break;
      case Moment::coin:
        sparks(gold_colour, 7, 2, 0.14F, 0.35F, 2);
        break;
      case Moment::revived:
      case Moment::bought:
        sparks(cue.moment == Moment::bought ? gold_colour : cue.colour, 36, 2.2F, 0.18F, 0.8F, 3);
        break;
      case Moment::downed:
      case Moment::wrecked:
        sparks(fire, 40, 5, 0.3F, 0.5F);
        break;
      case Moment::boss_fell:
      case Moment::defeat:
        sparks(cue.moment == Moment::defeat ? power_colour : fire, 160, 10, 0.45F, 1.3F, 2);
        chunks(cue.colour, 70, 7, 0.3F);
        break;
      default:
        break;
    }
  }
}

void raise_banners(Events<Cue> cues, const Siege& siege, const Time& time, Commands& commands) {
  for (const Cue& cue : cues) {
    const auto banner = [&](const std::string& text, Colour colour, float size = 54, float down = 120) {
      commands.spawn(OnScreen{Anchor::top, {0, down}}, Text{text, size, colour},
                     Animation{AssetId("banner"), time.tick}, Lifetime{time.ticks(2.2F)},
                     During{Screen::playing, Screen::playing});
    };
    const auto wave = [&] { return "WAVE " + std::to_string(siege.wave); };
    if (cue.moment == Moment::wave) banner(wave(), rgb(0xFFFFFF));
    if (cue.moment == Moment::boss) banner(wave() + ": BOSS", danger_colour);
    if (cue.moment == Moment::cleared) banner("WAVE CLEARED", rgb(0x8CF59B));
    if (cue.moment == Moment::alarm) banner("The generator is under attack!", danger_colour, 28, 80);
  }
}

void mark_the_ground(Events<Cue> cues, const Time& time, Commands& commands) {
  for (const Cue& cue : cues) {
    if (cue.moment == Moment::wind_up) commands.add(cue.avatar, Flash{time.tick, rgb(0xFFB020, 170), 0.35F});
    if (cue.moment != Moment::blast) continue;
    const Vec3 size{2 * blast_radius, 0.25F, 2 * blast_radius};
    commands.spawn(Position::of(cue.position),
                   Shape{ShapeKind::torus, size, {cue.colour.r, cue.colour.g, cue.colour.b, 120}, Finish::neon},
                   Animation{AssetId("shockwave"), time.tick}, Lifetime{time.ticks(0.4F)});
  }
}

void play_music(Query<SoundLoop, Not<Position>> players, const Siege& siege, const Screens& screens) {
  const bool battle = playing(screens) && siege.tide != Tide::rest;
  players.each([&](SoundLoop& loop) {
    loop.sound = battle ? AssetId("battle") : AssetId("calm");
    loop.volume = screens.current == Screen::results ? 0.15F : 0.4F;
  });
}

}  // namespace

void add_effects(Game& game) {
  game.world().spawn(SoundLoop{AssetId("calm"), 0.4F});
  game.add_system(Phase::presentation, "give_feedback", give_feedback);
  game.add_system(Phase::presentation, "throw_particles", throw_particles);
  game.add_system(Phase::presentation, "raise_banners", raise_banners);
  game.add_system(Phase::presentation, "mark_the_ground", mark_the_ground);
  game.add_system(Phase::presentation, "play_music", play_music);
}

}  // namespace tickhall::waves
