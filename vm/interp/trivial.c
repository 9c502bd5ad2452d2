#include "vm/interp/trivial.h"

#include "vm/interp/steps.h"

const Field *field_returned_by(const Routine *routine) {
    enum { GETTER_STEPS = 2, GETTER_BYTES = 5 };
    const Method *method = routine->method;
    const Code *code = method->info->code;
    if (routine->length != GETTER_STEPS || !code || code->code.length != GETTER_BYTES) return NULL;
    if (code->code.data[0] != OP_aload_0 || code->code.data[1] != OP_getfield) return NULL;
    const Class *owner = method->owner;
    MemberRef member = pool_member(owner->file, known_instruction(code->code, 1).index);
    /* Verified code returns a value of the right kind, but an int may still have to be narrowed. */
    bool is_returned_whole = step_table[routine->positions[1].step].family == FAMILY_return_value &&
                             value_type(*member.descriptor) == value_type(*descriptor_result(method->info->descriptor));
    if (!is_returned_whole || member.owner != owner->file->this_class) return NULL;
    const Field *field = declared_field(owner, member.name, member.descriptor);
    return field && !field_is(field, ACC_STATIC) ? field : NULL;
}

bool is_empty_constructor(const Routine *routine) {
    return routine->positions[0].step == STEP_return_void && method_is_constructor(routine->method);
}
