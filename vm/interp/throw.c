#include "vm/interp/throw.h"

#include "vm/classes/names.h"
#include "vm/heap/allocate.h"
#include "vm/interp/backtrace.h"
#include "vm/interp/invoke.h"
#include "vm/interp/stack.h"

#include <stdio.h>

/* Making one exception may raise another, but a long chain of that never ends. */
enum { DEEPEST_THROW = 16, LONGEST_CAUSE_CHAIN = 32 };

static void dump_frame(const Method *method, uint32_t offset) {
    const Code *code = method->info->code;
    fprintf(stderr, "\tat %s.%s(%d)\n", method->owner->name, method->info->name,
            code ? code_line(method->owner->file, code, offset) : -1);
}

static void throw_formatted(Thread *thread, const char *name, const char *format, va_list arguments, bool wraps) {
    char *text = NULL;
    if (format && vasprintf(&text, format, arguments) < 0) fatal("out of memory");
    if (!vm.can_throw || thread->throw_depth > DEEPEST_THROW) {
        for (Activation at = innermost_activation(thread); at.method; at = caller_of(at))
            dump_frame(at.method, activation_offset(at));
        fatal("cannot throw %s: %s", name, text ? text : "");
    }
    HANDLE_SCOPE(thread);
    Handle cause = hold(thread, take_exception(thread));
    thread->throw_depth++;
    Handle message = hold(thread, new_string(thread, text));
    free(text);
    Class *klass = thread->exception ? NULL : system_class(thread, name);
    Object *throwable = construct(thread, klass, message ? "(Ljava/lang/String;)V" : "()V", message);
    thread->throw_depth--;
    if (!throwable) return;
    if (wraps && cause) set_ref(throwable, vm.known.Throwable_cause, deref(cause));
    thread->exception = throwable;
}

void throw_new(Thread *thread, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    throw_formatted(thread, name, format, arguments, false);
    va_end(arguments);
}

void throw_wrapped(Thread *thread, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    throw_formatted(thread, name, format, arguments, true);
    va_end(arguments);
}

void wrap_exception(Thread *thread, const char *name) {
    HANDLE_SCOPE(thread);
    Handle cause = hold(thread, take_exception(thread));
    Object *wrapper = construct(thread, system_class(thread, name), "(Ljava/lang/Throwable;)V", cause);
    if (wrapper) thread->exception = wrapper;
}

void throw_null_pointer(Thread *thread) { throw_new(thread, "java/lang/NullPointerException", NULL); }

/* With no constructor run, the error takes neither a cause nor suppressed exceptions, as on HotSpot. */
static void throw_unconstructed(Thread *thread, Class *klass, const char *message) {
    if (!vm.can_throw) fatal("%s while starting: %s", klass->name, message ? message : "the stack is too small");
    HANDLE_SCOPE(thread);
    take_exception(thread);
    Handle text = hold(thread, new_string(thread, message));
    Handle error = thread->exception ? NULL : hold(thread, new_object(thread, klass));
    if (!error) return;
    set_ref(deref(error), vm.known.Throwable_detailMessage, deref(text));
    fill_backtrace(thread, error);
    thread->exception = deref(error);
}

void throw_stack_overflow(Thread *thread) { throw_unconstructed(thread, vm.known.StackOverflowError, NULL); }

void throw_out_of_memory(Thread *thread, const char *message) {
    if (vm.heap.uses_reserve) {
        thread->exception = deref(vm.known.out_of_memory);
        return;
    }
    vm.heap.uses_reserve = true;
    throw_unconstructed(thread, vm.known.OutOfMemoryError, message);
    vm.heap.uses_reserve = false;
}

bool exception_is(const Thread *thread, const Class *klass) {
    return thread->exception && is_subtype(thread->exception->klass, klass);
}

Object *take_exception(Thread *thread) {
    Object *exception = thread->exception;
    thread->exception = NULL;
    return exception;
}

void dump_throwable(const Object *throwable) {
    SCRATCH_ARENA(scratch);
    for (int level = 0; throwable && level < LONGEST_CAUSE_CHAIN; level++) {
        const char *message = text_in(&scratch, get_ref(throwable, vm.known.Throwable_detailMessage));
        fprintf(stderr, "%s%s%s%s\n", level ? "Caused by: " : "", class_name(&scratch, throwable->klass),
                message ? ": " : "", message ? message : "");
        const Object *backtrace = get_ref(throwable, vm.known.Throwable_backtrace);
        for (int32_t i = 0; backtrace && i < backtrace->length; i++)
            dump_frame(backtrace_entry(backtrace, i).method, backtrace_entry(backtrace, i).offset);
        const Object *cause = get_ref(throwable, vm.known.Throwable_cause);
        throwable = cause == throwable ? NULL : cause;
    }
}
