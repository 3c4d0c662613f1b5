#include "levels/json_document.hpp"

#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "schema/json.hpp"

namespace tickhall::detail {
namespace {

using Json = nlohmann::json;

/// The library tells its listener no positions, so this iterator reports how far it has read.
class ReportingIterator {
 public:
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  ReportingIterator(const char* place, std::size_t& consumed) : place_(place), consumed_(&consumed) {}

  reference operator*() const { return *place_; }
  ReportingIterator& operator++() {
    ++place_;
    ++*consumed_;
    return *this;
  }
  bool operator==(const ReportingIterator& other) const { return place_ == other.place_; }

 private:
  const char* place_;
  std::size_t* consumed_;
};

class NodeBuilder final : public nlohmann::json_sax<Json> {
 public:
  NodeBuilder(std::string_view text, int max_nesting) : text_(text), max_nesting_(max_nesting) {}

  bool build() {
    return Json::sax_parse(ReportingIterator(text_.data(), consumed_),
                           ReportingIterator(text_.data() + text_.size(), consumed_), this, Json::input_format_t::json,
                           /*strict=*/true, /*ignore_comments=*/true);
  }

  bool null() override { return scalar(JsonNode::Type::null, "null"); }
  bool boolean(bool value) override { return scalar(JsonNode::Type::boolean, value ? "true" : "false"); }
  bool number_integer(std::int64_t value) override {
    return scalar(JsonNode::Type::number, std::to_string(value), static_cast<double>(value));
  }
  bool number_unsigned(std::uint64_t value) override {
    return scalar(JsonNode::Type::number, std::to_string(value), static_cast<double>(value));
  }
  bool number_float(double value, const std::string& /*spelling*/) override {
    return scalar(JsonNode::Type::number, fmt::format("{}", value), value);
  }
  bool string(std::string& value) override {
    add(JsonNode::Type::string, opening_quote()).text = std::move(value);
    return true;
  }
  bool binary(Json::binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(JsonNode::Type::object); }
  bool start_array(std::size_t /*size*/) override { return open(JsonNode::Type::array); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(std::string& name) override {
    key_offset_ = opening_quote();
    key_ = name;
    return open_.back().keys.insert(name).second || refuse(key_offset_, quote(name) + " is given twice; keep one");
  }

  bool parse_error(std::size_t position, const std::string& /*token*/, const Json::exception& error) override {
    // The library's text starts with its own codes and position, and may quote any amount of the file.
    std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
    cause = cause.substr(0, cause.find("; last read")).substr(0, 120);
    const std::size_t offset = std::min(position - 1, text_.size());
    const bool closes = offset < text_.size() && (text_[offset] == ']' || text_[offset] == '}');
    if (trim(text_).empty()) cause = "unexpected end of input";
    if (closes && trim(text_.substr(0, offset)).ends_with(',')) cause = "no comma may follow the last item";
    return refuse(offset, fmt::format("not valid JSON: {}", cause));
  }

  JsonNode root;
  std::size_t fault_offset = 0;
  std::string fault;

 private:
  struct Open {
    JsonNode* node = nullptr;
    std::set<std::string> keys;
  };

  /// Of the string that has just been read. A quote inside it follows a backslash, which the opening one cannot.
  std::size_t opening_quote() const {
    std::size_t offset = consumed_ - 2;
    while (offset > 0 && (text_[offset] != '"' || text_[offset - 1] == '\\')) --offset;
    return offset;
  }

  JsonNode& add(JsonNode::Type type, std::size_t offset) {
    if (open_.empty()) return root = {.type = type, .offset = offset};
    JsonNode& parent = *open_.back().node;
    const bool member = parent.type == JsonNode::Type::object;
    return parent.children.emplace_back(
        JsonNode{.type = type, .key = member ? key_ : "", .offset = member ? key_offset_ : offset});
  }

  bool scalar(JsonNode::Type type, std::string text, double number = 0) {
    JsonNode& node = add(type, consumed_ - 1);
    node.text = std::move(text);
    node.number = number;
    return true;
  }

  bool open(JsonNode::Type type) {
    if (std::cmp_greater_equal(open_.size(), max_nesting_))
      return refuse(consumed_ - 1, fmt::format("nested more than {} deep", max_nesting_));
    open_.push_back({&add(type, consumed_ - 1), {}});
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  bool refuse(std::size_t offset, std::string cause) {
    fault_offset = offset;
    fault = std::move(cause);
    return false;
  }

  std::string_view text_;
  int max_nesting_;
  std::size_t consumed_ = 0;
  std::vector<Open> open_;
  std::string key_;
  std::size_t key_offset_ = 0;
};

Json library_value(const JsonNode& node) {
  if (node.type == JsonNode::Type::string) return node.text;
  if (node.type != JsonNode::Type::array && node.type != JsonNode::Type::object) return Json::parse(node.text);
  Json value = node.type == JsonNode::Type::array ? Json::array() : Json::object();
  for (const JsonNode& child : node.children) {
    if (value.is_array()) {
      value.push_back(library_value(child));
    } else {
      value[child.key] = library_value(child);
    }
  }
  return value;
}

}  // namespace

Result<JsonDocument> JsonDocument::parse(std::string_view name, std::string_view text, std::size_t max_bytes,
                                         int max_nesting) {
  JsonDocument document;
  document.name_ = one_line(name);
  if (text.size() > max_bytes)
    return Error{fmt::format("{}: larger than the limit of {} KiB", document.name_, max_bytes >> 10)};
  document.text_ = normalise_text(text);
  NodeBuilder builder(document.text_, max_nesting);
  if (!builder.build()) return Error{fmt::format("{}: {}", document.address(builder.fault_offset), builder.fault)};
  document.root_ = std::move(builder.root);
  return document;
}

TextPlace JsonDocument::place(std::size_t offset) const {
  TextPlace place;
  for (const char byte : std::string_view(text_).substr(0, offset)) {
    if (byte == '\n') {
      place = {place.line + 1, 1};
    } else if ((static_cast<unsigned char>(byte) & 0xC0) != 0x80) {
      ++place.column;
    }
  }
  return place;
}

std::string JsonDocument::address(std::size_t offset) const {
  const auto [line, column] = place(offset);
  return fmt::format("{}:{}:{}", name_, line, column);
}

Error JsonDocument::fault(const JsonNode& node, std::string_view cause) const {
  return {fmt::format("{}: {}", address(node.offset), cause)};
}

Status JsonDocument::read_component(const JsonNode& fields, const Descriptor& descriptor, std::byte* component) const {
  const auto read = [&](const JsonNode& node, const Json& value) {
    const Status status = read_json(value, descriptor, component);
    return status ? Status{} : fault(node, status.error().message);
  };
  if (fields.type != JsonNode::Type::object) return read(fields, library_value(fields));
  for (const JsonNode& field : fields.children) {
    Json alone = Json::object();
    alone[field.key] = library_value(field);
    if (Status status = read(field, alone); !status) return status;
  }
  return {};
}

}  // namespace tickhall::detail
