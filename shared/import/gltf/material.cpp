// Turns glTF's materials and textures into ours.
#include "import/gltf/model_builder.hpp"

namespace tickhall::detail::gltf {
namespace {

const Json& extension_of(const Json& item, const std::string& name) {
  return member_of(member_of(item, "extensions"), name);
}

art::Wrap wrap_of(int mode) {
  if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return art::Wrap::clamp;
  return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? art::Wrap::mirror : art::Wrap::repeat;
}

/// KHR_texture_transform: scales, then turns anticlockwise, then moves.
glm::mat3x2 uv_transform(const Json& settings) {
  const auto [left, top] = settings.value("offset", std::array{0.0F, 0.0F});
  const auto [across, down] = settings.value("scale", std::array{1.0F, 1.0F});
  const float angle = settings.value("rotation", 0.0F);
  return {Vec2(std::cos(angle), -std::sin(angle)) * across, Vec2(std::sin(angle), std::cos(angle)) * down, {left, top}};
}

bool is_paint(const tinygltf::Material& material) { return to_lower(material.name).starts_with("paint"); }

}  // namespace

art::Texture ModelBuilder::texture_of(const Json& use) {
  art::Texture made;
  if (use.is_null()) return made;
  const tinygltf::Texture& texture = file_.model().textures.at(use.at("index").get<std::size_t>());
  if (texture.source < 0) return made;
  const Digest picture = file_.picture(texture.source);
  made.picture = static_cast<std::int32_t>(std::ranges::find(model_.pictures, picture) - model_.pictures.begin());
  if (made.picture == std::ssize(model_.pictures)) model_.pictures.push_back(picture);

  int uv_set = use.value("texCoord", 0);
  if (const Json& moved = extension_of(use, "KHR_texture_transform"); moved.is_object()) {
    made.transform = uv_transform(moved);
    uv_set = moved.value("texCoord", uv_set);
  }
  if (uv_set != 0 && uv_set != 1) refuse_file("a texture uses UV map {}; use one of the first two", uv_set + 1LL);
  made.uv_set = static_cast<std::uint8_t>(uv_set);
  if (texture.sampler < 0) return made;
  const tinygltf::Sampler& sampler = file_.model().samplers.at(texture.sampler);
  made.wrap_u = wrap_of(sampler.wrapS);
  made.wrap_v = wrap_of(sampler.wrapT);
  made.smooth = sampler.magFilter != TINYGLTF_TEXTURE_FILTER_NEAREST ? 1 : 0;
  return made;
}

std::uint32_t ModelBuilder::add_material(int index) {
  const auto [known, is_new] = materials_.try_emplace(index, static_cast<std::uint32_t>(model_.materials.size()));
  if (!is_new) return known->second;
  const std::vector<tinygltf::Material>& all = file_.model().materials;
  const bool paints_all = options_.painted.empty() && std::ranges::none_of(all, is_paint);
  // glTF's own default is bare metal, but Blender shows a mesh without a material as light grey.
  art::Material made{.colour = {0.8F, 0.8F, 0.8F, 1}, .roughness = 0.5F, .double_sided = 1, .painted = paints_all};
  if (index >= 0) {
    const tinygltf::Material& source = all.at(index);
    const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
    const Json& json = file_.item("materials", index);
    const Json& maps = member_of(json, "pbrMetallicRoughness");
    const Json& strength = member_of(extension_of(json, "KHR_materials_emissive_strength"), "emissiveStrength");
    const bool chosen =
        options_.painted.empty() ? is_paint(source) : std::ranges::count(options_.painted, source.name) != 0;
    made = {Numbers{pbr.baseColorFactor.size(), pbr.baseColorFactor}.at(0, glm::vec4(1)),
            Numbers{source.emissiveFactor.size(), source.emissiveFactor}.at(0) *
                (strength.is_null() ? 1 : strength.get<float>()),
            static_cast<float>(pbr.metallicFactor),
            static_cast<float>(pbr.roughnessFactor),
            static_cast<float>(source.normalTexture.scale),
            static_cast<float>(source.alphaCutoff),
            source.alphaMode == "MASK"    ? art::Alpha::mask
            : source.alphaMode == "BLEND" ? art::Alpha::blend
                                          : art::Alpha::opaque,
            source.doubleSided,
            extension_of(json, "KHR_materials_unlit").is_object(),
            paints_all || chosen,
            {texture_of(member_of(maps, "baseColorTexture")), texture_of(member_of(maps, "metallicRoughnessTexture")),
             texture_of(member_of(json, "normalTexture")), texture_of(member_of(json, "emissiveTexture"))}};
  }
  model_.materials.push_back(made);
  return known->second;
}

}  // namespace tickhall::detail::gltf
