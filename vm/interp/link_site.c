#include "vm/interp/link_site.h"

#include "vm/classes/arrays.h"
#include "vm/classes/link.h"
#include "vm/classes/names.h"
#include "vm/classes/pool.h"
#include "vm/classes/resolve.h"
#include "vm/heap/allocate.h"
#include "vm/interp/link_call.h"
#include "vm/interp/sequences.h"
#include "vm/interp/throw.h"

/* From this version on, only an initialiser may write a final field. */
enum { STRICT_FINALS_VERSION = 53 };

Step settle_site(Frame *frame, const Insn *insn, Step step, const Class *klass) {
    if (!klass || klass->state == CLASS_INITIALIZED) change_step(frame->routine, insn, step);
    return step;
}

static Step settle(Frame *frame, const Insn *insn, const Class *klass) {
    return settle_site(frame, insn, position_of(frame, insn)->linked_step, klass);
}

static bool check_final_write(Thread *thread, const Method *writer, const Class *referenced, const Field *field) {
    bool is_static = field_is(field, ACC_STATIC);
    const char *initializer = is_static ? "<clinit>" : "<init>", *sort = is_static ? "static" : "non-static";
    const Class *klass = writer->owner;
    bool own = field->owner == klass;
    if (own && (klass->file->major_version < STRICT_FINALS_VERSION || strcmp(writer->info->name, initializer) == 0))
        return true;
    SCRATCH_ARENA(scratch);
    const char *culprit =
        own ? arena_format(&scratch, "method (%s) than the initializer method %s ", writer->info->name, initializer)
            : arena_format(&scratch, "class (%s) than the field's declaring class", class_name(&scratch, klass));
    throw_new(thread, "java/lang/IllegalAccessError", "Update to %s final field %s.%s attempted from a different %s",
              sort, class_name(&scratch, referenced), field->info->name, culprit);
    return false;
}

static Step link_field(Thread *thread, Frame *frame, Insn *insn, const Instruction *bytecode) {
    const Method *method = frame->routine->method;
    Opcode opcode = bytecode->opcode;
    bool is_static = opcode == OP_getstatic || opcode == OP_putstatic,
         writes = opcode == OP_putstatic || opcode == OP_putfield;
    const Field *field = pool_field(thread, method->owner, bytecode->index);
    if (!field) return NO_STEP;
    const Class *referenced = pool_class(thread, method->owner, method->owner->file->constants[bytecode->index].first);
    if (!check_field_kind(thread, referenced, field, is_static)) return NO_STEP;
    if (writes && field_is(field, ACC_FINAL) && !check_final_write(thread, method, referenced, field)) return NO_STEP;
    if (!is_static) {
        insn->c = (int32_t)field->offset;
        return settle(frame, insn, NULL);
    }
    if (!initialize_class(thread, field->owner)) return NO_STEP;
    insn->pointer = (void *)&field->owner->mirror;
    *(writes ? &insn->dst : &insn->a) = (int32_t)field->offset;
    return settle(frame, insn, field->owner);
}

static Step link_constant(Thread *thread, Frame *frame, Insn *insn, uint16_t index) {
    Class *klass = frame->routine->method->owner;
    if (position_of(frame, insn)->linked_step == STEP_load_object) {
        Object **slot = pool_object(thread, klass, index);
        if (slot) insn->pointer = (void *)slot;
        return slot ? settle(frame, insn, NULL) : NO_STEP;
    }
    bool stands;
    Object **box = pool_box(thread, klass, index, &stands);
    if (!box) return NO_STEP;
    Slot value = {0};
    if (unbox_value(*box, &value)) insn->bits = value.bits;
    return stands ? settle(frame, insn, NULL) : STEP_constant;
}

static Step link_class_user(Thread *thread, Frame *frame, Insn *insn, const Instruction *bytecode) {
    Opcode opcode = bytecode->opcode;
    /* Null passes without the class being resolved. Both a null result and a false one are zero. */
    if ((opcode == OP_checkcast || opcode == OP_instanceof) && !slot_at(frame, insn->a)->ref) {
        unsigned form = step_table[position_of(frame, insn)->linked_step].form;
        return settle_site(frame, insn, find_step(FAMILY_pass_null, 0, form), NULL);
    }
    Class *klass = pool_class(thread, frame->routine->method->owner, bytecode->index);
    if (klass && opcode == OP_anewarray) klass = array_class_of(thread, klass);
    if (!klass || (opcode == OP_new && !prepare_to_instantiate(thread, klass))) return NO_STEP;
    insn->pointer = klass;
    if (opcode == OP_new) insn->a = (int32_t)klass->instance_size;
    return settle(frame, insn, opcode == OP_new ? klass : NULL);
}

Step link_site(Thread *thread, Frame *frame, Insn *insn) {
    Instruction bytecode =
        known_instruction(frame->routine->method->info->code->code, position_of(frame, insn)->offset);
    switch (bytecode.general) {
    case OP_ldc:
    case OP_ldc2_w: return link_constant(thread, frame, insn, bytecode.index);
    case OP_getstatic ... OP_putfield: return link_field(thread, frame, insn, &bytecode);
    case OP_invokevirtual ... OP_invokedynamic: return link_call(thread, frame, (CallInsn *)insn, &bytecode);
    default: return link_class_user(thread, frame, insn, &bytecode);
    }
}
