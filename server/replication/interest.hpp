// Who may see what, by the components of schemas/replication.fbs.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "replication/neighbourhood.hpp"

namespace tickhall::detail::codec {

/// An entity comes into sight at a Viewer's radius, and goes out of it this much further away, so it does not flicker.
inline constexpr float leaving_radius = 1.05F;

/// Whether a client's list has this slot now.
using IsListed = std::function<bool(std::uint32_t slot)>;

/// Where a client stands in the current frame.
struct Viewpoint {
  std::vector<Entity> avatars;
  std::vector<Lane> teams;
  std::vector<Sphere> spheres;        ///< One for each avatar, or the spectators' one.
  std::vector<Sphere> outer_spheres;  ///< The same with the leaving radius.
  bool limited = false;               ///< Whether it is sent only what is in the spheres.
};

/// Room for the making of a list.
struct Listing {
  std::vector<std::uint32_t> slots;
  std::vector<Wanted> wanted;
};

/// Several threads may call its const functions at once.
class Interest {
 public:
  explicit Interest(const FrameSchema& schema);

  /// The frame must last until the next call.
  void start(const FrameData& frame);

  /// Fills in all but the avatars.
  void locate(Viewpoint& viewpoint) const;

  /// Must come before `list_visible` for a limited viewpoint, with its outer spheres among these.
  void gather_near(std::span<const Sphere> spheres, Crew& crew) {
    neighbourhood_.gather(*frame_, position_, spheres, crew);
  }

  /// Must come before either list.
  void index_claims();

  /// Everything that the client may see; and only the entities of which it sees more than the shared blocks hold.
  /// Both are in order of slot, and lie in `listing`.
  std::span<const Wanted> list_visible(const Viewpoint& viewpoint, const IsListed& listed, Listing& listing) const;
  std::span<const Wanted> list_private(const Viewpoint& viewpoint, Listing& listing) const;

  /// An event goes by the entity that it names first. `subject` is the event's part of the frame's Subjects.
  bool may_hear(const Viewpoint& viewpoint, const IsListed& listed, const Record& event,
                std::span<const Subjects::Entry> subject) const;

  /// How fast an entity's priority grows while it waits.
  float weight(const Viewpoint& viewpoint, std::uint32_t slot) const;

 private:
  /// That an avatar, or a team, has a right to an entity.
  struct Claim {
    std::uint64_t holder = 0;
    std::uint32_t slot = 0;

    friend auto operator<=>(const Claim&, const Claim&) = default;
  };

  Entity owner_of(std::uint32_t slot) const;
  Entity parent_of(std::uint32_t slot) const;
  Lane team_of(std::uint32_t slot) const;
  bool owns(const Viewpoint& viewpoint, std::uint32_t slot) const;
  Access own_access(const Viewpoint& viewpoint, std::uint32_t slot) const;
  Access access(const Viewpoint& viewpoint, std::uint32_t slot) const;
  bool within(const Sphere& sphere, std::uint32_t slot) const;
  void claim_through_parents(std::uint32_t slot);
  void add_owned(const Viewpoint& viewpoint, std::vector<std::uint32_t>& slots) const;
  void list_near(const Viewpoint& viewpoint, const IsListed& listed, Listing& listing) const;
  void drop_strays(const Viewpoint& viewpoint, const IsListed& listed, std::vector<Wanted>& wanted) const;

  const FrameSchema& schema_;
  std::optional<TypeIndex> position_;
  std::optional<TypeIndex> viewer_;
  std::optional<TypeIndex> spectator_view_;
  std::optional<TypeIndex> owner_;
  std::optional<TypeIndex> team_;
  std::optional<TypeIndex> priority_;
  std::optional<TypeIndex> attached_;
  float steps_per_metre_ = 1;

  const FrameData* frame_ = nullptr;
  std::optional<Tick> claims_as_of_;
  std::vector<Claim> owner_claims_;
  std::vector<Claim> team_claims_;
  std::vector<Claim> parent_claims_;       ///< Of avatars, to what is attached to their secrets.
  std::vector<Mask> attached_rows_;        ///< By block. Empty if nothing is attached.
  std::vector<std::uint8_t> has_secrets_;  ///< By block.
  Neighbourhood neighbourhood_;
};

}  // namespace tickhall::detail::codec
