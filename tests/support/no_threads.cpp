// Linked into the tests that ThreadSanitizer is spared, so that none of them can come to need it unnoticed.
#include <pthread.h>

#include <tickhall/error.hpp>

int pthread_create(pthread_t* /*thread*/, const pthread_attr_t* /*attributes*/, void* (* /*start*/)(void*),
                   void* /*argument*/) noexcept {
  tickhall::detail::fail_invariant("a test program marked ONE_THREAD starts no thread");
}
