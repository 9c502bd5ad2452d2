#include "vm/flow/engine.h"

#include "vm/classfile/descriptor.h"
#include "vm/flow/failure.h"

enum { MOST_MEMORY = 256 << 20 };

static uint32_t smaller(size_t a, size_t b) { return (uint32_t)(a < b ? a : b); }
static uint32_t larger(size_t a, size_t b) { return (uint32_t)(a > b ? a : b); }

/* A target inside an instruction is marked too, and refused when its branch is checked. */
static void mark_targets(Flow *flow, const Instruction *instruction) {
    for (uint32_t i = 0, count = branch_count(instruction); i < count; i++) {
        int64_t target = branch_target(instruction, i);
        if (target >= 0 && target < (int64_t)flow->code->code.length) flow->marks[target] |= MARK_TARGET;
    }
    if (instruction->general == OP_jsr || instruction->general == OP_ret)
        flow->marks[instruction->offset] |= MARK_SUBROUTINE;
    if (instruction->general == OP_jsr) {
        flow->marks[instruction->offset + instruction->length] |= MARK_TARGET;
        flow->jsr_count++;
    }
}

/* HotSpot uses the opcodes that follow jsr_w itself. Its type checker steps over them here, and refuses them only when
 * it gets to them, so the tables that it reads in between may fail first. Two of them are switches, and left out. */
static bool skip_reserved_opcode(const Flow *flow, uint32_t offset, Instruction *instruction) {
    static const char lengths[] = "1333333333333333331444243300231333121";
    size_t index = (size_t)flow->code->code.data[offset] - OPCODE_COUNT;
    uint32_t length = flow->mode == FLOW_CHECKING && index < sizeof lengths - 1 ? (uint32_t)(lengths[index] - '0') : 0;
    *instruction = (Instruction){.offset = offset, .length = length};
    return length > 0 && offset + length <= flow->code->code.length;
}

static bool scan_instructions(Flow *flow) {
    Bytes code = flow->code->code;
    uint8_t *marks = flow->marks;
    uint32_t needed_locals = flow->method->argument_slots;
    bool has_blocks = flow->mode != FLOW_CHECKING;
    Instruction last = {0};
    for (uint32_t offset = 0; offset < code.length; offset += last.length) {
        if (!decode_instruction(code, offset, &last) && !skip_reserved_opcode(flow, offset, &last))
            return flow_fail_encoding(flow, offset);
        marks[offset] |= MARK_INSTRUCTION;
        needed_locals = larger(needed_locals, instruction_locals(&last));
        if (has_blocks && opcode_table[last.general].control != CONTROL_NEXT) mark_targets(flow, &last);
    }
    flow->needed_locals = needed_locals;
    marks[last.offset] |= MARK_LAST;
    /* HotSpot's type checker takes a lookupswitch without pairs for one that is cut off, if the code ends with it. */
    return has_blocks || last.opcode != OP_lookupswitch || last.case_count > 0 ||
           flow_fail_at(flow, last.offset, VERIFY_empty_switch_at_end, "has no pairs, and ends the code");
}

void flow_enter(Flow *flow) {
    uint32_t local = 0;
    if (!(flow->method->access & ACC_STATIC)) {
        flow->this_uninitialized =
            flow->types->hierarchy && flow->file->super_name && strcmp(flow->method->name, "<init>") == 0;
        flow_set_local(flow, local++, flow->this_uninitialized ? ITEM_UninitializedThis : flow->types->current);
    }
    for (const char *cursor = flow->method->descriptor + 1; *cursor != ')';) {
        VType type = vtype_parse(flow->types, &cursor);
        flow_store(flow, local, type);
        local += 1 + vtype_is_wide(type);
    }
    const char *result = descriptor_result(flow->method->descriptor);
    flow->result = *result == 'V' ? ITEM_Top : vtype_of_descriptor(flow->types, result);
    flow->changed = ALL_SLOTS;
}

/* Rows are as large as the code can use, so that a generous limit costs nothing. No byte of the code or of its stack
 * map adds more than two slots. */
static void make_rows(Flow *flow) {
    const Code *code = flow->code;
    size_t declared = flow->mode == FLOW_CHECKING ? 2 * code->stack_map.length : 0;
    uint32_t locals = larger(flow->needed_locals, smaller(code->max_locals, flow->method->argument_slots + declared));
    flow->stack_limit = flow->mode == FLOW_LENIENT ? UINT16_MAX : code->max_stack;
    flow->stack_capacity = smaller(flow->stack_limit, 2 * code->code.length + declared);
    flow->locals = row_new(flow->arena, locals, locals);
    flow->stack = row_new(flow->arena, 0, flow->stack_capacity);
    if (flow->jsr_count) flow->touched = row_new(flow->arena, locals, locals);
}

bool flow_start(Flow *flow, Arena *arena, TypeTable *types, const ClassFile *file, const MethodInfo *method,
                FlowMode mode, ClassError *error) {
    *flow = (Flow){
        .arena = arena,
        .types = types,
        .file = file,
        .method = method,
        .code = method->code,
        .mode = mode,
        .error = error,
        .marks = arena_alloc(arena, method->code->code.length + 1),
    };
    if (!scan_instructions(flow)) return false;
    make_rows(flow);
    flow->has_shortcuts =
        flow->stack_capacity > 0 && !flow->jsr_count &&
        (mode == FLOW_LENIENT || (mode == FLOW_CHECKING && flow->needed_locals <= flow->code->max_locals));
    for (const ExceptionHandler *row = flow->code->handlers; row < flow->code->handlers + flow->code->handler_count;
         row++) {
        flow->marks[row->start] |= MARK_RANGE_START;
        flow->marks[row->handler] |= MARK_TARGET;
    }
    return true;
}

bool flow_spend(Flow *flow, uint32_t steps) {
    flow->work += steps;
    uint64_t allowed = flow->types->work_allowed;
    return (flow->work <= allowed && flow->arena->size <= MOST_MEMORY) || allowed == UINT64_MAX ||
           flow_fail(flow, VERIFY_too_complex, "the code is too complex to analyse");
}

SavedFrame flow_save(Flow *flow) {
    return (SavedFrame){row_save(flow->arena, &flow->locals),
                        row_save(flow->arena, &flow->stack),
                        row_save(flow->arena, &flow->touched),
                        flow->subroutine,
                        flow->this_uninitialized,
                        flow->this_failed};
}

void flow_restore(Flow *flow, const SavedFrame *frame) {
    row_restore(&flow->locals, &frame->locals);
    row_restore(&flow->stack, &frame->stack);
    row_restore(&flow->touched, &frame->touched);
    flow->subroutine = frame->subroutine;
    flow->this_uninitialized = frame->this_uninitialized;
    flow->this_failed = frame->this_failed;
    flow->changed = ALL_SLOTS;
}

static bool visit_handler(Flow *flow, const ExceptionHandler *row, SlotRange locals, HandlerVisitor *visit) {
    VType exception = row->catch_type ? flow_class_at(flow, row->catch_type) : vtype_throwable(flow->types);
    RowPage *origin = NULL;
    Row stack = flow->stack;
    flow->stack = (Row){&exception, 1, &origin};
    bool passed = visit(flow, row->handler, locals);
    flow->stack = stack;
    return passed;
}

bool flow_visit_each_handler(Flow *flow, HandlerVisitor *visit) {
    uint32_t offset = flow->instruction.offset;
    SlotRange changed = flow->changed;
    bool any_changed = changed.start < changed.end;
    flow->changed = NO_SLOTS;
    for (uint32_t i = 0; i < flow->code->handler_count; i++) {
        const ExceptionHandler *row = flow_handler(flow, i);
        bool enters = row->start == offset;
        if ((enters || (any_changed && row->start < offset && offset < row->end)) &&
            !visit_handler(flow, row, enters ? ALL_SLOTS : changed, visit))
            return false;
    }
    return flow_spend(flow, flow->code->handler_count);
}
