#include "vm/interp/translate/translate.h"

#include "vm/classes/names.h"
#include "vm/interp/leaves/leaves.h"
#include "vm/interp/observer.h"
#include "vm/interp/translate/blocks.h"
#include "vm/interp/translate/computing.h"
#include "vm/interp/translate/control.h"
#include "vm/interp/translate/members.h"
#include "vm/interp/translate/operands.h"
#include "vm/vm.h"

static uint32_t translate_instruction(Translator *t, const Instruction *instruction);

static void translate_goto(Translator *t, const Instruction *jump) {
    Tail tail = tail_of(t, jump);
    t->copying_tail = true;
    uint32_t next = (uint32_t)jump->target;
    while (t->falls && (tail.kind == TAIL_CLOSED || (tail.kind == TAIL_STORE && next != tail.end))) {
        Instruction instruction = instruction_at(t, t->offset = next);
        t->merged |= t->lazy;
        next = translate_instruction(t, &instruction);
    }
    t->copying_tail = false;
    if (t->falls) translate_jump(t, next);
}

static uint32_t translate_comparison(Translator *t, Opcode comparison, uint32_t next) {
    Instruction branch = instruction_at(t, next);
    if (t->routine->plain || t->marks[next] || branch.opcode < OP_ifeq || branch.opcode > OP_ifle) {
        translate_arithmetic(t, comparison);
        return next;
    }
    translate_branch(t, &branch, comparison);
    return next + branch.length;
}

static void translate_literal(Translator *t, const Instruction *instruction, ValueType type) {
    int64_t bits = instruction->opcode == OP_aconst_null ? 0 : instruction->value;
    if (type == TYPE_F) bits = (Slot){.f = (float)bits}.i;
    if (type == TYPE_D) bits = (Slot){.d = (double)bits}.j;
    push_constant(t, bits, type);
}

/* Returns the offset of the next instruction to translate. */
static uint32_t translate_instruction(Translator *t, const Instruction *instruction) {
    Opcode opcode = instruction->general;
    const OpcodeInfo *info = &opcode_table[opcode];
    uint32_t next = instruction->offset + instruction->length;
    switch (opcode) {
    case OP_nop: break;
    case OP_aconst_null ... OP_sipush: translate_literal(t, instruction, value_type(info->pushes[0])); break;
    case OP_ldc ... OP_ldc2_w: translate_constant(t, instruction->index); break;
    case OP_iload ... OP_aload:
        push(t, (Operand){.slot = local_slot(t, instruction->index)}, value_type(info->pushes[0]));
        break;
    case OP_iaload ... OP_saload: translate_element_load(t, opcode); break;
    case OP_istore ... OP_astore: store_local(t, instruction->index, value_type(info->pops[0])); break;
    case OP_iastore ... OP_sastore: translate_element_store(t, opcode); break;
    case OP_pop ... OP_swap: shuffle(t, info); break;
    case OP_iadd ... OP_lxor:
    case OP_i2l ... OP_i2s: translate_arithmetic(t, opcode); break;
    case OP_iinc: increment_local(t, instruction->index, instruction->value); break;
    case OP_lcmp ... OP_dcmpg: return translate_comparison(t, opcode, next);
    case OP_ifeq ... OP_if_acmpne:
    case OP_ifnull ... OP_ifnonnull: translate_branch(t, instruction, OP_nop); break;
    case OP_goto: translate_goto(t, instruction); break;
    case OP_jsr:
        push_constant(t, next, TYPE_I);
        translate_jump(t, (uint32_t)instruction->target);
        break;
    case OP_ret: translate_subroutine_return(t, instruction->index); break;
    case OP_tableswitch ... OP_lookupswitch: translate_switch(t, instruction); break;
    case OP_ireturn ... OP_return: translate_return(t); break;
    case OP_getstatic ... OP_putfield: translate_field_access(t, instruction); break;
    case OP_invokevirtual ... OP_invokedynamic: translate_call(t, instruction); break;
    default: translate_object_use(t, instruction); break;
    }
    return next;
}

static int32_t locals_touched(const Instruction *instruction) {
    const OpcodeInfo *info = &opcode_table[instruction->general];
    if (info->format != FORMAT_LOCAL && info->format != FORMAT_INCREMENT) return 0;
    return instruction->index + (int32_t)slots_of(value_type(*info->pops ? *info->pops : *info->pushes));
}

static uint32_t translate_plainly(Translator *t, const Instruction *instruction, uint32_t computed_depth) {
    if (t->routine->watch >= WATCH_STEPS) emit(t, STEP_observe)->a = EVENT_INSTRUCTION;
    size_t check = t->insns.count;
    uint32_t depth = t->depth;
    emit(t, STEP_check_limits);
    uint32_t next = translate_instruction(t, instruction);
    t->insns.items[check] =
        (Insn){.a = (int32_t)computed_depth, .b = (int32_t)(t->depth - depth), .c = locals_touched(instruction)};
    return next;
}

static void start_block(Translator *t, uint32_t depth) {
    if (t->falls) materialize_below(t, t->depth);
    place_label(t);
    t->depth = depth;
    t->lazy = 0;
    forget_registers(t);
    t->producer = NO_INSN;
    t->falls = true;
}

static void translate_code(Translator *t, const Code *code, const Depths *depths) {
    for (uint32_t offset = 0; offset < code->code.length;) {
        const DepthPoint *point = &depths->points[offset];
        t->offset = offset;
        t->merged |= point->joined && t->lazy;
        if (point->reached && t->marks[offset]) start_block(t, point->depth);
        if (!point->reached || !t->falls) {
            offset++;
            continue;
        }
        Instruction instruction = instruction_at(t, offset);
        offset = t->routine->plain ? translate_plainly(t, &instruction, point->depth)
                                   : translate_instruction(t, &instruction);
    }
}

/* A call leaves the first argument in the accumulator for integers and references. */
static void translate_prologue(Translator *t) {
    Routine *routine = t->routine;
    int32_t first = local_slot(t, 0);
    if (!routine->plain && t->method->info->argument_slots && first == (int16_t)first)
        t->registers[ACC_BITS].cached = first;
    t->in_prologue = true;
    if (routine->leaf) emit(t, STEP_run_leaf);
    if (method_is(t->method, ACC_SYNCHRONIZED)) emit(t, STEP_lock_method);
    if (routine->watch) emit(t, STEP_observe)->a = EVENT_ENTRY;
    t->in_prologue = false;
}

static void translate_native(Translator *t) {
    PolymorphicKind kind = polymorphic_kind(t->method);
    if (kind) {
        emit(t, find_step(FAMILY_retarget, kind, 0));
        return;
    }
    translate_prologue(t);
    push_result(t, emit(t, STEP_native), 0, value_type(*descriptor_result(t->method->info->descriptor)));
    forget_registers(t);
    translate_return(t);
}

Routine *translate(Arena *arena, Method *method, bool plain) {
    SCRATCH_ARENA(scratch);
    const Code *code = method->info->code;
    Watch watch = code && vm.observer ? vm.observer->watch(method->owner) : WATCH_NOTHING;
    plain |= watch >= WATCH_STEPS;
    Routine header = {.method = method,
                      .locals_size = (code ? code->max_locals : method->info->argument_slots) * sizeof(Slot),
                      .plain = plain,
                      .watch = watch,
                      .uses_monitors = method_is(method, ACC_SYNCHRONIZED),
                      .leaf = watch ? NULL : find_leaf(method, plain)};
    Translator t = {.arena = arena,
                    .method = method,
                    .file = method->owner->file,
                    .routine = &header,
                    .falls = true,
                    .producer = NO_INSN,
                    .lazy_limit = plain ? 0 : LAZY_LIMIT};
    Depths depths;
    if (method_is(method, ACC_NATIVE)) {
        translate_native(&t);
    } else if (code && flow_depths(&scratch, t.file, method->info, &depths)) {
        header.stack_slots = depths.deepest;
        header.has_subroutines = depths.has_subroutines;
        t.marks = ARENA_NEW(&scratch, uint8_t, code->code.length + 1);
        t.labels = ARENA_NEW(&scratch, uint32_t, code->code.length);
        VEC_RESERVE(t.insns, code->code.length / 2);
        VEC_RESERVE(t.positions, code->code.length / 2);
        mark_blocks(&t, &depths);
        translate_prologue(&t);
        translate_code(&t, code, &depths);
    } else {
        t.in_prologue = true;
        emit(&t, STEP_refuse_call);
    }
    return finish_routine(&t);
}
