#include "base/wide.hpp"

namespace tickhall::detail {

bool use_wide_instructions = [] {
#if defined(__x86_64__) && defined(__GNUC__)
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#else
  return false;
#endif
}();

}  // namespace tickhall::detail
