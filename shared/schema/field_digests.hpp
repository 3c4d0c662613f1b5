// A byte for each field that does not replicate, in each tick. With them, a later build can tell from a recording
// which hidden field it is the first to compute otherwise. They depend on neither the order of entities nor what other
// components and fields there are.
#pragma once

#include <tickhall/bytes.hpp>
#include <tickhall/ecs/world.hpp>

#include "schema/native.hpp"

namespace tickhall::detail {

class FieldDigests {
 public:
  /// A component that more entities have is left out for the time, and so is one with more values.
  static constexpr std::size_t most_entities = 2048;
  static constexpr std::size_t most_leaves = 256;
  static constexpr std::size_t most_subjects = 8192;

  struct Subject {
    NativeType type;
    /// Null for which entities have the component, or how many such events there are.
    const Field* field = nullptr;
    /// Such as "Hero.gold/5f0c4a1e". The end changes with the field's layout.
    std::string key;
  };

  /// The world must outlive it.
  explicit FieldDigests(const World& world);

  std::span<const Subject> subjects() const { return subjects_; }
  std::vector<std::string> keys() const;

  /// One for each subject, of the world as it is and the events since the last call. It allocates nothing.
  ByteView take();

 private:
  struct Piece {
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
    std::size_t subject = 0;
  };
  struct Digested {
    NativeType type;
    std::size_t presence = 0;
    std::vector<Piece> pieces;
    const Match* match = nullptr;
    EventCursor cursor;
  };

  void add_type(const NativeType& type);
  /// `entities` is null for events and singletons.
  void add_values(const Digested& digested, const Entity* entities, const std::byte* values, std::size_t count);

  Storage& storage_;
  std::vector<Subject> subjects_;
  std::vector<Digested> types_;
  std::vector<std::uint64_t> sums_;
  Bytes digests_;
};

}  // namespace tickhall::detail
