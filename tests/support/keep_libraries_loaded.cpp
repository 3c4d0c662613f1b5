// Linked into sanitised programs that use OpenGL. Mesa keeps a few allocations in its globals; if it were unloaded,
// LeakSanitizer would report them, with no name by which to tell them from a leak of ours.
extern "C" int dlclose(void* /*library*/) { return 0; }
