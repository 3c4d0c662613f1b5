#include "import/tiled/walls.hpp"

#include <numeric>

namespace tickhall::detail::tiled {
namespace {

constexpr float steps_a_pixel = 16;

}  // namespace

Vec2 turned_by(const Json& object, Vec2 offset) {
  const double angle = glm::radians(object.value("rotation", 0.0));
  return {offset.x * std::cos(angle) - offset.y * std::sin(angle),
          offset.x * std::sin(angle) + offset.y * std::cos(angle)};
}

Outline outline_of(const Json& object) {
  constexpr int ellipse_corners = 16;
  const Vec2 size(object.value("width", 0.0F), object.value("height", 0.0F));
  Outline outline{.closed = !object.contains("polyline")};
  if (object.contains("polygon") || !outline.closed) {
    for (const Json& point : object.at(outline.closed ? "polygon" : "polyline"))
      outline.points.emplace_back(point.at("x").get<float>(), point.at("y").get<float>());
  } else if (object.value("ellipse", false)) {
    for (int corner = 0; corner < ellipse_corners; ++corner) {
      const double angle = glm::two_pi<double>() * corner / ellipse_corners;
      outline.points.push_back(size / 2.0F * Vec2(1 + std::cos(angle), 1 + std::sin(angle)));
    }
  } else if (size != Vec2(0)) {
    outline.points = {{0, 0}, {size.x, 0}, size, {0, size.y}};
  }
  for (Vec2& point : outline.points)
    point = Vec2(object.value("x", 0.0F), object.value("y", 0.0F)) + turned_by(object, point);
  return outline;
}

void Walls::add(Outline outline) {
  std::vector<Vec2>& points = outline.points;
  if (points.size() < 2) return;
  if (!std::ranges::all_of(points, [](Vec2 point) { return art::moderate(point); }))
    refuse_file("a shape {}", art::number_fault);
  if (outline.closed) points.push_back(points.front());
  double area = 0;
  for (std::size_t index = 1; index < points.size(); ++index) {
    const glm::dvec2 from = points[index - 1] - points[0];
    const glm::dvec2 to = points[index] - points[0];
    area += from.x * to.y - from.y * to.x;
  }
  if (area < 0) std::ranges::reverse(points);
  const auto snapped = [](Vec2 point) {
    return Point(std::llround(point.x * steps_a_pixel), std::llround(point.y * steps_a_pixel));
  };
  for (std::size_t index = 1; index < points.size(); ++index) {
    const Point from = snapped(points[index - 1]);
    const Point to = snapped(points[index]);
    if (from != to && (area == 0 || !outline.closed || edges_.erase({to, from}) == 0)) edges_.emplace(from, to);
  }
  if (edges_.size() > art::max_triangles / 2) refuse_file("its walls have more than {} edges", art::max_triangles / 2);
}

MeshAsset Walls::mesh(float metres_a_pixel, float depth) const {
  const auto way_of = [](Point from, Point to) {
    const std::int64_t steps = std::gcd(to.first - from.first, to.second - from.second);
    return Point((to.first - from.first) / steps, (to.second - from.second) / steps);
  };
  // Edges that go on in one line become one. Each is found by its start and its way.
  std::map<std::pair<Point, Point>, Point> ends;
  std::set<std::pair<Point, Point>> arrivals;
  for (const auto& [from, to] : edges_) {
    const auto [end, is_new] = ends.try_emplace({from, way_of(from, to)}, to);
    end->second = from < to ? std::max(end->second, to) : std::min(end->second, to);
  }
  for (const auto& [start, to] : ends) arrivals.emplace(to, start.second);

  MeshAsset walls;
  for (const auto& [start, first_end] : ends) {
    if (arrivals.contains(start)) continue;
    Point to = first_end;
    for (auto next = ends.find({to, start.second}); next != ends.end(); next = ends.find({to, start.second}))
      to = next->second;
    const auto first = static_cast<std::uint32_t>(walls.points.size());
    for (const auto& [x, y] : {start.first, to}) {
      for (const float z : {-depth, depth})
        walls.points.emplace_back(Vec2(x, -y) * (metres_a_pixel / steps_a_pixel), z);
    }
    walls.indices.insert(walls.indices.end(), {first, first + 1, first + 2, first + 2, first + 1, first + 3});
  }
  return walls;
}

}  // namespace tickhall::detail::tiled
