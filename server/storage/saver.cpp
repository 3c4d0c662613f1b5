#include "storage/saver.hpp"

#include <algorithm>

#include "room/profile_desk.hpp"
#include "room/room.hpp"

namespace tickhall::detail {

Saver::Saver(Saves& saves, const SavePlace& place, std::chrono::seconds interval, const ResumedMatch& match)
    : saves_(saves),
      slot_(saves.open(place, match.save_age.value_or(std::chrono::seconds(0)), match.up_to_date)),
      room_(place.room),
      interval_(interval),
      has_save_(match.up_to_date),
      saved_tick_(match.simulation->tick()),
      saved_claims_(match.claims),
      origin_(match.origin) {}

void Saver::after_step(Room& room, const TickInput& /*input*/) {
  const Simulation& simulation = room.simulation();
  const bool due = simulation.tick() - saved_tick_ >= interval_.count() * simulation.settings().tick_rate;
  if (!due && !room.profiles().wants_snapshot()) return;
  // A slow disk makes saves rarer.
  if (!saves_.is_busy(*slot_)) save(room);
}

void Saver::save(Room& room) {
  using enum Saves::News;
  const bool played =
      room.simulation().tick() != saved_tick_ || !std::ranges::is_permutation(room.claims(), saved_claims_);
  submit(room, played ? play : has_save_ ? none : start);
}

void Saver::audit(Room& room) { saves_.wants_save(*slot_) ? save(room) : saves_.audit(slot_); }

void Saver::submit(Room& room, Saves::News news, Saves::Done done) {
  const Simulation& simulation = room.simulation();
  has_save_ = true;
  saved_tick_ = simulation.tick();
  saved_claims_ = room.claims();
  SaveFile save{describe_match(simulation, room_), saved_tick_, {}, simulation.save(), {}, origin_};
  for (const SeatClaim& claim : saved_claims_) {
    SaveFile::Claim& saved = save.claims.emplace_back();
    saved.token_hash.assign(claim.token_hash.begin(), claim.token_hash.end());
    for (const SeatId seat : claim.seats) saved.seats.push_back(static_cast<std::uint32_t>(seat));
    saved.player_id = claim.player_id;
    saved.commands_taken = claim.commands_taken;
  }
  std::vector<HeldProfile> profiles = room.profiles().snapshot();
  for (const HeldProfile& held : profiles) save.profiles.push_back(held.profile);
  Saves::Sequel commit;
  if (!profiles.empty())
    commit = [store = room.settings().profiles, held = std::move(profiles)] { store->commit(held); };
  saves_.submit(slot_, std::move(save), news, std::move(done), std::move(commit));
}

}  // namespace tickhall::detail
