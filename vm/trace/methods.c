#include "vm/trace/methods.h"

#include "vm/classfile/print.h"
#include "vm/flow/limits.h"
#include "vm/interp/code.h"
#include "vm/trace/records.h"

static Notes methods;

static void record_bytecode(const ClassFile *file, const Code *code) {
    record_open("code", '[');
    Instruction instruction;
    for (uint32_t offset = 0; decode_instruction(code->code, offset, &instruction); offset += instruction.length) {
        record_open(NULL, '{');
        record_number("offset", offset);
        RECORD_PRINTED("instruction", out, print_instruction(out, file, &instruction));
        record_close('}');
    }
    record_close(']');
}

void record_handler(const ClassFile *file, const ExceptionHandler *row) {
    record_number("start", row->start);
    record_number("end", row->end);
    record_number("handler", row->handler);
    record_text("catches", row->catch_type ? pool_text(file, row->catch_type) : "any");
}

static void begin_about(const char *event, const Note *note) {
    const Method *method = note->subject;
    record_begin(event);
    record_method("method", method);
    record_number("id", note->id);
    record_number("max_stack", method->info->code->max_stack);
    record_number("max_locals", method->info->code->max_locals);
}

Note *introduce_method(const Method *method) {
    Note *note = find_note(&methods, method);
    if (note) return note;
    note = add_note(&methods, method, method->owner);
    const ClassFile *file = method->owner->file;
    const Code *code = method->info->code;
    begin_about("method", note);
    if (file->source_file) record_text("source", file->source_file);
    record_bytecode(file, code);
    record_open("handlers", '[');
    for (uint32_t row = 0; row < code->handler_count; row++) {
        record_open(NULL, '{');
        record_handler(file, &code->handlers[row]);
        record_close('}');
    }
    record_close(']');
    record_end();
    return note;
}

static void record_summary(const Note *note) {
    const Method *method = note->subject;
    const Routine *routine = method->routine;
    FrameLimits limits;
    if (!routine || !flow_limits(method->owner->file, method->info, &limits, &(ClassError){0})) return;
    uint32_t arguments = method->info->argument_slots;
    begin_about("summary", note);
    record_number("needed_stack", limits.stack.needed);
    record_number("needed_locals", limits.locals.needed);
    record_number("reached_stack", routine->reached_stack);
    record_number("reached_locals", routine->reached_locals > arguments ? routine->reached_locals : arguments);
    record_number("steps", (int64_t)note->count);
    record_end();
}

void record_summaries(void) {
    VEC_FOREACH (note, methods.all)
        if (note_is_live(*note)) record_summary(*note);
}
