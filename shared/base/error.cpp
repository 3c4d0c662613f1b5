#include <cstdio>
#include <cstdlib>

#include <tickhall/error.hpp>

namespace tickhall::detail {

void fail_invariant(const char* what) {
  std::fprintf(stderr, "tickhall: internal error, expected that %s\n", what);
  std::abort();
}

}  // namespace tickhall::detail
