#include "vm/interp/invoke.h"

#include "vm/classes/link.h"
#include "vm/classes/select.h"
#include "vm/heap/allocate.h"
#include "vm/interp/routine.h"
#include "vm/interp/throw.h"

static HANDLER_ABI void stop_interpreting(HANDLER_PARAMETERS) { thread->budget = (int32_t)budget; }

/* The frame that C code calls from has no method. Its one call leaves the result in its first operand. */
static Routine entry_routine;
static const struct {
    CallInsn call;
    Insn after;
} entry_code = {{.dst = sizeof(Frame)}, {.handler = stop_interpreting}};

bool check_native_stack(Thread *thread) {
    if (LIKELY((char *)__builtin_frame_address(0) > thread->native_stack_limit)) return true;
    throw_stack_overflow(thread);
    return false;
}

static Frame *next_free_frame(const Thread *thread) {
    const Frame *frame = thread->frame;
    return frame ? (Frame *)(frame_operands(frame) + frame->routine->stack_slots + SPARE_SLOTS)
                 : (Frame *)thread->stack_base;
}

Slot invoke(Thread *thread, Method *method, const Slot *arguments) {
    Routine *routine = routine_of(method);
    Frame *entry = next_free_frame(thread);
    Slot *locals = frame_operands(entry);
    Frame *frame = (Frame *)((char *)locals + routine->locals_size);
    if (UNLIKELY((char *)frame > thread->stack_limit)) throw_stack_overflow(thread);
    if (thread->exception || !check_native_stack(thread)) return (Slot){0};

    *entry = (Frame){thread->pc, thread->frame, &entry_routine, 0};
    for (uint32_t i = 0; i < method->info->argument_slots; i++) locals[i] = arguments[i];
    *frame = (Frame){(const Insn *)&entry_code, entry, routine, 0};
    routine->code->handler(routine->code, frame, thread, thread->budget, locals->bits, 0, 0, 0, 0, 0);
    thread->pc = entry->call;
    thread->frame = entry->caller;
    return thread->exception ? (Slot){0} : *locals;
}

Slot invoke_list(Thread *thread, Method *method, Handle receiver, va_list arguments) {
    /* The launcher calls main through here. */
    if (UNLIKELY(vm.options.gc_stride) && strcmp(method->info->name, "main") == 0)
        heap_start_stress(vm.options.gc_stride);
    Slot slots[MAX_ARGUMENT_SLOTS], *next = slots;
    if (!method_is(method, ACC_STATIC)) next++->ref = deref(receiver);
    for (const char *type = method->info->descriptor + 1; *type != ')'; type = descriptor_skip(type)) {
        switch (*type) {
        case 'L':
        case '[': *next = (Slot){.ref = deref(va_arg(arguments, Handle))}; break;
        case 'J': *next = (Slot){.j = va_arg(arguments, jlong)}; break;
        case 'D': *next = (Slot){.d = va_arg(arguments, double)}; break;
        case 'F': *next = (Slot){.f = (float)va_arg(arguments, double)}; break;
        default: *next = (Slot){.j = va_arg(arguments, jint)}; break;
        }
        if (*type == 'Z') next->j = (uint8_t)next->j != 0;
        next += type_slots(*type);
    }
    return invoke(thread, method, slots);
}

static Method *known_method(const Class *klass, const char *name, const char *descriptor) {
    Method *method = declared_method(klass, name, descriptor);
    if (!method) fatal("the class library's %s has no method %s%s", klass->name, name, descriptor);
    return method;
}

/* Passes on the variable arguments of a function whose last named parameter is `descriptor`. */
#define INVOKE_WITH_REST(method, receiver)                                                                             \
    ({                                                                                                                 \
        va_list rest;                                                                                                  \
        va_start(rest, descriptor);                                                                                    \
        Slot result = invoke_list(thread, method, receiver, rest);                                                     \
        va_end(rest);                                                                                                  \
        result;                                                                                                        \
    })

Slot call_static(Thread *thread, Class *klass, const char *name, const char *descriptor, ...) {
    if (!klass || !initialize_class(thread, klass)) return (Slot){0};
    return INVOKE_WITH_REST(known_method(klass, name, descriptor), NULL);
}

Slot call_virtual(Thread *thread, Handle receiver, const Class *declaring, const char *name, const char *descriptor,
                  ...) {
    Method *method = select_method(thread, deref(receiver)->klass, known_method(declaring, name, descriptor), NULL);
    if (!method) return (Slot){0};
    return INVOKE_WITH_REST(method, receiver);
}

Slot call_special(Thread *thread, Handle receiver, const Class *declaring, const char *name, const char *descriptor,
                  ...) {
    return INVOKE_WITH_REST(known_method(declaring, name, descriptor), receiver);
}

Object *construct(Thread *thread, Class *klass, const char *descriptor, ...) {
    HANDLE_SCOPE(thread);
    Handle object = klass ? hold(thread, instantiate(thread, klass)) : NULL;
    if (!object) return NULL;
    INVOKE_WITH_REST(known_method(klass, "<init>", descriptor), object);
    return thread->exception ? NULL : deref(object);
}
