// A hint that memory will soon be used.
#pragma once

namespace tickhall::detail {

enum class Use { read, write };

template <Use use = Use::read, class T>
[[gnu::always_inline]] inline void start_loading([[maybe_unused]] const T* address) {
#ifdef __GNUC__
  __builtin_prefetch(address, use == Use::write ? 1 : 0);
#endif
}

}  // namespace tickhall::detail
