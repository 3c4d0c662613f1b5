// One walk on several threads, and what is refused meanwhile.
#include <algorithm>

#include <tickhall/detail/storage.hpp>
#include <tickhall/error.hpp>

#include "base/crew.hpp"

namespace tickhall::detail {

void Storage::spread(std::size_t parts, std::span<const TypeId> written, const std::function<void(std::size_t)>& work) {
  const Walk walk(*this);
  spread_writes_ = written;
  spread_ = true;
  try {
    Crew& crew = crew_ != nullptr ? *crew_ : Crew::alone();
    crew.share(parts, Duration::max(), [&](std::size_t part, std::size_t /*hand*/) { work(part); });
  } catch (...) {
    spread_ = false;
    throw;
  }
  spread_ = false;
}

void Storage::refuse_while_spread() {
  throw UsageError(
      "a parallel query's callback may write only the components that it is given: leave a note in one of them, and "
      "spawn, destroy, edit or emit in an each() afterwards");
}

void Storage::check_spread_read(TypeId type) const {
  if (std::ranges::find(spread_writes_, type) == spread_writes_.end()) return;
  throw UsageError("a parallel query writes " + std::string(types_[type].info->name) +
                   ", so its callback cannot read that of other entities: read a copy from before");
}

}  // namespace tickhall::detail
