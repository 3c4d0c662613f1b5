#include "render/stage.hpp"

#include <algorithm>

#include <tickhall/character_data.hpp>
#include <tickhall/chat_lines.hpp>
#include <tickhall/widgets.hpp>

#include "render/art/figures.hpp"
#include "render/cameras.hpp"
#include "render/lens.hpp"
#include "render/particles.hpp"

namespace tickhall::detail {

void use_shown_components(World& world) {
  world.use<ComponentsSchema, PresentationSchema, AimSchema, WidgetsSchema, ChatSchema, ArtSchema, Posture, AlongAim>();
}

struct Stage::State {
  Figures figures;
  Cameras cameras;
  Particles particles;
  Scene scene;
  const World* effects = nullptr;
  const World* ghosts = nullptr;
  double ghost_tick = 0;
  Figures ghost_figures;
};

Stage::Stage() : state_(std::make_unique<State>()) {
  set_assets(nullptr);
  state_->scene.window = Showing{}.window;
  state_->scene.views.push_back({split_area(state_->scene.window, 0, 1)});
}

Stage::~Stage() = default;

void Stage::set_assets(std::shared_ptr<const AssetPack> assets) {
  Scene& scene = state_->scene;
  scene.assets = assets ? std::move(assets) : std::make_shared<const AssetPack>();
  scene.moment.assets = scene.assets.get();
  scene.moment.figures = &state_->figures;
  scene.sheet = std::make_shared<const Sheet>(scene.assets);
}

void Stage::advance(const World& world, const Showing& showing) {
  Showing bounded = showing;
  bounded.window = {std::max(showing.window.width, 2), std::max(showing.window.height, 2)};
  bounded.seconds = std::clamp(showing.seconds, 0.0F, 1.0F);

  Scene& scene = state_->scene;
  scene.window = bounded.window;
  scene.moment.tick = showing.tick;
  scene.moment.tick_rate = std::max(showing.tick_rate, 1.0);
  scene.controls = showing.controls != nullptr ? *showing.controls : LocalControls{};
  state_->figures.advance(world, bounded.seconds);
  state_->cameras.advance(world, bounded, scene);
  state_->particles.advance(world, showing.effects, bounded.seconds);
  state_->effects = showing.effects;
  state_->ghosts = showing.ghosts;
  state_->ghost_tick = showing.ghost_tick;
  if (showing.ghosts != nullptr) state_->ghost_figures.advance(*showing.ghosts, bounded.seconds);
}

void Stage::play(const Burst& burst) { state_->particles.burst(burst); }
void Stage::play(const Shake& shake) { state_->cameras.shake(shake); }

void Stage::cut() {
  state_->cameras.cut();
  state_->figures.cut();
  state_->ghost_figures.cut();
  state_->particles.clear();
}

std::span<const View> Stage::views() const { return state_->scene.views; }

const View& Stage::view_of(Entity avatar) const {
  const Scene& scene = state_->scene;
  const auto seat = std::ranges::find(scene.seats, avatar, &SeatArea::avatar);
  return scene.views[seat != scene.seats.end() ? seat->view : 0];
}

Entity Stage::pick(const World& world, Vec2 pixel) const {
  for (const View& view : views()) {
    if (!view.pixels.contains(pixel)) continue;
    const Lens lens(view);
    const SightLine ray = lens.ray_through(pixel);
    // Sprites can be a pixel or two wide, so a near miss counts.
    constexpr float slack_pixels = 3;
    const float depth = lens.perspective ? glm::distance(view.eye.position, view.eye.focus) : 1;
    const float metres_a_pixel = 2 * lens.half_span.y * depth / view.pixels.height;
    return pick_along(world, state_->scene, ray.origin, ray.direction, slack_pixels * metres_a_pixel,
                      view.first_person ? view.avatar : Entity{});
  }
  return {};
}

std::optional<Vec2> Stage::project(Vec3 point) const { return Lens(views().front()).project(point); }

const Scene& Stage::compose(const World& world) {
  compose_world(world, state_->effects, state_->scene);
  if (const ShownMoment& moment = state_->scene.moment; state_->ghosts != nullptr) {
    compose_ghosts(world, *state_->ghosts,
                   {moment.assets, state_->ghost_tick, moment.tick_rate, &state_->ghost_figures}, state_->scene);
  }
  state_->particles.append_to(state_->scene.blobs);
  return state_->scene;
}

}  // namespace tickhall::detail
