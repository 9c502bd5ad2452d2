#include "vm/interp/translate/members.h"

#include "vm/classes/arrays.h"
#include "vm/classes/loader.h"
#include "vm/interp/translate/intrinsics.h"
#include "vm/interp/translate/operands.h"

void translate_constant(Translator *t, uint16_t index) {
    uint64_t bits = t->file->constants[index].bits;
    ValueType type = TYPE_L;
    switch (pool_tag(t->file, index)) {
    case CONSTANT_Integer:
    case CONSTANT_Float: push_constant(t, (int32_t)bits, TYPE_I); return;
    case CONSTANT_Long:
    case CONSTANT_Double: push_constant(t, (int64_t)bits, TYPE_J); return;
    case CONSTANT_Dynamic: type = value_type(pool_member(t->file, index).descriptor[0]); break;
    default: break;
    }
    Insn *insn = emit(t, type == TYPE_L ? STEP_load_object : STEP_constant);
    link_later(t, insn);
    push_result(t, insn, t->depth, slots_of(type) == 2 ? TYPE_J : TYPE_I);
}

/* The JDK's own classes never change a static final number, such as whether assertions are on. */
static bool fold_static(Translator *t, MemberRef member, ValueType type) {
    if (t->routine->plain || type == TYPE_L || !t->method->owner->trusted || t->method->owner->loader->reflective)
        return false;
    const Class *klass = find_loaded_class(t->method->owner->loader, pool_text(t->file, member.owner));
    if (!klass || !klass->trusted || klass->state != CLASS_INITIALIZED) return false;
    const Field *field = declared_field(klass, member.name, member.descriptor);
    if (!field || !field_is(field, ACC_STATIC) || !field_is(field, ACC_FINAL)) return false;
    push_constant(t, load_value(field_address(field, NULL), member.descriptor[0]).j, type);
    return true;
}

void translate_field_access(Translator *t, const Instruction *instruction) {
    MemberRef member = pool_member(t->file, instruction->index);
    ValueType type = value_type(member.descriptor[0]);
    Opcode opcode = instruction->opcode;
    if (opcode == OP_getstatic && fold_static(t, member, type)) return;
    Input inputs[2];
    unsigned count = 0;
    bool writes = opcode == OP_putfield || opcode == OP_putstatic;
    uint32_t base = writes ? top_value(t, type) : t->depth;
    if (opcode == OP_getfield || opcode == OP_putfield) inputs[count++] = (Input){--base, TYPE_L};
    if (writes) inputs[count++] = (Input){top_value(t, type), type};
    static const Family families[] = {FAMILY_get_static, FAMILY_put_static, FAMILY_get_field, FAMILY_put_field};
    Insn *insn =
        emit_with_inputs(t, families[opcode - OP_getstatic], writes ? stored_as(type) : loaded_as(type), inputs, count);
    link_later(t, insn);
    if (writes)
        pop_to(t, base);
    else
        push_result(t, insn, base, type);
}

/* Object's constructor does nothing unless the instance has a finalizer. */
static bool is_idle_call(const Translator *t, const Instruction *instruction, MemberRef member) {
    return instruction->opcode == OP_invokespecial && !t->routine->plain && strcmp(member.name, "<init>") == 0 &&
           !t->method->owner->constructs_finalizable && strcmp(member.descriptor, "()V") == 0 &&
           pool_tag(t->file, instruction->index) == CONSTANT_Methodref &&
           strcmp(pool_text(t->file, member.owner), "java/lang/Object") == 0;
}

static Operand as_slot_plus_number(Operand operand) {
    if (operand.kind == OPERAND_SLOT) return (Operand){.slot = operand.slot, .bits = operand.addend};
    return (Operand){.slot = offsetof(Frame, zero), .bits = operand.bits};
}

/* Puts in their homes the arguments that the call cannot copy, and returns how many it has to. */
static unsigned prepare_arguments(Translator *t, uint32_t base) {
    unsigned copies = 0;
    for (uint32_t i = base; i < t->depth && i < LAZY_LIMIT; i++) {
        if (!is_lazy(t, i) || operand_at(t, i).kind == OPERAND_FILLER) continue;
        Operand copy = as_slot_plus_number(operand_at(t, i));
        if (i - base < MAX_COPIES && copy.slot == (int16_t)copy.slot && copy.bits == (int16_t)copy.bits)
            copies = i - base + 1;
        else
            materialize(t, i);
    }
    return copies;
}

void translate_call(Translator *t, const Instruction *instruction) {
    MemberRef member = pool_member(t->file, instruction->index);
    bool has_receiver = instruction->opcode != OP_invokestatic && instruction->opcode != OP_invokedynamic;
    uint32_t base = t->depth - (uint32_t)descriptor_argument_slots(member.descriptor) - has_receiver;
    if (instruction->opcode == OP_invokestatic && translate_intrinsic(t, instruction->index)) return;
    if (is_idle_call(t, instruction, member)) {
        pop_to(t, base);
        return;
    }
    unsigned copies = prepare_arguments(t, base);
    emit(t, find_step(FAMILY_call, CALL_STATIC, copies));
    Insn *insn = emit_continuation(t);
    link_later(t, insn);
    CallInsn *site = (CallInsn *)insn;
    site->dst = site->window = home_of(base);
    for (unsigned i = 0; i < copies; i++) {
        Operand copy = as_slot_plus_number(operand_at(t, base + i));
        site->copies[i].from = (int16_t)copy.slot;
        site->copies[i].addend = (int16_t)copy.bits;
    }
    pop_to(t, base);
    forget_registers(t);
    char result = *descriptor_result(member.descriptor);
    if (result != 'V') push_result(t, insn, base, value_type(result));
}

/* For a slow path, which takes its inputs from their slots. */
static Insn *emit_slow(Translator *t, Step step, uint32_t inputs) {
    uint32_t base = t->depth - inputs;
    for (uint32_t i = base; i < t->depth; i++)
        if (inputs > 1 || operand_at(t, i).kind != OPERAND_SLOT || operand_at(t, i).addend) materialize(t, i);
    Insn *insn = emit(t, step);
    insn->a = operand_at(t, base).slot;
    pop_to(t, base);
    return insn;
}

static Insn *emit_unary(Translator *t, Family family, unsigned variant, ValueType type, ValueType result) {
    Input input = {t->depth - 1, type};
    Insn *insn = emit_with_inputs(t, family, variant, &input, 1);
    push_result(t, insn, input.index, result);
    return insn;
}

static void emit_allocation(Translator *t, Insn *insn) {
    link_later(t, insn);
    push_result(t, insn, t->depth, TYPE_L);
}

void translate_object_use(Translator *t, const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    switch (opcode) {
    case OP_new: emit_allocation(t, emit(t, STEP_new_instance)); break;
    case OP_multianewarray: emit_allocation(t, emit_slow(t, STEP_multi_array, (uint32_t)instruction->value)); break;
    case OP_newarray:
        emit_unary(t, FAMILY_new_vector, 0, TYPE_I, TYPE_L)->pointer =
            primitive_class(array_type_letter(instruction->value))->array_class;
        break;
    case OP_anewarray: link_later(t, emit_unary(t, FAMILY_new_vector, 0, TYPE_I, TYPE_L)); break;
    case OP_arraylength: emit_unary(t, FAMILY_array_length, 0, TYPE_L, TYPE_I); break;
    case OP_checkcast:
    case OP_instanceof: link_later(t, emit_unary(t, FAMILY_test_type, opcode, TYPE_L, TYPE_L)); break;
    case OP_monitorenter: emit_slow(t, STEP_lock, 1); break;
    case OP_monitorexit: emit_slow(t, STEP_unlock, 1); break;
    default:
        emit_slow(t, STEP_throw_object, 1);
        t->falls = false;
        break;
    }
}
