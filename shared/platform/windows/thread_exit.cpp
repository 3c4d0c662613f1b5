// MinGW frees a thread's thread_local objects before it calls their destructors (GCC's bug 83562). This takes the place
// of the function that registers those, and calls them from a key that is older than the one that frees the memory.
// The main thread's objects are never destroyed.
#ifdef __MINGW32__

#include <memory>

#include <pthread.h>

namespace tickhall::detail {
namespace {

struct ThreadObject {
  void (*destroy)(void*);
  void* object;
  ThreadObject* earlier;
};

pthread_key_t newest_thread_object;

void destroy_thread_objects(void* newest) {
  // A destructor may make more.
  for (; newest != nullptr; newest = pthread_getspecific(newest_thread_object)) {
    const std::unique_ptr<ThreadObject> entry(static_cast<ThreadObject*>(newest));
    pthread_setspecific(newest_thread_object, entry->earlier);
    entry->destroy(entry->object);
  }
}

[[gnu::constructor(101)]] void make_thread_object_key() {
  pthread_key_create(&newest_thread_object, destroy_thread_objects);
}

}  // namespace

int at_thread_exit(void (*destroy)(void*), void* object, void* library) asm("__cxa_thread_atexit");

int at_thread_exit(void (*destroy)(void*), void* object, void* /*library*/) {
  auto* const earlier = static_cast<ThreadObject*>(pthread_getspecific(newest_thread_object));
  return pthread_setspecific(newest_thread_object, new ThreadObject{destroy, object, earlier});
}

}  // namespace tickhall::detail

#endif
