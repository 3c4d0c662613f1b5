#include "app/exhibit.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

std::string counted(std::size_t count, std::string_view thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

std::string summary_of(const Imported& imported) {
  if (!imported.main) {
    const auto layers =
        static_cast<std::size_t>(std::ranges::count(imported.objects, EditorObject::Look::tiles, &EditorObject::look));
    const auto walls = static_cast<std::size_t>(std::ranges::count(imported.objects, true, &EditorObject::solid));
    return fmt::format("{:g} by {:g} tiles, {}, {}, {}", imported.bounds.size().x, imported.bounds.size().y,
                       counted(layers, "layer"), counted(imported.objects.size() - layers - walls, "object"),
                       walls != 0 ? "with walls" : "nothing solid");
  }
  if (const auto* model = imported.main->as<art::Model>()) {
    const MeshAsset mesh = mesh_at_rest(*model);
    art::Bounds bounds;
    for (const Vec3 point : mesh.points) bounds.take(point);
    return fmt::format("{:.3g} by {:.3g} by {:.3g} m, {}, {}, {}", bounds.size().x, bounds.size().y, bounds.size().z,
                       counted(mesh.indices.size() / 3, "triangle"), counted(model->joints.size(), "joint"),
                       counted(model->clips.size(), "clip"));
  }
  const auto* ogg = imported.main->as<art::OggFile>();
  const auto* samples = imported.main->as<SampledSound>();
  const int rate = ogg != nullptr ? ogg->rate : samples->rate;
  return fmt::format("{:.2f} s at {} Hz", static_cast<double>(ogg != nullptr ? ogg->frames : samples->frames()) / rate,
                     rate);
}

Result<SharedImport> import_any(const AssetStore& store, const std::filesystem::path& path) {
  const std::string file = path.string();
  const std::string ending = to_lower(path.extension().string());
  const auto ends_in = [&](std::initializer_list<std::string_view> endings) {
    return std::ranges::count(endings, ending) != 0;
  };
  if (is_scene(kind_of_file(file))) return import_model(store, file, {});
  if (kind_of_file(file) != FileKind::other || ends_in({".json", ".tsx", ".tsj", ".tx", ".tj", ".world"}))
    return import_level(store, file, {});
  if (!ends_in({".png", ".jpg", ".jpeg", ".bin"})) return import_sound(store, file);
  return Error{one_line(file) + ": it is no model, map or sound; view the file that uses it"};
}

}  // namespace

Result<Exhibit> read_exhibit(const ClientFlags& flags) {
  AssetStore store;
  const Result<SharedImport> imported = import_any(store, flags.view);
  if (!imported) return imported.error();
  const SharedArt& main = (*imported)->main;
  Status status = take_assets(store, **imported);
  if (status && main) status = store.edit().load({std::string(Exhibit::subject), main});
  const auto* model = main ? main->as<art::Model>() : nullptr;
  if (status && !flags.clip.empty() && (model == nullptr || !model->find_clip(AssetId(flags.clip))))
    status = Error{"it has no clip " + quote(flags.clip) +
                   (model != nullptr && !model->clips.empty() ? suggest(flags.clip, model->clip_names) : "")};
  if (!status) return Error{one_line(flags.view.string()) + ": " + status.error().message};
  return Exhibit{
      flags.view.filename().string(), *imported, {std::make_shared<AssetPack>(store.pack())}, summary_of(**imported)};
}

std::string describe_exhibit(const Exhibit& exhibit) {
  std::string text = one_line(exhibit.file) + ": " + exhibit.summary + "\n";
  const auto list = [&](std::string_view title, const std::vector<std::string>& names) {
    std::string line;
    for (const std::string& name : names) line += name.empty() ? "" : (line.empty() ? " " : ", ") + one_line(name);
    if (!line.empty()) text += fmt::format("{}:{}\n", title, line);
  };
  if (const auto* model = exhibit.imported->main ? exhibit.imported->main->as<art::Model>() : nullptr) {
    list("Clips", model->clip_names);
    list("Nodes", model->node_names);
    list("Materials", exhibit.imported->materials);
    if (std::ranges::all_of(exhibit.imported->objects,
                            [](const EditorObject& node) { return node.properties.empty(); }))
      text +=
          "It has no custom properties. If it is a level that should, export it with Include > Custom Properties.\n";
  }
  for (const EditorObject& object : exhibit.imported->objects) {
    std::vector<std::string> properties;
    properties.reserve(object.properties.size());
    for (const auto& [key, value] : object.properties) properties.push_back(fmt::format("{} = {}", key, value));
    list("Properties of " + quote(object.name.empty() ? object.kind : object.name), properties);
  }
  return text;
}

}  // namespace tickhall::detail
