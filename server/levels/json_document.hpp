// A JSON file that remembers where each member stood, so that errors can point at it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <tickhall/error.hpp>

#include "schema/descriptor.hpp"

namespace tickhall::detail {

struct JsonNode {
  enum class Type : std::uint8_t { null, boolean, number, string, array, object };

  Type type = Type::null;
  std::string key;   ///< Empty for the root and an array's elements.
  std::string text;  ///< A string's value, or else a scalar as JSON.
  double number = 0;
  std::size_t offset = 0;          ///< Of its key, or else of its value, in the document's text.
  std::vector<JsonNode> children;  ///< In the file's order.
};

/// From 1, in characters, as an editor counts.
struct TextPlace {
  int line = 1;
  int column = 1;
};

class JsonDocument {
 public:
  /// Takes any byte order mark and line ends, and comments. Refuses a key that an object has twice.
  static Result<JsonDocument> parse(std::string_view name, std::string_view text, std::size_t max_bytes,
                                    int max_nesting);

  /// Safe to print.
  const std::string& name() const { return name_; }
  const std::string& text() const { return text_; }
  const JsonNode& root() const { return root_; }

  TextPlace place(std::size_t offset) const;
  /// "FILE:LINE:COLUMN".
  std::string address(std::size_t offset) const;
  Error fault(const JsonNode& node, std::string_view cause) const;

  /// Sets a component's fields from an object, or from an array of them all. An error points at the field.
  Status read_component(const JsonNode& fields, const Descriptor& descriptor, std::byte* component) const;

 private:
  std::string name_;
  std::string text_;
  JsonNode root_;
};

}  // namespace tickhall::detail
