#include "vm/trace/events.h"

#include "vm/classfile/print.h"
#include "vm/heap/allocate.h"
#include "vm/trace/methods.h"
#include "vm/trace/objects.h"
#include "vm/trace/records.h"
#include "vm/trace/scope.h"
#include "vm/trace/slots.h"

/* A run whose frames are huge is cut before its last step. */
enum { SPARE_BYTES = 32 << 20, BYTES_PER_STEP = 768 };

static uint64_t steps;
static bool program_started;
static _Thread_local uint32_t depth; /* the traced frames of this thread */

static void record_thread(const Thread *thread) {
    const Object *peer = thread->peer;
    char *name = peer ? string_text(get_ref(peer, vm.known.Thread_name)) : NULL;
    record_text("thread", name ? name : "");
    record_number("thread_id", peer ? FIELD_AT(int64_t, peer, field_offset(vm.known.Thread, "tid")) : 0);
    free(name);
}

static void begin_event(const char *name, const Thread *thread, Activation at, const Note *note) {
    record_begin(name);
    record_thread(thread);
    record_number("depth", depth);
    record_method("method", at.method);
    record_number("id", note->id);
    record_number("offset", activation_offset(at));
}

/* As in a stack trace, the frames that only serve method handles and lambdas are passed over. */
static void record_caller(Activation at) {
    do at = caller_of(at);
    while (at.method && (method_traits(at.method) & TRAIT_HIDDEN) && !at.frame->routine->watch);
    if (!at.method || is_excepted(at.method->owner)) return;
    record_method("caller", at.method);
    record_number("caller_offset", activation_offset(at));
}

static Instruction instruction_of(Activation at) {
    return known_instruction(at.method->info->code->code, activation_offset(at));
}

static void record_entry(Thread *thread, const Event *event) { record_caller(event->at); }

static void record_step(Thread *thread, const Event *event) {
    const ClassFile *file = event->at.method->owner->file;
    Instruction instruction = instruction_of(event->at);
    int line = code_line(file, event->at.method->info->code, instruction.offset);
    if (line >= 0) record_number("line", line);
    RECORD_PRINTED("instruction", out, print_instruction(out, file, &instruction));
    if (instruction.opcode == OP_invokedynamic) {
        uint16_t handle = file->bootstraps[pool_member(file, instruction.index).owner].method_handle;
        RECORD_PRINTED("bootstrap", out, print_constant(out, file, handle));
    }
    record_slots(event->at);
}

static void record_call(Thread *thread, const Event *event) {
    const ClassFile *file = event->at.method->owner->file;
    Instruction instruction = instruction_of(event->at);
    RECORD_PRINTED("reference", out, print_constant(out, file, instruction.index));
    record_method("resolved", event->resolved);
    if (instruction.opcode != OP_invokestatic && !method_is(event->resolved, ACC_STATIC)) {
        Object *receiver = receiver_of(event->at, event->resolved);
        RECORD_PRINTED("receiver", out, print_object(out, receiver));
        if (!receiver) return;
    }
    if (event->selected) record_method("selected", event->selected);
}

static void record_return(Thread *thread, const Event *event) {
    record_result(event->at);
    record_caller(event->at);
}

static void record_exception(const Thread *thread) {
    RECORD_PRINTED("exception", out, print_object(out, thread->exception));
    char *message = string_text(get_ref(thread->exception, vm.known.Throwable_detailMessage));
    if (message) record_text("message", message);
    free(message);
}

static void record_catch(Thread *thread, const Event *event) {
    const Method *method = event->at.method;
    record_exception(thread);
    record_number("row", event->row);
    record_handler(method->owner->file, &method->info->code->handlers[event->row]);
}

static void record_unwind(Thread *thread, const Event *event) {
    record_exception(thread);
    record_caller(event->at);
}

static const struct {
    const char *name;
    void (*record)(Thread *thread, const Event *event);
} recorders[] = {
    [EVENT_ENTRY] = {"enter", record_entry}, [EVENT_INSTRUCTION] = {"step", record_step},
    [EVENT_CALL] = {"call", record_call},    [EVENT_RETURN] = {"return", record_return},
    [EVENT_CATCH] = {"catch", record_catch}, [EVENT_UNWIND] = {"unwind", record_unwind},
};

static void count_step(Note *note) {
    uint64_t most = vm.options.trace.steps;
    if (steps == most || (steps % 16 == 0 && records_size() > SPARE_BYTES + most * BYTES_PER_STEP)) records_cut(steps);
    steps++;
    note->count++;
}

/* An included class is at work during start-up too, which is not the program's doing. */
static bool starts_tracing(const Method *method) {
    program_started = program_started || is_own_class(method->owner);
    return program_started && is_trace_root(method);
}

static void notify(Thread *thread, Event event) {
    if (event.kind == EVENT_ENTRY && (depth || starts_tracing(event.at.method))) depth++;
    if (!depth) return;
    record_collected_objects();
    Note *note = introduce_method(event.at.method);
    if (event.kind == EVENT_INSTRUCTION) count_step(note);
    begin_event(recorders[event.kind].name, thread, event.at, note);
    recorders[event.kind].record(thread, &event);
    record_end();
    if (event.kind == EVENT_RETURN || event.kind == EVENT_UNWIND) depth--;
}

static Watch watch(const Class *klass) { return is_traced_class(klass) ? WATCH_CALLS : WATCH_NOTHING; }

const Observer event_observer = {.watch = watch, .notify = notify};
