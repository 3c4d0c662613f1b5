#include "collision/path.hpp"

#include <cmath>

namespace tickhall::detail::motion {
namespace {

Vector place_on(const Path& path, double seconds) {
  const std::size_t count = path.points.size();
  const std::size_t legs = path.once ? count - 1 : path.loops ? count : 2 * (count - 1);
  const auto point = [&](std::size_t stop) {
    const std::size_t index = stop < count ? stop : legs - stop;
    return within(path.points[index], farthest);
  };
  const double pause = within(path.pause, 0, 1e9);
  const auto travel = [&](std::size_t leg) {
    return glm::distance(point(leg), point(leg + 1)) / within(path.speed, 1e-6, 1e6);
  };
  if (count == 1) return point(0);
  double lap = 0;
  for (std::size_t leg = 0; leg < legs; ++leg) lap += pause + travel(leg);
  if (!path.once && lap > 0) seconds = std::fmod(seconds, lap);
  for (std::size_t leg = 0; leg < legs; ++leg) {
    seconds -= pause;
    if (seconds <= 0) return point(leg);
    const double length = travel(leg);
    if (seconds < length) {
      const double share = seconds / length;
      return point(leg) + (point(leg + 1) - point(leg)) * (path.eased ? share * share * (3 - 2 * share) : share);
    }
    seconds -= length;
  }
  return point(legs);
}

}  // namespace

Pose pose_on(const Path& path, const Pose& own, double tick, int rate) {
  const double seconds = std::max(tick - path.start.value, 0.0) / rate;
  Pose pose = own;
  if (!path.points.empty()) pose.position = place_on(path, seconds);
  const Vector spin = within(path.spin, 1e6);
  if (const double speed = glm::length(spin); speed > 0)
    pose.rotation = turn_about(spin / speed, speed * seconds) * glm::normalize(Turn(path.rotation));
  return pose;
}

}  // namespace tickhall::detail::motion
