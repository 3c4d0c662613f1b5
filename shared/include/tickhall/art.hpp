// Animating loaded models, lights, and the layers of maps. docs/art.md explains each part.
#pragma once

#include <concepts>

#include <tickhall/detail/art.hpp>

namespace tickhall::inline engine {

/// Starts a clip at `now`, fading from the last one. A loop that is playing already goes on, so this may be called in
/// every tick; any other clip starts again at each call. `AssetId{}` fades back to what plays beneath.
template <class Layer>
  requires std::same_as<Layer, Animator> || std::same_as<Layer, UpperBody>
void play_clip(Layer& layer, AssetId clip, Tick now, Then then = Then::loop, float speed = 1) {
  if (layer.clip == clip && (!clip || (then == Then::loop && layer.then == then && layer.speed == speed))) return;
  layer.former = {layer.clip, layer.start, layer.speed, layer.then};
  layer.clip = clip;
  layer.start = now;
  layer.speed = speed;
  layer.then = then;
}

}  // namespace tickhall::inline engine
