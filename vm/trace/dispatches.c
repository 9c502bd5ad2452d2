#include "vm/trace/dispatches.h"

#include "vm/classfile/print.h"
#include "vm/interp/print.h"
#include "vm/interp/steps.h"
#include "vm/trace/notes.h"
#include "vm/trace/records.h"
#include "vm/trace/scope.h"

/* A routine's note has one for each instruction. */
typedef struct {
    Handler *handler;
    uint32_t steps;
    uint64_t count;
} Dispatch;

static Notes routines;
static uint64_t total;

static HANDLER_ABI void count_dispatch(HANDLER_PARAMETERS) {
    if (total++ == vm.options.trace.steps) records_cut(vm.options.trace.steps);
    Note *note = find_note(&routines, frame->routine);
    Dispatch *dispatch = (Dispatch *)note->details + (pc - frame->routine->code);
    note->count++;
    dispatch->count++;
    __attribute__((musttail)) return dispatch->handler(HANDLER_ARGUMENTS);
}

static Handler *wrap(const Routine *routine, uint32_t index, Handler *handler, uint32_t steps) {
    const Method *method = routine->method;
    if (!method || !method->info->code || !is_own_class(method->owner) || !is_trace_root(method)) return handler;
    Note *note = find_note(&routines, routine);
    if (!note) {
        note = add_note(&routines, routine, method->owner);
        note->details = xcalloc(routine->length, sizeof(Dispatch));
    }
    Dispatch *dispatch = (Dispatch *)note->details + index;
    *dispatch = (Dispatch){handler, steps, dispatch->count};
    return count_dispatch;
}

static Watch watch_nothing(const Class *klass) { return WATCH_NOTHING; }

const Observer dispatch_observer = {.watch = watch_nothing, .wrap = wrap};

static void record_insn(const Routine *routine, uint32_t index, const Dispatch *dispatch) {
    const Method *method = routine->method;
    Instruction source = known_instruction(method->info->code->code, routine->positions[index].offset);
    record_open(NULL, '{');
    record_number("index", index);
    RECORD_PRINTED("instruction", out, print_insn(out, routine, index));
    record_number("offset", source.offset);
    RECORD_PRINTED("bytecode", out, print_instruction(out, method->owner->file, &source));
    record_number("runs", dispatch->steps);
    record_number("dispatches", (int64_t)dispatch->count);
    record_close('}');
}

static void record_routine(const Note *note) {
    const Routine *routine = note->subject;
    record_begin("registers");
    record_method("method", routine->method);
    record_number("dispatches", (int64_t)note->count);
    record_open("code", '[');
    for (uint32_t i = 0; i < routine->length; i++)
        if (routine->positions[i].step != STEP_continuation) record_insn(routine, i, (Dispatch *)note->details + i);
    record_close(']');
    record_end();
}

void record_register_code(void) {
    VEC_FOREACH (note, routines.all)
        if (note_is_live(*note)) record_routine(*note);
}
