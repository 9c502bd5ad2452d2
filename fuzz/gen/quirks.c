/* What stands alone in its case. Most are forms at the edge of what is valid, where the class version or its verifier
 * decides, and the order in which a JVM finds two defects is open. The rest are too large or too slow to share one. */
#include "fuzz/gen/scenes.h"

/* A quirk writes into a method ()I, and the return of 1 follows it unless it has ended the code itself. */
typedef void Quirk(Program *program, Builder *code);

static void emit_return_of(Builder *code, int32_t value) {
    emit_int(code, value);
    emit(code, OP_ireturn);
}

/* The writer then takes the code as it is. */
static void pin(Builder *code, int32_t max_stack, int32_t max_locals) {
    code->code->max_stack = (Limit){true, max_stack};
    code->code->max_locals = (Limit){true, max_locals};
    code->code->stack_map = STACK_MAP_DECLARED;
}

static MapFrame *add_frame(Builder *code) {
    Label at = label_here(code);
    LIST_PUSH(code->arena, code->code->frames, (MapFrame){.at = at});
    return &VEC_LAST(code->code->frames);
}

static void switch_padding(Program *program, Builder *code) {
    Label next = new_label(code);
    emit_int(code, 0);
    Opcode opcode = CHANCE(program, 50) ? OP_tableswitch : OP_lookupswitch;
    emit_switch(code, opcode, next, &(SwitchCase){0, next}, 1)->value = 1;
    bind_label(code, next);
}

static void interface_flags(Program *program, Builder *code) {
    add_class(program, "", ACC_INTERFACE | (CHANCE(program, 50) ? ACC_ABSTRACT | ACC_SUPER : 0), NULL);
}

/* Surrogate pairs: U+10400, which is a letter, and U+1F600, which is not. */
#define LETTER_PAIR "\xed\xa0\x81\xed\xb0\x80"
#define SYMBOL_PAIR "\xed\xa0\xbd\xed\xb8\x80"

static void odd_name(Program *program, Builder *code) {
    static const char *const names[] = {"a-b", "1a",  "a b", "$",         "\xc3\xa9",  "\xc3\x97",     "a\xc0\x80",
                                        "(",   "<a>", "a.b", LETTER_PAIR, SYMBOL_PAIR, "\xed\xa0\x81x"};
    const char *name = PICK(program, names);
    if (CHANCE(program, 50))
        model_add_field(program->arena, program->host->klass, ACC_PRIVATE, name, "I");
    else
        model_add_method(program->arena, program->host->klass, ACC_PRIVATE | ACC_NATIVE, name, "()V");
}

static void overlong_text(Program *program, Builder *code) {
    emit_string(code, CHANCE(program, 50) ? "\xc1\x81" : "\xe0\x81\x81");
    emit_member(code, OP_invokevirtual, string_type.name, "hashCode", "()I");
    emit(code, OP_ireturn);
}

static void array_as_interface(Program *program, Builder *code) {
    static const char *const elements[] = {"I", STRING, "[I"};
    static const char *const interfaces[] = {"Ljava/lang/Runnable;", "Ljava/lang/Cloneable;", "[Ljava/lang/Runnable;"};
    const char *descriptor = PICK(program, interfaces);
    model_add_field(program->arena, program->host->klass, ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC, "f", descriptor);
    emit_int(code, 0);
    emit_new_array(code, PICK(program, elements));
    emit_member(code, OP_putstatic, program->host->name, "f", descriptor);
}

static void uninitialised_operand(Program *program, Builder *code) {
    static const Opcode opcodes[] = {OP_if_acmpeq, OP_monitorenter, OP_ifnull, OP_instanceof, OP_athrow};
    Opcode opcode = PICK(program, opcodes);
    Label next = new_label(code);
    emit_class(code, OP_new, OBJECT_CLASS);
    if (opcode == OP_if_acmpeq || opcode == OP_monitorenter) emit(code, OP_dup);
    if (opcode == OP_instanceof)
        emit_class(code, opcode, OBJECT_CLASS);
    else if (opcode == OP_monitorenter || opcode == OP_athrow)
        emit(code, opcode);
    else
        emit_jump(code, opcode, next);
    if (opcode == OP_monitorenter) emit(code, OP_monitorexit);
    if (opcode != OP_athrow) bind_label(code, next);
}

static void uninitialised_in_loop(Program *program, Builder *code) {
    bool in_local = CHANCE(program, 50);
    emit_int(code, 3);
    emit(code, OP_istore_0);
    emit_class(code, OP_new, OBJECT_CLASS);
    if (in_local) emit(code, OP_astore_1);
    Label top = label_here(code);
    emit_iinc(code, 0, -1);
    emit(code, OP_iload_0);
    emit_jump(code, OP_ifgt, top);
    if (in_local) emit(code, OP_aload_1);
    emit_member(code, OP_invokespecial, OBJECT_CLASS, "<init>", "()V");
}

/* Version 50 falls back on type inference for some of these, and older ones never look. */
static void bad_stack_map(Program *program, Builder *code) {
    enum { MISSING, WRONG, TOO_MANY_LOCALS, TOO_DEEP, CHOPPED, CUT_OFF } fault = BETWEEN(program, MISSING, CUT_OFF);
    Label next = new_label(code);
    pin(code, 1, 1);
    emit_jump(code, OP_goto, next);
    bind_label(code, next);
    if (fault >= CHOPPED) {
        AttributeModel *table = attribute_add(code->arena, &code->code->attributes, "StackMapTable");
        attribute_put(code->arena, table, 1, 2);
        attribute_put(code->arena, table, 250, 1); /* chop one local */
        attribute_put(code->arena, table, 3, fault == CHOPPED ? 2 : 1);
    } else if (fault != MISSING) {
        MapFrame *frame = add_frame(code);
        MapTypeList *types = fault == TOO_DEEP ? &frame->stack : &frame->locals;
        for (int left = fault == WRONG ? 1 : 2; left > 0; left--)
            LIST_PUSH(code->arena, *types, (MapType){.tag = fault == WRONG ? ITEM_Float : ITEM_Top});
    }
}

static void handler_inside_instruction(Program *program, Builder *code) {
    pin(code, 1, 0);
    Label start = label_here(code);
    emit_value(code, PSEUDO_BYTE, OP_bipush);
    Label inside = label_here(code);
    emit_value(code, PSEUDO_BYTE, OP_nop);
    emit(code, OP_ireturn);
    MapFrame *frame = add_frame(code);
    LIST_PUSH(code->arena, frame->stack, (MapType){.tag = ITEM_Object, .name = "java/lang/Throwable"});
    Label handler = label_here(code);
    emit(code, OP_athrow);
    int part = BETWEEN(program, 0, 2);
    add_handler(code, part == 0 ? inside : start, part == 1 ? inside : handler, part == 2 ? inside : handler, NULL);
}

static void bad_dead_code(Program *program, Builder *code) {
    static const struct {
        Opcode opcodes[3];
    } endings[] = {
        {{OP_aconst_null, OP_nop, OP_ireturn}},
        {{OP_iconst_0, OP_iconst_0, OP_ireturn}},
        {{OP_nop, OP_nop, OP_nop}},
        {{OP_iconst_0, OP_istore_3, OP_nop}},
        {{OP_pop, OP_iconst_0, OP_ireturn}},
        {{OPCODE_COUNT, OP_iconst_0, OP_ireturn}},
        {{OP_nop, OP_iconst_0, OP_ireturn}},
        {{OP_nop, OP_sipush, OP_nop}},
        {{OP_nop, OP_nop, OP_newarray}},
        {{OP_nop, OP_iinc, OP_nop}},
    };
    pin(code, 1, 1);
    emit_return_of(code, 1);
    add_frame(code);
    const Opcode *opcodes = PICK(program, endings).opcodes;
    for (int i = 0; i < 3; i++) emit_value(code, PSEUDO_BYTE, (int32_t)opcodes[i]);
}

/* One that another subroutine calls, and perhaps the top level too. */
static void subroutine_at_two_levels(Program *program, Builder *code) {
    Label outer = new_label(code), inner = new_label(code);
    pin(code, 1, 2);
    if (CHANCE(program, 50)) emit_jump(code, OP_jsr, inner);
    emit_jump(code, OP_jsr, outer);
    if (CHANCE(program, 50)) emit_jump(code, OP_jsr, inner);
    emit_return_of(code, 1);
    bind_label(code, outer);
    emit(code, OP_astore_0);
    emit_jump(code, OP_jsr, inner);
    emit_local(code, OP_ret, 0);
    bind_label(code, inner);
    emit(code, OP_astore_1);
    emit_local(code, OP_ret, 1);
}

/* There is no instruction to return to, whether or not the subroutine does. */
static void subroutine_called_last(Program *program, Builder *code) {
    Label call = new_label(code);
    pin(code, 1, 1);
    emit_jump(code, OP_goto, call);
    Label subroutine = label_here(code);
    emit(code, OP_astore_0);
    if (CHANCE(program, 50))
        emit_local(code, OP_ret, 0);
    else
        emit_return_of(code, 2);
    bind_label(code, call);
    emit_jump(code, OP_jsr, subroutine);
}

/* Long lists are searched for repeats in other ways than short ones. */
static void many_members(Program *program, Builder *code) {
    ClassModel *klass = program->host->klass;
    bool fields = CHANCE(program, 50);
    int count = BETWEEN(program, 10, 100), repeated = CHANCE(program, 50) ? BETWEEN(program, 0, count - 1) : -1;
    const char *again = fresh_name(program, 'x');
    for (int i = 0; i <= count; i++) {
        const char *name = i == count || i == repeated ? again : fresh_name(program, 'x');
        if (fields)
            model_add_field(program->arena, klass, ACC_PRIVATE, name, "I");
        else
            model_add_method(program->arena, klass, ACC_PRIVATE | ACC_NATIVE, name, "()V");
    }
}

static void method_parameters(Program *program, Builder *code) {
    MemberModel *method = VEC_LAST(program->host->klass->methods);
    for (int left = CHANCE(program, 20) ? 2 : 1; left > 0; left--) {
        AttributeModel *table = attribute_add(program->arena, &method->attributes, "MethodParameters");
        int count = BETWEEN(program, 0, 2), length = 4 * count + (CHANCE(program, 50) ? 0 : BETWEEN(program, -1, 1));
        if (length >= 0) attribute_put(program->arena, table, (uint32_t)count, 1);
        while (length-- > 0) attribute_put(program->arena, table, 0, 1);
    }
}

static void unverified_use(Program *program, Builder *code) { add_bold_linkage_probe(program); }
static void unverifiable_peer(Program *program, Builder *code) { add_unverifiable_linkage_probes(program); }
static void obstructed_selection(Program *program, Builder *code) { add_selection_probes(program); }
static void blind_assignment(Program *program, Builder *code) { add_blind_assignment(program); }
static void blind_subroutines(Program *program, Builder *code) { add_blind_subroutines(program); }
static void exact_math(Program *program, Builder *code) { add_exact_math(program); }

/* JVMs test for the first few superclasses in another way than for the rest. The result has a bit for each test. */
static void deep_hierarchy(Program *program, Builder *code) {
    enum { DEEPEST = 11 };
    const Type *chain[DEEPEST];
    int depth = BETWEEN(program, 7, DEEPEST);
    for (int i = 0; i < depth; i++) {
        chain[i] = add_class(program, "", ACC_SUPER, i ? chain[i - 1] : NULL);
        add_plain_constructor(program, chain[i]->klass);
    }
    emit_int(code, 1);
    for (int left = 16; left > 0; left--) {
        emit(code, OP_dup);
        emit(code, OP_iadd);
        emit_plain_new(code, chain[BETWEEN(program, depth - 4, depth - 1)]->name);
        emit_class(code, OP_instanceof, chain[BETWEEN(program, depth - 5, depth - 1)]->name);
        emit(code, OP_iadd);
    }
    emit(code, OP_ireturn);
}

/* A constructor that has run once without the call of Object's may come to need it. */
static void finalizer(Program *program, Builder *code) {
    const Type *below = add_class(program, "", ACC_PUBLIC, program->host);
    for (int i = 0; i < 2; i++) {
        ClassModel *klass = i ? below->klass : program->host->klass;
        add_plain_constructor(program, klass);
        emit_plain_new(code, klass->name);
        emit_class(code, OP_instanceof, below->name);
    }
    emit(code, OP_isub);
    emit(code, OP_ireturn);
    Builder finalize = add_plain_method(program, below->klass, ACC_PROTECTED, "finalize", "()V");
    if (CHANCE(program, 80)) emit(&finalize, OP_nop);
    emit(&finalize, OP_return);
}

/* The handler shows that the caller's locals are intact and its lock is free again, but not how deep the stack got. */
static void endless_recursion(Program *program, Builder *code) {
    enum { LOCALS = 500 }; /* so that the frames are few */
    ClassModel *klass = program->host->klass;
    bool locks = allows(program, FEATURE_MONITORS) && CHANCE(program, 30);
    add_plain_constructor(program, klass);
    Builder down = add_plain_method(program, klass, locks ? ACC_SYNCHRONIZED : 0, "down", "()I");
    down.code->max_locals = (Limit){true, LOCALS};
    emit(&down, OP_aload_0);
    emit_member(&down, OP_invokevirtual, klass->name, "down", "()I");
    emit(&down, OP_ireturn);
    emit_plain_new(code, klass->name);
    emit(code, OP_astore_0);
    Label start = label_here(code);
    emit(code, OP_aload_0);
    emit_member(code, OP_invokevirtual, klass->name, "down", "()I");
    emit(code, OP_ireturn);
    Label handler = label_here(code);
    add_handler(code, start, handler, handler, "java/lang/StackOverflowError");
    emit(code, OP_aload_0);
    emit_member(code, OP_invokestatic, "java/lang/Thread", "holdsLock", "(" OBJECT ")Z");
    emit(code, OP_ireturn);
}

static void final_ancestor(Program *program, Builder *code) {
    static const uint16_t flags[] = {ACC_PUBLIC, 0, ACC_PRIVATE, ACC_STATIC};
    bool whole_class = CHANCE(program, 30);
    const Type *above = add_class(program, "", ACC_PUBLIC | (whole_class ? ACC_FINAL : 0), NULL);
    const Type *below =
        add_class(program, allows(program, FEATURE_PACKAGES) && CHANCE(program, 50) ? "p/" : "", ACC_PUBLIC, above);
    if (whole_class) return;
    model_add_method(program->arena, above->klass, ACC_NATIVE | ACC_FINAL | PICK(program, flags), "m", "()V");
    model_add_method(program->arena, below->klass, ACC_NATIVE | PICK(program, flags), "m", "()V");
}

static void store_before_super(Program *program, Builder *code) {
    ClassModel *klass = program->host->klass;
    if (CHANCE(program, 75)) model_add_field(program->arena, klass, CHANCE(program, 60) ? ACC_STATIC : 0, "f", "I");
    Builder constructor = add_plain_method(program, klass, ACC_PUBLIC, "<init>", "()V");
    emit(&constructor, OP_aload_0);
    emit_int(&constructor, 1);
    emit_member(&constructor, OP_putfield, klass->name, "f", "I");
    emit(&constructor, OP_aload_0);
    emit_member(&constructor, OP_invokespecial, OBJECT_CLASS, "<init>", "()V");
    emit(&constructor, OP_return);
    emit_plain_new(code, klass->name);
}

static void odd_initialiser(Program *program, Builder *code) {
    static const uint16_t flags[] = {0, ACC_STATIC, ACC_STATIC | ACC_PUBLIC | ACC_PRIVATE,
                                     ACC_STATIC | ACC_SYNCHRONIZED};
    uint16_t access = PICK(program, flags);
    Builder initialiser =
        add_plain_method(program, program->host->klass, access, "<clinit>", CHANCE(program, 50) ? "(I)V" : "()V");
    emit_int(&initialiser, 1);
    emit_log(program, &initialiser);
    emit(&initialiser, OP_return);
}

/* The driver asks a class that has failed for its constructors, which loads the types of their parameters. */
static void missing_parameter_type(Program *program, Builder *code) {
    ClassModel *klass = add_class(program, "", ACC_SUPER, NULL)->klass;
    const char *descriptor = CHANCE(program, 50) ? "(L" MISSING_CLASS ";)V" : "(I[L" MISSING_CLASS ";)V";
    for (int i = 0; i < 2; i++) {
        Builder failing =
            add_plain_method(program, klass, i ? ACC_STATIC : 0, i ? "<clinit>" : "<init>", i ? "()V" : descriptor);
        emit(&failing, OP_aconst_null);
        emit(&failing, OP_athrow);
    }
}

/* The class is resolved only when the search for a handler comes to it. */
static void inaccessible_catch_type(Program *program, Builder *code) {
    const Type *caught = add_class(program, "p/", CHANCE(program, 25) ? ACC_PUBLIC : 0, NULL);
    caught->klass->super_name = "java/lang/RuntimeException";
    Label start = label_here(code);
    emit(code, OP_aconst_null);
    emit(code, OP_athrow);
    Label end = label_here(code);
    add_handler(code, start, end, end, caught->name);
    emit_return_of(code, 2);
    if (CHANCE(program, 50)) return;
    add_handler(code, start, end, label_here(code), NULL);
    emit_class(code, OP_instanceof, "java/lang/IllegalAccessError");
    emit(code, OP_ireturn);
}

static const struct {
    const char *name;
    FeatureSet needs;
    Quirk *write;
    int weight; /* greater for one of many forms */
} quirks[] = {
    {"switch-padding", NEEDS(SWITCHES), switch_padding, 1},
    {"interface-flags", NEEDS(INTERFACES), interface_flags, 1},
    {"odd-name", 0, odd_name, 1},
    {"overlong-text", NEEDS(STRINGS), overlong_text, 1},
    {"array-as-interface", NEEDS(ARRAYS) | NEEDS(STATICS), array_as_interface, 1},
    {"uninitialised-operand", NEEDS(MONITORS) | NEEDS(EXCEPTIONS), uninitialised_operand, 1},
    {"uninitialised-in-loop", NEEDS(LOOPS), uninitialised_in_loop, 1},
    {"bad-stack-map", NEEDS(BRANCHES), bad_stack_map, 1},
    {"handler-inside-instruction", NEEDS(EXCEPTIONS), handler_inside_instruction, 1},
    {"bad-dead-code", 0, bad_dead_code, 1},
    {"subroutine-at-two-levels", NEEDS(SUBROUTINES), subroutine_at_two_levels, 1},
    {"subroutine-called-last", NEEDS(SUBROUTINES), subroutine_called_last, 1},
    {"many-members", 0, many_members, 1},
    {"method-parameters", 0, method_parameters, 1},
    {"unverified-use", NEEDS(HIERARCHIES), unverified_use, 2},
    {"unverifiable-peer", NEEDS(HIERARCHIES) | NEEDS(ARRAYS), unverifiable_peer, 1},
    {"obstructed-selection", NEEDS(HIERARCHIES) | NEEDS(INTERFACES), obstructed_selection, 14},
    {"blind-assignment", NEEDS(ARRAYS) | NEEDS(STATICS) | NEEDS(BRANCHES), blind_assignment, 12},
    {"blind-subroutines", NEEDS(SUBROUTINES) | NEEDS(BRANCHES) | NEEDS(LONGS) | NEEDS(FLOATS), blind_subroutines, 24},
    {"exact-math", NEEDS(LONGS) | NEEDS(FLOATS) | NEEDS(LIBRARY), exact_math, 2},
    {"deep-hierarchy", NEEDS(SUBCLASSES), deep_hierarchy, 1},
    {"finalizer", NEEDS(SUBCLASSES), finalizer, 1},
    {"endless-recursion", NEEDS(OBJECTS) | NEEDS(CALLS) | NEEDS(EXCEPTIONS) | NEEDS(LIBRARY), endless_recursion, 1},
    {"final-ancestor", NEEDS(SUBCLASSES), final_ancestor, 1},
    {"store-before-super", NEEDS(OBJECTS), store_before_super, 1},
    {"odd-initialiser", NEEDS(STATICS), odd_initialiser, 1},
    {"missing-parameter-type", NEEDS(STATICS) | NEEDS(EXCEPTIONS), missing_parameter_type, 1},
    {"inaccessible-catch-type", NEEDS(PACKAGES) | NEEDS(EXCEPTIONS), inaccessible_catch_type, 1},
};

static int weight_of(const Program *program, size_t index) {
    return allows_all(program, quirks[index].needs) ? quirks[index].weight : 0;
}

const char *add_quirk(Program *program) {
    size_t index = 0, total = 0;
    for (size_t i = 0; i < COUNT_OF(quirks); i++) total += (size_t)weight_of(program, i);
    for (int point = random_below(program->random, total); (point -= weight_of(program, index)) >= 0;) index++;
    Builder code = add_driven_method(program, program->host->klass, "()I");
    quirks[index].write(program, &code);
    const Insn *last = code.code->insns.count ? &VEC_LAST(code.code->insns) : NULL;
    if (!last || (last->opcode != PSEUDO_BYTE && insn_control(last) == CONTROL_NEXT)) emit_return_of(&code, 1);
    return quirks[index].name;
}
