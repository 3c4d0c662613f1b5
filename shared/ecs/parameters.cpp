#include <tickhall/detail/parameters.hpp>

namespace tickhall::detail {

const Match& match_uses(Storage& storage, std::initializer_list<TermUse> terms) {
  // World::each comes here for each call, and must not allocate once warm.
  thread_local std::vector<TypeId> required;
  thread_local std::vector<TypeId> excluded;
  required.clear();
  excluded.clear();
  for (const TermUse& term : terms) {
    const TypeId id = storage.id(*term.type);
    if (term.need != Need::optional) (term.need == Need::required ? required : excluded).push_back(id);
  }
  return storage.match(required, excluded);
}

void Binding::declare_terms(std::initializer_list<TermUse> terms, bool may_write) const {
  for (const TermUse& term : terms) system.declare(storage, *term.type, may_write && term.writes);
}

Watch& Binding::add_watch(std::initializer_list<TermUse> terms) const {
  declare_terms(terms, false);
  Watch& watch = *system.watches.emplace_back(std::make_unique<Watch>());
  watch.match = &match_uses(storage, terms);
  return watch;
}

std::size_t Binding::add_reader(EventQueue& queue) const {
  system.readers.push_back({&queue, nullptr});
  return system.readers.size() - 1;
}

}  // namespace tickhall::detail
