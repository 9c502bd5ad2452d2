/* Cases with one limit at its boundary: of an ordinary method, or of one whose need is decided at a hard place. */
#include "fuzz/gen/objects.h"
#include "fuzz/gen/scenes.h"
#include "fuzz/limit_variants.h"

/* A place writes a method, and one that calls it if the driver will not. Where the code needs more than the writer
 * works out, the limit starts with the difference. */
typedef MemberModel *Place(Program *program);

static MemberModel *last_method(Program *program) { return VEC_LAST(program->host->klass->methods); }

static Builder add_subject(Program *program, const char *descriptor) {
    return add_driven_method(program, program->host->klass, descriptor);
}

static MemberModel *finish(Program *program, Builder *code) {
    emit(code, OP_return);
    return last_method(program);
}

static uint16_t pick_last_slot(Program *program) {
    static const uint16_t wide_slots[] = {253, 254, 255, 256, 1000};
    if (!allows(program, FEATURE_WIDE) || CHANCE(program, 65)) return (uint16_t)BETWEEN(program, 0, 5);
    return CHANCE(program, 97) ? PICK(program, wide_slots) : UINT16_MAX - 2;
}

static void emit_constant(Program *program, Builder *code, const Type *type) {
    emit_ldc(code, pick_constant(program, type));
}

static MemberModel *value_in_last_slot(Program *program) {
    const Type *type = pick_number_type(program);
    Builder code = add_subject(program, arena_format(program->arena, "()%s", type->descriptor));
    uint16_t slot = pick_last_slot(program);
    emit_constant(program, &code, type);
    emit_store(&code, type->letter, slot);
    if (type == &int_type && CHANCE(program, 50)) emit_iinc(&code, slot, 1);
    if (CHANCE(program, 60))
        emit_load(&code, type->letter, slot);
    else
        emit_constant(program, &code, type);
    emit_return(&code, type->letter);
    return last_method(program);
}

/* Up to the 255 slots that a call may pass. The method returns its last argument, or uses none. */
static MemberModel *add_callee(Program *program, bool is_static, Builder *caller) {
    enum { MOST_SLOTS = 255 };
    char descriptor[MOST_SLOTS + sizeof "()I"] = "(", *end = descriptor + 1;
    int slots = !is_static, wanted = CHANCE(program, 30) ? MOST_SLOTS : BETWEEN(program, 1, 4);
    if (!is_static) emit_plain_new(caller, program->host->name);
    const Type *type = &int_type;
    while (slots < wanted) {
        type = slots + 1 < wanted ? pick_number_type(program) : &int_type;
        emit_bits(caller, *end++ = type->letter, slots + 2 < wanted ? 0 : (uint64_t)slots);
        slots += type_slots(type->letter);
    }
    memcpy(end, (char[]){')', type->letter}, 2);
    const char *kept = arena_string(program->arena, descriptor, strlen(descriptor));
    Builder code = add_plain_method(program, program->host->klass, is_static ? ACC_STATIC : 0, "callee", kept);
    if (end > descriptor + 1 && CHANCE(program, 50))
        emit_load(&code, type->letter, (uint16_t)(slots - type_slots(type->letter)));
    else
        emit_constant(program, &code, type);
    emit_return(&code, type->letter);
    emit_member(caller, is_static ? OP_invokestatic : OP_invokevirtual, program->host->name, "callee", kept);
    emit_conversion(caller, type->letter, 'I');
    emit(caller, OP_ireturn);
    return last_method(program);
}

static MemberModel *arguments_in_locals(Program *program) {
    bool is_static = !allows(program, FEATURE_OBJECTS) || CHANCE(program, 50);
    if (!is_static) add_plain_constructor(program, program->host->klass);
    Builder caller = add_subject(program, "()I");
    return add_callee(program, is_static, &caller);
}

static MemberModel *arguments_on_stack(Program *program) {
    Builder caller = add_subject(program, "()I");
    MemberModel *method = last_method(program);
    add_callee(program, true, &caller);
    return method;
}

/* Only the return address needs the last local, or any stack. */
static MemberModel *return_address(Program *program) {
    Builder code = add_subject(program, "()V");
    Label entry = new_label(&code);
    uint16_t slot = pick_last_slot(program);
    emit_jump(&code, allows(program, FEATURE_WIDE) && CHANCE(program, 30) ? OP_jsr_w : OP_jsr, entry);
    emit(&code, OP_return);
    bind_label(&code, entry);
    emit_store(&code, 'L', slot);
    emit_local(&code, OP_ret, slot);
    return last_method(program);
}

/* Returns at once. What follows is dead, and has the frame that type checking asks for. */
static Builder start_dead_code(Program *program) {
    Builder code = add_subject(program, "()V");
    emit(&code, OP_return);
    Label dead = label_here(&code);
    code.code->stack_map = STACK_MAP_DECLARED;
    if (program->version >= 50) LIST_PUSH(code.arena, code.code->frames, (MapFrame){.at = dead});
    return code;
}

static MemberModel *dead_code(Program *program) {
    const Type *type = pick_number_type(program);
    Builder code = start_dead_code(program);
    emit_constant(program, &code, type);
    emit_store(&code, type->letter, pick_last_slot(program));
    code.code->max_stack.value = type_slots(type->letter);
    return finish(program, &code);
}

/* Only the table mentions the last slot. */
static MemberModel *debug_table(Program *program) {
    Builder code = add_subject(program, "()V");
    Label start = label_here(&code);
    emit(&code, OP_return);
    VariableModel row = {
        .start = start, .end = label_here(&code), .name = "v", .type = pick_number_type(program)->descriptor};
    row.local = pick_last_slot(program);
    row.generic = CHANCE(program, 20);
    LIST_PUSH(code.arena, code.code->variables, row);
    return last_method(program);
}

/* Only a stack map frame mentions it. */
static MemberModel *unused_in_frame(Program *program) {
    Builder code = add_subject(program, "()V");
    MapFrame frame = {.at = new_label(&code)};
    emit_jump(&code, OP_goto, frame.at);
    bind_label(&code, frame.at);
    code.code->max_locals.value = BETWEEN(program, 1, 5);
    for (int i = 0; i < code.code->max_locals.value; i++)
        LIST_PUSH(code.arena, frame.locals, (MapType){.tag = ITEM_Top});
    code.code->stack_map = STACK_MAP_DECLARED;
    LIST_PUSH(code.arena, code.code->frames, frame);
    return finish(program, &code);
}

/* Only the exception needs a stack. */
static MemberModel *handler_entry(Program *program) {
    Builder code = add_subject(program, "()V");
    Label start = label_here(&code);
    emit(&code, OP_return);
    Label handler = label_here(&code);
    add_handler(&code, start, handler, handler, CHANCE(program, 50) ? NULL : "java/lang/Error");
    if (CHANCE(program, 50)) emit(&code, OP_pop);
    return finish(program, &code);
}

/* The stack is deepest after its last instruction, which is any that needs no operand and makes it grow. */
static MemberModel *growing_instruction(Program *program) {
    Builder code = add_subject(program, "()V");
    Opcode opcode;
    const OpcodeInfo *info;
    int growth;
    do {
        opcode = (Opcode)(CHANCE(program, 50) ? BETWEEN(program, OP_dup, OP_dup2_x2)
                                              : BETWEEN(program, OP_aconst_null, OP_f2d));
        info = &opcode_table[opcode];
        growth = 0;
        for (const char *type = info->pushes; *type; type++) growth += type_slots(*type);
        for (const char *type = info->pops; *type; type++) growth -= type_slots(*type);
    } while (growth <= 0 || (opcode > OP_dconst_1 && opcode < OP_dup));
    for (const char *type = info->pops; *type; type++) {
        bool pair = *type >= 'a' && strlen(type) == 2 && opcode >= OP_dup2 && CHANCE(program, 50);
        emit_bits(&code, pair ? 'J' : *type == 'F' ? 'F' : 'I', 0);
        type += pair;
    }
    emit(&code, opcode);
    return finish(program, &code);
}

/* Only a result, or a field's value, needs the stack. */
static MemberModel *pushed_by_member(Program *program) {
    const Type *type = pick_number_type(program);
    const char *descriptor = arena_format(program->arena, "()%s", type->descriptor);
    Builder callee = add_plain_method(program, program->host->klass, ACC_STATIC, "callee", descriptor);
    emit_constant(program, &callee, type);
    emit_return(&callee, type->letter);
    Builder code = add_subject(program, descriptor);
    if (CHANCE(program, 50))
        emit_member(&code, OP_invokestatic, program->host->name, "callee", descriptor);
    else
        emit_member(&code, OP_getstatic, program->host->name, pick_field(program, type, true)->name, type->descriptor);
    emit_return(&code, type->letter);
    return last_method(program);
}

/* HotSpot does not charge each frame for a stack that it never uses. */
static MemberModel *recursion(Program *program) {
    Builder code = add_plain_method(program, program->host->klass, ACC_PRIVATE | ACC_STATIC, "down", "(I)I");
    MemberModel *method = last_method(program);
    Label bottom = new_label(&code);
    emit(&code, OP_iload_0);
    emit(&code, OP_dup);
    emit_jump(&code, OP_ifle, bottom);
    emit_iinc(&code, 0, -1);
    emit(&code, OP_iload_0);
    emit_member(&code, OP_invokestatic, program->host->name, "down", "(I)I");
    emit(&code, OP_iadd);
    bind_label(&code, bottom);
    emit(&code, OP_ireturn);
    Builder caller = add_subject(program, "()I");
    emit_int(&caller, 100);
    emit_member(&caller, OP_invokestatic, program->host->name, "down", "(I)I");
    emit(&caller, OP_ireturn);
    return method;
}

static const struct {
    Place *write;
    WhichLimit limit;
    FeatureSet needs;
} places[] = {
    {value_in_last_slot, LIMIT_LOCALS, 0},
    {value_in_last_slot, LIMIT_LOCALS, NEEDS(LONGS)},
    {arguments_in_locals, LIMIT_LOCALS, NEEDS(CALLS)},
    {return_address, LIMIT_LOCALS, NEEDS(SUBROUTINES)},
    {dead_code, LIMIT_LOCALS, 0},
    {debug_table, LIMIT_LOCALS, NEEDS(DEBUG_TABLES)},
    {unused_in_frame, LIMIT_LOCALS, NEEDS(BRANCHES)},
    {arguments_on_stack, LIMIT_STACK, NEEDS(CALLS)},
    {return_address, LIMIT_STACK, NEEDS(SUBROUTINES)},
    {dead_code, LIMIT_STACK, 0},
    {handler_entry, LIMIT_STACK, NEEDS(EXCEPTIONS)},
    {growing_instruction, LIMIT_STACK, NEEDS(LONGS) | NEEDS(FLOATS) | NEEDS(SHUFFLES)},
    {pushed_by_member, LIMIT_STACK, NEEDS(STATICS)},
    {recursion, LIMIT_STACK, NEEDS(CALLS)},
};

static MemberModel *add_place(Program *program, WhichLimit limit) {
    for (;;) {
        size_t index = (size_t)random_below(program->random, COUNT_OF(places));
        if (places[index].limit == limit && allows_all(program, places[index].needs))
            return places[index].write(program);
    }
}

/* Only one such frame is ever on the stack, however large it is made. */
static MemberModel *pick_driven_method(Program *program) {
    for (;;) {
        MemberModel *method = PICK_ITEM(program, program->host->klass->methods);
        if (method->access & ACC_PUBLIC && method->access & ACC_STATIC) return method;
    }
}

const char *add_limit_probe(Program *program) {
    const LimitChange *change;
    do change = &PICK(program, limit_changes);
    while (!CHANCE(program, change->percent));
    MemberModel *method =
        program->host->klass->methods.count ? pick_driven_method(program) : add_place(program, change->limit);
    Limit *limit = change->limit == LIMIT_STACK ? &method->code->max_stack : &method->code->max_locals;
    int arguments = descriptor_argument_slots(method->descriptor) + !method_is_static(method);
    *limit = (Limit){change->base != BASE_NEEDED, limit_changed(change, limit->value, arguments)};
    return change->name;
}
