// Gives Tiled's two formats one form.
#include <pugixml.hpp>

#include "import/tiled/tiled.hpp"

namespace tickhall::detail::tiled {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) != 0;
}

Json attributes_of(const pugi::xml_node& element) {
  Json object = Json::object();
  for (const pugi::xml_attribute& attribute : element.attributes()) {
    const std::string key = attribute.name();
    const Json number = Json::parse(attribute.value(), nullptr, false);
    if (is_among(key, {"visible", "repeatx", "repeaty"})) {
      object[key] = attribute.as_bool();
    } else if (number.is_number() && !is_among(key, {"name", "type", "class", "value", "source", "trans"})) {
      object[key] = number;
    } else {
      object[key] = attribute.value();
    }
  }
  return object;
}

Json points_of(const pugi::xml_node& element) {
  Json points = Json::array();
  for (const std::string_view pair : split(element.attribute("points").value(), ' ')) {
    if (pair.empty()) continue;
    const Json both = parse_json(fmt::format("[{}]", pair));
    points.push_back({{"x", both.at(0)}, {"y", both.at(1)}});
  }
  return points;
}

Json data_of(const pugi::xml_node& element) {
  if (element.child("tile").empty()) return element.text().get();
  Json gids = Json::array();
  for (const pugi::xml_node& tile : element.children("tile")) gids.push_back(tile.attribute("gid").as_uint());
  return gids;
}

Json convert(const pugi::xml_node& element, int depth);

void convert_property(const pugi::xml_node& element, int depth, Json& properties) {
  Json property = convert(element, depth);
  const std::string type = property.value("type", "string");
  if (type == "class") {
    property["value"] = Json::object();
    for (const Json& member : member_of(property, "properties"))
      property["value"][member.value("name", "")] = member.at("value");
  } else if (!property.contains("value")) {
    property["value"] = element.text().get();
  } else if (is_among(type, {"int", "float", "bool", "object"})) {
    const Json value = Json::parse(property["value"].get<std::string>(), nullptr, false);
    if (value.is_primitive()) property["value"] = value;
  }
  properties.push_back(std::move(property));
}

void convert_child(const pugi::xml_node& child, int depth, Json& object) {
  const std::string tag = child.name();
  const std::string_view parent = child.parent().name();
  if (tag == "properties") {
    for (const pugi::xml_node& property : child.children("property")) convert_property(property, depth, object[tag]);
  } else if (tag == "image") {
    object["image"] = child.attribute("source").value();
    if (!child.attribute("trans").empty()) object["transparentcolor"] = child.attribute("trans").value();
  } else if (tag == "data") {
    object.update(attributes_of(child));
    for (const pugi::xml_node& chunk : child.children("chunk"))
      object["chunks"].emplace_back(attributes_of(chunk))["data"] = data_of(chunk);
    object["data"] = data_of(child);
  } else if (tag == "polygon" || tag == "polyline") {
    object[tag] = points_of(child);
  } else if (tag == "ellipse" || tag == "point") {
    object[tag] = true;
  } else if (tag == "animation") {
    for (const pugi::xml_node& frame : child.children("frame")) object[tag].push_back(attributes_of(frame));
  } else if (parent == "template" || parent == "tile" || tag == "tileoffset" || tag == "text") {
    object[tag] = convert(child, depth);
  } else if (is_among(tag, {"layer", "objectgroup", "imagelayer", "group"})) {
    object["layers"].emplace_back(convert(child, depth))["type"] = tag == "layer" ? "tilelayer" : tag;
  } else if (is_among(tag, {"tileset", "tile", "object"})) {
    object[tag + "s"].push_back(convert(child, depth));
  }
}

Json convert(const pugi::xml_node& element, int depth) {
  constexpr int deepest = 50;
  if (depth > deepest) refuse_file("it is nested more than {} deep", int{deepest});
  Json object = attributes_of(element);
  for (const pugi::xml_node& child : element.children()) convert_child(child, depth + 1, object);
  return object;
}

Json parse_document(ByteView bytes) {
  const std::string text = normalise_text(text_of(bytes));
  if (!trim(text).starts_with('<')) return parse_json(text);
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(text.data(), text.size());
  if (parsed.status == pugi::status_ok) return convert(document.document_element(), 0);
  const std::string_view before = std::string_view(text).substr(0, parsed.offset);
  const bool at_end = trim(std::string_view(text).substr(before.size())).size() <= 1;
  refuse_file("{}, at line {}: {}", at_end ? "it is cut short" : "it is cut short or not valid XML",
              std::ranges::count(before, '\n') + 1, to_lower(parsed.description()));
}

}  // namespace

Json read_document(ArtFiles& files, const ArtFiles::Path& file) {
  constexpr std::size_t largest = std::size_t{64} << 20;
  const Bytes bytes = files.read(file);
  try {
    if (bytes.size() > largest) refuse_file("it is larger than 64 MiB; save its layers compressed");
    return parse_document(bytes);
  } catch (const std::runtime_error& fault) {
    if (file == files.main()) throw;
    refuse_file("{}: {}", quote(file.generic_string()), fault.what());
  }
}

Colour colour_of(const std::string& text) {
  const std::string digits = text.substr(text.starts_with('#') ? 1 : 0);
  if ((digits.size() != 6 && digits.size() != 8) ||
      digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos)
    refuse_file("{} is not a colour", quote(text));
  const auto bits = static_cast<std::uint32_t>(std::stoul(digits, nullptr, 16));
  return rgb(bits, static_cast<std::uint8_t>(digits.size() == 8 ? bits >> 24 : 255));
}

void take_properties(const Json& item, std::map<std::string, std::string>& properties) {
  const Json& listed = member_of(item, "properties");
  for (const auto& [key, property] : listed.items()) {
    // Before Tiled 1.2 they were an object of plain values.
    std::string text = property_text(listed.is_object() ? property : member_of(property, "value"));
    if (member_of(property, "type") == "color" && text.size() == 9) text = "#" + text.substr(3) + text.substr(1, 2);
    properties[listed.is_object() ? key : property.value("name", "")] = std::move(text);
  }
}

}  // namespace tickhall::detail::tiled
