#include "import/gltf/model_builder.hpp"

#include "import/gltf/gltf.hpp"

namespace tickhall::detail::gltf {
namespace {

bool is_animated(const tinygltf::Model& source, int node) {
  return std::ranges::any_of(source.animations, [&](const tinygltf::Animation& clip) {
    return std::ranges::count(clip.channels, node, &tinygltf::AnimationChannel::target_node) != 0;
  });
}

/// Makes it stand `height` tall around its origin, facing -z.
art::Transform fitting_character(art::Model model, float height) {
  if (const Status checked = model.complete(); !checked) refuse_file("{}", checked.error().message);
  art::Bounds bounds;
  for (const Vec3 point : mesh_at_rest(model).points) bounds.take(point);
  if (!(height > 0) || !(bounds.size().y > 0)) refuse_file("a character needs a height above 0");
  const float scale = height / bounds.size().y;
  return {{0, -bounds.centre().y * scale, 0}, {0, 0, 1, 0}, Vec3(scale)};
}

template <class Item>
void check_names(const std::vector<std::string>& wanted, const std::vector<Item>& items, std::string_view kind) {
  std::vector<std::string> names(items.size());
  std::ranges::transform(items, names.begin(), &Item::name);
  for (const std::string& name : wanted) {
    if (std::ranges::count(names, name) == 0) refuse_file("it has no {} {}{}", kind, quote(name), suggest(name, names));
  }
}

}  // namespace

int ModelBuilder::add_node(int parent, const art::Transform& rest, std::string_view name) {
  if (model_.nodes.size() == art::max_nodes) refuse_file("it has more than {} nodes", art::max_nodes);
  model_.nodes.push_back({parent, rest});
  model_.node_names.emplace_back(utf8_prefix(name, art::max_part_name));
  return static_cast<int>(model_.nodes.size()) - 1;
}

void ModelBuilder::add_branch(int node, int parent, const art::Transform& rest) {
  const tinygltf::Node& source = file_.model().nodes[node];
  const int own = nodes_[node] = add_node(parent, rest, source.name);
  for (const int child : source.children) {
    if (!apart_.contains(child)) add_branch(child, own, file_.transform_of(child));
  }
}

void ModelBuilder::add_tree(int node, bool centred) {
  const art::Transform rest = file_.transform_of(node);
  if (!centred) return add_branch(node, 0, rest);
  if (is_animated(file_.model(), node)) {
    // Its clips say where it is in the level, so two nodes above it undo that.
    const Quat back = glm::conjugate(rest.rotation);
    const int unscaled = add_node(0, {.scale = 1.0F / rest.scale}, "");
    return add_branch(node, add_node(unscaled, {back * -rest.position, back}, ""), rest);
  }
  const std::size_t own = model_.nodes.size();
  add_branch(node, 0, {});
  // So that "coin.001" and "coin.002" come out the same.
  model_.node_names[own].clear();
}

int ModelBuilder::add_skin(int index) {
  if (index < 0) return art::none;
  const auto [known, is_new] = skins_.try_emplace(index, art::none);
  const tinygltf::Skin& skin = file_.model().skins.at(index);
  if (!is_new || !std::ranges::all_of(skin.joints, [&](int node) { return nodes_.contains(node); }))
    return known->second;
  const Numbers binds = skin.inverseBindMatrices >= 0 ? file_.numbers(skin.inverseBindMatrices) : Numbers{};
  if (binds.width != 0 && (binds.width != 16 || binds.size() < skin.joints.size()))
    refuse_file("skins[{}] has fewer matrices than joints", index);
  for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
    model_.joints.push_back({static_cast<std::uint32_t>(nodes_[skin.joints[joint]]),
                             binds.width != 0 ? glm::mat4(glm::make_mat4(&binds.values[16 * joint])) : glm::mat4(1)});
  }
  model_.skins.push_back(static_cast<std::uint32_t>(skin.joints.size()));
  return known->second = static_cast<int>(model_.skins.size()) - 1;
}

void ModelBuilder::add_pieces(int node) {
  const tinygltf::Node& source = file_.model().nodes[node];
  if (source.mesh < 0 || std::ranges::count(options_.hidden, source.name) != 0) return;
  const tinygltf::Mesh& mesh = file_.model().meshes.at(source.mesh);
  for (const tinygltf::Primitive& primitive : mesh.primitives) {
    if (!surfaces_.contains(&primitive))
      surfaces_[&primitive] = add_surface(primitive, fmt::format("mesh {} ({})", source.mesh, quote(mesh.name)));
    if (surfaces_[&primitive] == art::none) continue;
    if (model_.pieces.size() == art::max_pieces) refuse_file("it has more than {} meshes", art::max_pieces);
    model_.pieces.push_back({static_cast<std::uint32_t>(nodes_[node]),
                             static_cast<std::uint32_t>(surfaces_[&primitive]),
                             primitive.attributes.contains("JOINTS_0") ? add_skin(source.skin) : art::none});
  }
}

void ModelBuilder::add_channel(const tinygltf::AnimationSampler& sampler, art::Channel channel, art::NodeClip& clip) {
  using enum art::Interpolation;
  channel.interpolation = sampler.interpolation == "STEP"          ? step
                          : sampler.interpolation == "CUBICSPLINE" ? cubic
                                                                   : linear;
  const Numbers times = file_.numbers(sampler.input);
  const Numbers numbers = file_.numbers(sampler.output);
  if (times.size() == 0 || numbers.size() != times.size() * (channel.interpolation == cubic ? 3 : 1))
    refuse_file("accessors[{}] does not have a value for each key of its clip", sampler.output);
  clip.seconds = std::max(clip.seconds, times.at(times.size() - 1).x);
  std::vector<glm::vec4> values(numbers.size());
  for (std::size_t key = 0; key < values.size(); ++key) values[key] = numbers.at(key);

  // Exporters write a channel for every joint, most of which stand still.
  const auto is_like_first = [&](glm::vec4 value) { return glm::distance(value, values.front()) < 1e-6F; };
  const bool still = channel.interpolation != cubic && std::ranges::all_of(values, is_like_first);
  const auto& [position, turn, scale] = model_.nodes[channel.node].rest;
  const std::array<glm::vec4, 3> rest{{{position, 0}, {turn.x, turn.y, turn.z, turn.w}, {scale, 0}}};
  if (still && is_like_first(rest[static_cast<std::size_t>(channel.path)])) return;
  channel.keys = static_cast<std::uint32_t>(still ? 1 : times.size());
  for (std::size_t key = 0; key < channel.keys; ++key) model_.times.push_back(times.at(key).x);
  model_.values.insert(model_.values.end(), values.begin(), still ? values.begin() + 1 : values.end());
  model_.channels.push_back(channel);
  ++clip.channels;
}

void ModelBuilder::add_clip(std::size_t index) {
  const std::map<std::string_view, art::Moves> paths{
      {"translation", art::Moves::position}, {"rotation", art::Moves::rotation}, {"scale", art::Moves::scale}};
  const tinygltf::Animation& source = file_.model().animations[index];
  art::NodeClip clip;
  bool concerns_us = false;
  for (const tinygltf::AnimationChannel& channel : source.channels) {
    if (!nodes_.contains(channel.target_node) || !paths.contains(channel.target_path)) continue;
    concerns_us = true;
    add_channel(source.samplers.at(channel.sampler),
                {static_cast<std::uint16_t>(nodes_[channel.target_node]), paths.at(channel.target_path)}, clip);
  }
  if (!concerns_us) return;
  model_.clips.push_back(clip);
  model_.clip_names.push_back(source.name.empty() ? fmt::format("clip{}", index) : source.name);
}

art::Model ModelBuilder::finish() && {
  for (const auto& [node, own] : nodes_) add_pieces(node);
  for (std::size_t clip = 0; clip < file_.model().animations.size(); ++clip) add_clip(clip);
  return std::move(model_);
}

Imported read_model(ArtFiles& files, const ModelOptions& options, std::optional<float> height) {
  Imported imported;
  File file(files, imported);
  check_names(options.painted, file.model().materials, "material");
  check_names(options.hidden, file.model().nodes, "node");
  const std::set<int> none_apart;
  ModelBuilder builder(file, options, none_apart);
  for (const int root : file.roots()) builder.add_tree(root);
  art::Model model = std::move(builder).finish();
  if (model.pieces.empty()) refuse_file("its scene has no triangles");

  const auto about = [](float degrees, Vec3 axis) { return glm::angleAxis(glm::radians(degrees), axis); };
  const Vec3 turn = options.rotation;
  const art::Transform chosen{options.offset,
                              about(turn.y, {0, 1, 0}) * about(turn.x, {1, 0, 0}) * about(turn.z, {0, 0, 1}),
                              Vec3(options.scale)};
  const art::Transform fitted = height ? fitting_character(model, *height) : art::Transform{};
  model.nodes[0].rest = {chosen.position + chosen.rotation * (fitted.position * chosen.scale),
                         chosen.rotation * fitted.rotation, chosen.scale * fitted.scale};
  imported.main = or_refuse_file(make_art(std::move(model)));
  for (const tinygltf::Material& material : file.model().materials) imported.materials.push_back(material.name);
  for (int node = 0; node < std::ssize(file.model().nodes); ++node)
    imported.objects.push_back({.name = file.model().nodes[node].name, .properties = file.properties_of(node)});
  return imported;
}

}  // namespace tickhall::detail::gltf
