// Counts allocations. Linking tickhall_allocation_counter replaces the program's operator new.
#pragma once

#include <cstddef>

namespace tickhall::test {

/// How often this thread has called any form of operator new; under ThreadSanitizer, only its plain form.
std::size_t allocations_on_this_thread();

}  // namespace tickhall::test
