#include "app/shot_study.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "mirror/component_reader.hpp"
#include "render/look.hpp"

namespace tickhall::detail {
namespace {

template <class T>
std::optional<T> part_in(const Frame& frame, Entity entity) {
  const std::optional<EntityView> view = frame.find(entity);
  T value;
  return view && ComponentReader<T>(frame.schema()).read(*view, value) ? std::optional(value) : std::nullopt;
}

/// In order. A damaged stretch has none.
std::vector<RecordedShot> shots_between(RecordingReader& reader, Tick first, Tick last) {
  const ComponentReader<CastReport> reports(*reader.schema());
  std::vector<RecordedShot> shots;
  for (Tick tick = first; tick <= last; ++tick) {
    const Result<Frame> frame = reader.frame(tick);
    for (std::size_t index = 0; frame && index < frame->event_count(); ++index) {
      if (CastReport report; reports.read(frame->event(index).value, report))
        shots.push_back(
            {tick, index, report, part_in<Aim>(*frame, report.shooter), part_in<Position>(*frame, report.shooter)});
    }
  }
  return shots;
}

std::string name_in(const World& world, Entity entity) {
  const auto* player = world.get<Player>(entity);
  return player != nullptr ? std::string(player->name.view()) : fmt::format("entity {}", entity.id);
}

std::string length_text(float metres) {
  return metres < 1 ? fmt::format("{:.0f} cm", std::ceil(metres * 100)) : fmt::format("{:.1f} m", metres);
}

/// Closer in, so that a miss by a hand's width shows.
AimCamera zoomed(AimCamera camera, const CastReport& report) {
  if (report.nearby.empty()) return camera;
  const NearMiss& nearest = report.nearby.front();
  const float half_height =
      std::max(2.5F, nearest.gap + glm::distance(nearest.rewound.position, nearest.real.position));
  const float degrees = 2 * glm::degrees(std::atan2(half_height, glm::distance(report.from, nearest.rewound.position)));
  camera.field_of_view = std::min(camera.field_of_view, degrees);
  return camera;
}

}  // namespace

bool has_shots(const RecordingReader& reader) { return reader.schema()->find(CastReport::tickhall_name).has_value(); }

std::optional<RecordedShot> find_shot(RecordingReader& reader, const RecordedShot& from, int direction,
                                      Entity shooter) {
  // A recording is read forwards, so the way back is a stretch at a time.
  const std::int64_t rate = reader.header().tick_rate;
  const auto fits = [&](const RecordedShot& shot) {
    const auto order = std::pair(shot.tick, shot.index) <=> std::pair(from.tick, from.index);
    return (direction > 0 ? order > 0 : order < 0) && (!shooter || shot.report.shooter == shooter);
  };
  for (std::int64_t searched = 0; searched < rate * 60 * longest_shot_search_minutes; searched += 2 * rate) {
    const std::int64_t near = from.tick.value + direction * searched;
    const std::int64_t far = near + direction * (2 * rate - 1);
    const std::int64_t first = std::max<std::int64_t>(std::min(near, far), reader.first_tick().value);
    const std::int64_t last = std::min<std::int64_t>(std::max(near, far), reader.last_tick().value);
    if (first > last) break;
    std::vector<RecordedShot> shots = shots_between(reader, Tick{} + first, Tick{} + last);
    if (direction < 0) std::ranges::reverse(shots);
    if (const auto found = std::ranges::find_if(shots, fits); found != shots.end()) return *found;
  }
  return std::nullopt;
}

std::vector<Entity> stage_shot(const RecordedShot& shot, const World& world, Overlay& overlay, World& effects) {
  const CastReport& report = shot.report;
  if (world.has<Position>(report.shooter) && shot.position) {
    // A game may cast from elsewhere than the eyes.
    const Vec3 under_eyes = report.from - eye_offset(world, report.shooter);
    const bool from_eyes = glm::distance(under_eyes, shot.position->vec()) < 1;
    overlay.put(report.shooter, from_eyes ? Position::of(under_eyes) : *shot.position);
    const auto* camera = world.get<AimCamera>(report.shooter);
    if (shot.aim) overlay.put(report.shooter, *shot.aim);
    if (camera != nullptr) overlay.put(report.shooter, zoomed(*camera, report));
  }

  // From the shooter's eyes, a ray that began there would fill the view.
  const float length = glm::distance(report.from, report.to);
  const Vec3 start = glm::mix(report.from, report.to, std::min(2.0F, length / 2) / std::max(length, 0.001F));
  std::vector<Entity> props{effects.spawn(Position::of(start), Beam{report.to, {}, 0.015F, ShotCard::ray_colour}),
                            effects.spawn(Position::of(report.to),
                                          Shape{ShapeKind::sphere, Vec3(0.09F), ShotCard::ray_colour, Finish::flat})};
  for (const NearMiss& miss : report.nearby) {
    if (!world.has<Position>(miss.entity)) continue;
    overlay.put(miss.entity, Position::of(miss.rewound.position));
    const auto* hitboxes = world.get<Hitboxes>(miss.entity);
    for (const HitShape& shape : hitboxes != nullptr ? hitboxes->shapes : Hitboxes{}.shapes) {
      const auto outline = [&](const ShownPose& pose, Colour colour, std::uint8_t opacity) {
        const Vec3 squash{1, pose.stature, 1};
        colour.a = opacity;
        props.push_back(effects.spawn(
            Position::of(pose.position + pose.rotation * (shape.offset * squash)), Rotation{pose.rotation},
            Shape{shape.kind, shape.kind == ShapeKind::sphere ? Vec3(shape.size.x) : shape.size * squash, colour,
                  Finish::flat}));
      };
      outline(miss.rewound, ShotCard::rewound_colour, 130);
      if (glm::distance(miss.real.position, miss.rewound.position) > 0.1F)
        outline(miss.real, ShotCard::real_colour, 70);
    }
  }
  return props;
}

ShotCard describe_shot(const RecordedShot& shot, const World& world, int tick_rate) {
  const CastReport& report = shot.report;
  const auto milliseconds = [&](float ticks) { return ticks * 1000 / static_cast<float>(tick_rate); };
  const std::string shooter = name_in(world, report.shooter);
  ShotCard card{fmt::format("{} hit nobody", shooter),
                {fmt::format("Tick {}, seen as it was {:.0f} ms earlier", shot.tick.value, milliseconds(report.age))}};
  if (!report.nearby.empty()) {
    const NearMiss& nearest = report.nearby.front();
    const std::string target = name_in(world, nearest.entity);
    card.hit = nearest.entity == report.target;
    card.verdict = card.hit          ? fmt::format("{} hit {}, in shape {}", shooter, target, report.part)
                   : nearest.gap > 0 ? fmt::format("{} missed {} by {}", shooter, target, length_text(nearest.gap))
                                     : fmt::format("{} was on {}, but hit a wall first", shooter, target);
    card.details.push_back(fmt::format("{} was {} away, and had since moved {}", target,
                                       length_text(glm::distance(report.from, nearest.rewound.position)),
                                       length_text(glm::distance(nearest.real.position, nearest.rewound.position))));
  }
  if (report.refused > 0)
    card.details.push_back(
        fmt::format("The client looked {:.0f} ms further back than is allowed", milliseconds(report.refused)));
  return card;
}

}  // namespace tickhall::detail
