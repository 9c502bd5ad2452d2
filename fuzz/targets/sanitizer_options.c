/* A VM ends with its memory in use, turns a failed allocation into an OutOfMemoryError, and needs locals to lie on the
 * C stack. A small quarantine still spans dozens of cases, and keeps the memory in the cache. */
const char *default_options(void) __asm__("__asan_default_options") __attribute__((visibility("default")));

const char *default_options(void) {
    return "detect_leaks=0:allocator_may_return_null=1:detect_stack_use_after_return=0:quarantine_size_mb=16"
           ":malloc_context_size=0:handle_abort=1";
}
