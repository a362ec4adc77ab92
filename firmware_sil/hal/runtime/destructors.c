// A board never shuts down, so static destructors are dropped. They would run as the host exits, on
// the RAM of whichever board was last.

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's name
int __wrap___cxa_atexit(void (*destructor)(void*), void* object, void* library) {
  (void)destructor, (void)object, (void)library;
  return 0;
}
