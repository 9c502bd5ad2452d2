#include "vm/interp/backtrace.h"

#include "vm/heap/allocate.h"
#include "vm/interp/stack.h"

/* Nothing asks for a backtrace's hash, so its header word is free to say this. */
enum { HIDES_TOP = 2 };

static bool belongs_to(Activation at, const Class *throwable, const char *name) {
    return at.method && at.method->info->name[0] == name[0] && strcmp(at.method->info->name, name) == 0 &&
           is_subtype(throwable, at.method->owner);
}

/* The frames that are making the throwable are no part of its trace. */
static Activation thrower(const Thread *thread, const Class *throwable) {
    Activation at = innermost_activation(thread);
    while (belongs_to(at, throwable, "fillInStackTrace")) at = caller_of(at);
    while (belongs_to(at, throwable, "<init>")) at = caller_of(at);
    return at;
}

static bool is_hidden(Method *method) {
    return (method->traits ? method->traits : method_traits(method)) & TRAIT_HIDDEN;
}

void fill_backtrace(Thread *thread, Handle throwable) {
    uint64_t entries[MAX_BACKTRACE_DEPTH];
    int32_t depth = 0;
    Activation at = thrower(thread, deref(throwable)->klass);
    bool hides_top = at.method && is_hidden(at.method);
    for (; at.method && depth < MAX_BACKTRACE_DEPTH; at = caller_of(at))
        if (!is_hidden(at.method)) entries[depth++] = (uint64_t)(uintptr_t)at.method << 16 | activation_offset(at);

    size_t size = array_size(vm.known.backtrace, (uint32_t)depth);
    Object *backtrace = try_allocate(vm.known.backtrace, size);
    if (!backtrace) backtrace = heap_allocate_slowly(thread, size);
    if (backtrace) {
        *backtrace = (Object){vm.known.backtrace, hides_top ? HIDES_TOP : 0, depth};
        memcpy(ELEMENTS(uint64_t, backtrace), entries, (size_t)depth * sizeof *entries);
    }
    set_ref(deref(throwable), vm.known.Throwable_backtrace, backtrace);
    FIELD_AT(int32_t, deref(throwable), vm.known.Throwable_depth) = backtrace ? depth : 0;
}

bool backtrace_hides_top(const Object *throwable) {
    const Object *backtrace = get_ref(throwable, vm.known.Throwable_backtrace);
    return backtrace && backtrace->word == HIDES_TOP;
}
