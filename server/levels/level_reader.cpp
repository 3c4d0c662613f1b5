// Turns a game's defaults and a level's file into a Level.
#include <algorithm>
#include <filesystem>
#include <map>

#include <fmt/format.h>

#include "base/text.hpp"
#include "import/imported.hpp"
#include "levels/json_document.hpp"
#include "levels/prefab_parts.hpp"

namespace tickhall::detail {
namespace {

using NodeType = JsonNode::Type;

constexpr int level_version = 1;
constexpr std::size_t max_name_bytes = 40;

/// One file's word on a prefab.
struct Definition {
  const JsonDocument* document = nullptr;
  const JsonNode* node = nullptr;
};

const JsonNode* member_named(const JsonNode& object, std::string_view key) {
  const auto found = std::ranges::find_if(
      object.children, [&](const JsonNode& child) { return equal_ignoring_case(trim(child.key), key); });
  return found != object.children.end() ? &*found : nullptr;
}

bool is_name(std::string_view text) { return !text.empty() && text.size() <= max_name_bytes && is_printable(text); }

Status check_keys(const JsonDocument& document) {
  const std::vector<std::string> keys{"version", "name", "description", "cell_size", "data", "signs", "prefabs"};
  const JsonNode& root = document.root();
  if (root.type != NodeType::object) return document.fault(root, "a level is an object, with its map under \"data\"");
  if (const JsonNode* version = member_named(root, "version"); version != nullptr && version->number != level_version)
    return document.fault(*version,
                          fmt::format("this build reads only levels whose version is the number {}", level_version));
  for (const JsonNode& member : root.children) {
    const std::string key = to_lower(trim(member.key));
    if (std::ranges::count(keys, key) == 0)
      return document.fault(member, "unknown key " + quote(member.key) + suggest(key, keys));
    if (member_named(root, key) != &member) return document.fault(member, quote(key) + " is given twice; keep one");
    if ((key == "signs" || key == "prefabs") && member.type != NodeType::object)
      return document.fault(member, quote(key) + " must be an object");
  }
  return {};
}

/// How many characters of the file spell the next one of a string, whose UTF-8 is `bytes` long.
int spelled_length(std::string_view source, std::size_t bytes) {
  if (!source.starts_with('\\')) return 1;
  if (!source.starts_with("\\u")) return 2;
  return bytes == 4 ? 12 : 6;
}

}  // namespace

class LevelReader {
 public:
  LevelReader(const World& world, const Assets& assets) : parts_(world, assets) {}

  /// Without a `file` it has no map.
  Result<Level> read(const JsonDocument& defaults, const JsonDocument* file) {
    for (const auto stage : {&LevelReader::read_header, &LevelReader::declare_prefabs, &LevelReader::read_signs}) {
      for (const JsonDocument* document : {&defaults, file}) {
        if (const Status status = document != nullptr ? (this->*stage)(*document) : Status(); !status)
          return status.error();
      }
    }
    for (std::size_t index = 0; index < drafts_.size(); ++index) {
      if (const Status status = build_prefab(index); !status) return status.error();
    }
    if (const Status status = file != nullptr ? read_map(*file) : Status(); !status) return status.error();
    return std::move(level_);
  }

 private:
  enum class Progress : std::uint8_t { waiting, building, built };

  struct Draft {
    std::vector<Definition> definitions;
    Progress progress = Progress::waiting;
  };

  Status read_header(const JsonDocument& document) {
    if (Status status = check_keys(document); !status) return status;
    level_.name_ = utf8_prefix(std::filesystem::path(document.name()).stem().string(), max_name_bytes);
    if (const JsonNode* name = member_named(document.root(), "name")) {
      if (name->type != NodeType::string || !is_name(trim(name->text)))
        return document.fault(*name, fmt::format("\"name\" must be one line of 1 to {} bytes", max_name_bytes));
      level_.name_ = trim(name->text);
    }
    if (const JsonNode* size = member_named(document.root(), "cell_size")) {
      if (size->number < 0.125 || size->number > 64)
        return document.fault(*size, "\"cell_size\" must be a number of metres from 0.125 to 64");
      level_.grid_.cell_size = static_cast<float>(size->number);
    }
    return {};
  }

  std::optional<std::size_t> prefab_named(std::string_view name) const {
    for (std::size_t index = 0; index < level_.prefabs_.size(); ++index) {
      if (equal_ignoring_case(level_.prefabs_[index].name_, trim(name))) return index;
    }
    return std::nullopt;
  }

  /// The prefab that a member's value names.
  Result<std::size_t> prefab_in(const JsonDocument& document, const JsonNode& node) const {
    if (node.type != NodeType::string) return document.fault(node, quote(node.key) + " must be a prefab's name");
    if (const std::optional<std::size_t> index = prefab_named(node.text)) return *index;
    std::vector<std::string> names;
    names.reserve(level_.prefabs_.size());
    for (const Prefab& prefab : level_.prefabs_) names.push_back(prefab.name_);
    return document.fault(node, "unknown prefab " + quote(node.text) + suggest(node.text, names));
  }

  Status declare_prefabs(const JsonDocument& document) {
    const JsonNode* prefabs = member_named(document.root(), "prefabs");
    if (prefabs == nullptr) return {};
    for (const JsonNode& node : prefabs->children) {
      const std::string_view name = trim(node.key);
      if (!is_name(name))
        return document.fault(node, fmt::format("a prefab's name must be one line of 1 to {} bytes", max_name_bytes));
      if (node.type != NodeType::object)
        return document.fault(node, "the prefab " + quote(name) + " must be an object of components");
      const std::size_t index = prefab_named(name).value_or(drafts_.size());
      if (index == drafts_.size()) {
        if (index == Level::max_prefabs) return document.fault(node, fmt::format("more than {} prefabs", index));
        if (level_.find(AssetId(name)) != nullptr)
          return document.fault(node, quote(name) + " has the same hash as another prefab; rename it");
        drafts_.emplace_back();
        level_.prefabs_.emplace_back().name_ = name;
        level_.prefabs_.back().id_ = AssetId(name);
      }
      drafts_[index].definitions.push_back({&document, &node});
    }
    return {};
  }

  Status read_signs(const JsonDocument& document) {
    const JsonNode* signs = member_named(document.root(), "signs");
    if (signs == nullptr) return {};
    for (const JsonNode& sign : signs->children) {
      if (is_blank(sign.key) || !is_name(sign.key) || utf8_sequence_length(sign.key) != sign.key.size())
        return document.fault(sign, "a sign must be one visible character, not " + quote(sign.key));
      const Result<std::size_t> prefab = prefab_in(document, sign);
      if (!prefab) return prefab.error();
      signs_[sign.key] = *prefab;
    }
    return {};
  }

  /// A base is built first, with the level's overrides, so that those reach whatever extends it.
  Status build_prefab(std::size_t index) {
    Draft& draft = drafts_[index];
    if (draft.progress == Progress::built) return {};
    draft.progress = Progress::building;
    Prefab& prefab = level_.prefabs_[index];
    for (const auto& [document, node] : draft.definitions) {
      const JsonNode* extends = member_named(*node, "extends");
      if (extends != nullptr) {
        const Result<std::size_t> base = prefab_in(*document, *extends);
        if (!base) return base.error();
        if (drafts_[*base].progress == Progress::building)
          return document->fault(*extends, "the prefab " + quote(prefab.name_) + " comes to extend itself");
        if (Status status = build_prefab(*base); !status) return status;
        prefab.parts_ = level_.prefabs_[*base].parts_;
      }
      for (const JsonNode& component : node->children) {
        if (&component == extends) continue;
        if (Status status = read_part(*document, component, prefab); !status) return status;
      }
    }
    draft.progress = Progress::built;
    return {};
  }

  Status read_part(const JsonDocument& document, const JsonNode& node, Prefab& prefab) const {
    const Result<NativeType> type = parts_.type_named(node.key);
    if (!type) return document.fault(node, type.error().message);
    if (node.type == NodeType::null) {
      std::erase_if(prefab.parts_, [&](const PrefabPart& part) { return part.type == type->info; });
      return {};
    }
    const Result<PrefabPart*> part = parts_.part_in(prefab.parts_, *type->info);
    if (!part) return document.fault(node, part.error().message);
    if (Status status = document.read_component(node, *type->descriptor, (*part)->value.data()); !status) return status;
    const std::optional<std::string> unknown = parts_.unknown_name(*type->descriptor, **part, level_);
    if (!unknown) return {};
    const JsonNode* field = member_named(node, *unknown);
    return document.fault(field != nullptr ? *field : node,
                          fmt::format("{}.{} names no asset or prefab{}", type->descriptor->name, *unknown,
                                      field != nullptr ? ": " + quote(field->text) : ""));
  }

  Status read_map(const JsonDocument& file) {
    const JsonNode* data = member_named(file.root(), "data");
    if (data == nullptr) return file.fault(file.root(), "the level has no \"data\", the rows of its map");
    level_.file_name_ = file.name();
    level_.map_place_ = file.address(data->offset);
    if (data->type != NodeType::array) return level_.fault("\"data\" must be an array of rows");
    for (const JsonNode& row : data->children) {
      if (row.type != NodeType::string) return file.fault(row, "a row of the map must be text in quotes");
      if (level_.grid_.rows == Level::max_side)
        return file.fault(row, fmt::format("the map has more than {} rows", Level::max_side));
      if (Status status = read_row(file, row); !status) return status;
      ++level_.grid_.rows;
    }
    return level_.placements_.empty() ? level_.fault("the map is empty") : Status{};
  }

  /// Only signs widen the grid, so trailing spaces make no difference.
  Status read_row(const JsonDocument& file, const JsonNode& row) {
    const TextPlace start = file.place(row.offset + 1);
    Placement placement{.cell = {0, level_.grid_.rows}, .file_line = start.line, .file_column = start.column};
    std::string_view source = std::string_view(file.text()).substr(row.offset + 1);
    for (std::string_view rest = row.text; !rest.empty(); ++placement.cell.column) {
      const std::string_view sign = first_sequence(rest);
      if (!is_blank(sign)) {
        if (Status status = place_sign(sign, placement); !status) return status;
      }
      const int spelled = spelled_length(source, sign.size());
      source.remove_prefix(spelled == 1 ? sign.size() : static_cast<std::size_t>(spelled));
      rest.remove_prefix(sign.size());
      placement.file_column += spelled;
    }
    return {};
  }

  Status place_sign(std::string_view sign, Placement placement) {
    if (placement.cell.column >= Level::max_side)
      return level_.fault(placement, fmt::format("the map has more than {} columns", Level::max_side));
    const auto known = signs_.find(sign);
    if (known == signs_.end())
      return level_.fault(placement, "unknown sign " + quote(sign) + "; use a space for floor, or add it to \"signs\"");
    placement.prefab = known->second;
    level_.placements_.push_back(placement);
    level_.grid_.columns = std::max(level_.grid_.columns, placement.cell.column + 1);
    return {};
  }

  /// Maps copied from a web page or a chat have no-break spaces.
  static bool is_blank(std::string_view sign) { return sign == " " || sign == "\xC2\xA0"; }

  PrefabParts parts_;
  std::vector<Draft> drafts_;  ///< One for each of the level's prefabs.
  std::map<std::string, std::size_t, std::less<>> signs_;
  Level level_;
};

Result<Level> read_prefabs(const World& world, const Assets& assets, const LevelFile& defaults) {
  const auto base = JsonDocument::parse(defaults.name, defaults.text.empty() ? "{}" : defaults.text, Level::max_bytes,
                                        Level::max_nesting);
  return base ? LevelReader(world, assets).read(*base, nullptr) : base.error();
}

}  // namespace tickhall::detail

namespace tickhall {

Result<Level> Level::load(const World& world, const Assets& assets, const LevelFile& defaults, const LevelFile& file) {
  if (const detail::FileKind kind = detail::kind_of_file(file.name, file.text); kind != detail::FileKind::other) {
    return Error{
        fmt::format("{}: this is {}, and a level of this game is a JSON object whose \"data\" has the rows of its "
                    "map as text, one sign for each cell",
                    detail::one_line(file.name),
                    kind == detail::FileKind::gltf          ? "a glTF scene"
                    : kind == detail::FileKind::other_model ? "a 3D editor's file"
                    : kind == detail::FileKind::tiled       ? "a Tiled map"
                                                            : "an LDtk file")};
  }
  const auto base = detail::JsonDocument::parse(defaults.name, defaults.text, max_bytes, max_nesting);
  if (!base) return base.error();
  const auto document = detail::JsonDocument::parse(file.name, file.text, max_bytes, max_nesting);
  if (!document) return document.error();
  return detail::LevelReader(world, assets).read(*base, &*document);
}

}  // namespace tickhall
