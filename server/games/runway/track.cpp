// Lays slabs and scenery ahead of the leader, and clears them behind the last ship.
#include <algorithm>

#include "parts.hpp"

namespace tickhall::runway {
namespace {

constexpr float start_length = 40;
constexpr float laid_ahead = 500;
constexpr float kept_behind = 60;
constexpr float deck_thickness = 2;
constexpr float tile_length = 125;
/// The track is at its hardest from here on.
constexpr float hardest_from = 3000;

Vec3 size_of(const Deck& deck) { return {deck.width, deck_thickness, deck.far - deck.near}; }
Position centre_of(const Deck& deck) { return {deck.x, -deck_thickness / 2, -(deck.near + deck.far) / 2}; }

void lay_start(Track& track, Commands& commands) {
  constexpr Deck start{.near = 0, .far = start_length, .width = 6};
  commands.spawn(start, centre_of(start), TrackPiece{start.far},
                 Shape{.size = size_of(start), .colour = coral, .pattern = Pattern::checker});
  commands.spawn(Position{0, 0, 4 - start.far}, TrackPiece{start.far}, Model{AssetId("gate"), coral});
  track.end = start.far;
}

void lay_slab(Track& track, Rng& rng, Commands& commands) {
  const float hardness = std::min(track.end / hardest_from, 1.0F);
  // From the easy end of a range at first; later from its hard end.
  const auto draw = [&](float easy, float hard) { return glm::mix(easy, hard, 0.65F * hardness + 0.35F * rng.unit()); };
  Deck slab{.near = track.end + draw(12, 14)};
  slab.far = slab.near + draw(30, 20);
  slab.width = draw(7, 4);
  // The first few are nearly in line, to give newcomers a moment.
  const float swerve =
      draw(0.8F, 4.5F) * std::min((track.end - start_length) / 150, 1.0F) * (rng.chance(0.5F) ? 1.0F : -1.0F);
  slab.x = std::clamp(std::abs(track.end_x + swerve) <= 3 ? track.end_x + swerve : track.end_x - swerve, -3.0F, 3.0F);
  track.end = slab.far;
  track.end_x = slab.x;

  const float mass = glm::mix(1.0F, 0.7F, hardness) * (22 + 9 * static_cast<float>(track.field_size));
  const Position centre = centre_of(slab);
  commands.spawn(slab, centre, Rotation{}, Velocity{}, Spin{}, TrackPiece{slab.far}, Asleep{},
                 Body{.mass = mass, .spin_damping = 0.85F, .gravity_scale = 0, .mask = 0},
                 Pivot{.anchor = centre.vec(), .spring = 5},
                 Shape{.size = size_of(slab), .colour = cyan, .pattern = Pattern::stripes});
  commands.spawn(centre, TrackPiece{slab.far}, Model{AssetId("pylon")});
}

void lay_scenery(Track& track, Commands& commands) {
  const float middle = track.scenery_end + tile_length / 2;
  const TrackPiece piece{track.scenery_end += tile_length};
  commands.spawn(Position{0, -17, -middle}, piece,
                 Shape{.kind = ShapeKind::terrain, .size = {150, 13, tile_length}, .colour = rgb(0x16636e)});
  for (const float side : {-1.0F, 1.0F}) {
    commands.spawn(Position{side * 150, -14, -middle}, piece,
                   Shape{.kind = ShapeKind::terrain, .size = {190, 60, tile_length}, .colour = rgb(0x16636e)});
  }
  commands.spawn(Position{0, 0, -middle}, piece, Model{AssetId("beacons")});
  if (static_cast<int>(piece.distance) % 500 == 0 && piece.distance > 0) {
    commands.spawn(Position{0, 0, -piece.distance}, piece, Model{AssetId("hoop"), gold}, Floating{.height = 12.5F},
                   Text{.text = std::to_string(static_cast<int>(piece.distance)) + " m", .colour = gold});
  }
}

/// The lobby shows the track of the next race. It is laid again at the countdown, when the field's size is known.
void reset_track(Events<ScreenChanged> changes, Query<With<TrackPiece>> pieces, Query<With<Entrant>> entrants,
                 Track& track, Race& race, Random& random, Commands& commands) {
  if (changes.empty() || changes.back().to > Screen::countdown) return;
  pieces.each([&](Entity piece) { commands.destroy(piece); });
  const std::uint64_t seed = track.seed == 0 || changes.back().from == Screen::results ? random.next() : track.seed;
  track = {.seed = seed,
           .random = seed,
           .scenery_end = -tile_length,
           .field_size = static_cast<std::uint32_t>(entrants.count())};
  race = {};
  lay_start(track, commands);
}

void extend_track(Query<const TrackPiece> pieces, Track& track, const Race& race, Commands& commands) {
  Rng rng{track.random};
  while (track.end < race.lead + laid_ahead) lay_slab(track, rng, commands);
  track.random = rng.state;
  while (track.scenery_end < race.lead + laid_ahead) lay_scenery(track, commands);
  pieces.each([&](Entity entity, const TrackPiece& piece) {
    if (piece.distance < race.rear - kept_behind) commands.destroy(entity);
  });
}

void harden_decks(Query<With<Deck>, Not<Collider>> decks, Commands& commands) {
  decks.each([&](Entity deck) { commands.add(deck, Collider{}); });
}

}  // namespace

void add_track(Game& game) {
  game.world().spawn(Sky{.top = rgb(0x040d18),
                         .horizon = rgb(0x11373f),
                         .fog_start = 30,
                         .fog_end = 300,
                         .sun = {-0.5F, 0.75F, 0.3F},
                         .stars = true});
  game.add_system(Phase::input, "reset_track", reset_track);
  game.add_system(Phase::input, "extend_track", extend_track);
  game.add_system(Phase::input, "harden_decks", harden_decks);
}

}  // namespace tickhall::runway
