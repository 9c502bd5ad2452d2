/* What the sanitizers need to know of a program that has the VM in it. They look for this in the executable. */

#define EXPORT_AS(name) __asm__(name) __attribute__((visibility("default")))

const char *address_options(void) EXPORT_AS("__asan_default_options");
const char *undefined_options(void) EXPORT_AS("__ubsan_default_options");

/* A JVM ends with its memory in use, and turns a failed allocation into an OutOfMemoryError. Its checks of the C stack
 * need locals to lie on that stack. */
const char *address_options(void) {
    return "detect_leaks=0:allocator_may_return_null=1:detect_stack_use_after_return=0:handle_abort=1";
}

const char *undefined_options(void) { return "print_stacktrace=1"; }
