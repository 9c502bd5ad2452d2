/* random_methods SEED COUNT writes a stream of cases for ci/verdicts/compare.py, each a class with one method that is
 * valid or one edit away from it. A method grows by random edits, and keeps those that our verifier accepts. */
#include "fuzz/class_path.h"
#include "fuzz/model/builder.h"
#include "fuzz/model/reader.h"
#include "fuzz/model/writer.h"
#include "tests/native/case_stream.h"
#include "tests/native/choices.h"
#include "vm/classfile/descriptor.h"
#include "vm/flow/depths.h"

enum { LOCALS = 5, MOST_EDITS = 150 };

typedef struct {
    Random random;
    Arena arena;
    ClassModel *klass;
    Builder piece;        /* instructions that are yet to be put into the method */
    const char *types[4]; /* the few reference types that this method mostly uses, so that they meet */
    int first_local;
    VEC(Label) subroutines;
    Case library;
    ClassPath library_path;
    Map verdict_counts; /* by rule */
    size_t written;
} Grower;

/* Gone and Lost do not exist. TSub and TBase share T's loader, and so its run-time package. */
static const char *const classes[] = {
    "T",
    "T",
    "TSub",
    "TBase",
    "p/Base",
    "p/Mid",
    "p/Other",
    "p/Face",
    "p/Wider",
    "Gone",
    "Lost",
    OBJECT_CLASS,
    OBJECT_CLASS,
    "java/lang/String",
    "java/lang/Throwable",
    "java/lang/Error",
    "java/lang/Cloneable",
    "java/io/Serializable",
};
static const char *const primitives[] = {"I", "I", "J", "F", "D", "B", "Z", "C", "S"};

static MemberModel *method_of(const Grower *self) { return self->klass->methods.items[0]; }
static CodeModel *code_of(const Grower *self) { return method_of(self)->code; }

static uint16_t any_local(Grower *self) { return (uint16_t)(self->first_local + BELOW(LOCALS)); }

static const char *fresh_reference_type(Grower *self) {
    int dimensions = PICK(0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3);
    const char *brackets = repeated_text(&self->arena, '[', PERCENT(2) ? PICK(254, 255) : dimensions);
    if (*brackets && PERCENT(30))
        return arena_format(&self->arena, "%s%s", brackets, RANDOM_PICK(&self->random, primitives));
    return arena_format(&self->arena, "%sL%s;", brackets, RANDOM_PICK(&self->random, classes));
}

static const char *reference_type(Grower *self) {
    return PERCENT(80) ? RANDOM_PICK(&self->random, self->types) : fresh_reference_type(self);
}

static const char *any_type(Grower *self) {
    return PERCENT(65) ? reference_type(self) : RANDOM_PICK(&self->random, primitives);
}

static const char *class_name(Grower *self) {
    const char *type = reference_type(self);
    return *type == '[' ? type : arena_string(&self->arena, type + 1, strlen(type) - 2);
}

static const char *method_type(Grower *self) {
    const char *parameters = "";
    for (int left = PICK(0, 0, 1, 1, 2, 3); left > 0; left--)
        parameters = arena_format(&self->arena, "%s%s", parameters, any_type(self));
    return arena_format(&self->arena, "(%s)%s", parameters, PERCENT(60) ? "V" : any_type(self));
}

/* ---- Pieces of code ---- */

static void push_value(Grower *self, const char *type) {
    if (PERCENT(35))
        emit_load(&self->piece, *type, any_local(self));
    else if (!type_is_reference(*type) || PERCENT(15))
        emit_bits(&self->piece, *type, 0);
    else if (PERCENT(8))
        emit_class(&self->piece, OP_new, class_name(self));
    else
        emit_member(&self->piece, OP_getstatic, "T", "s",
                    PERCENT(30) ? arena_string(&self->arena, type, descriptor_skip(type) - type)
                                : reference_type(self));
}

static void use_value(Grower *self, const char *type) {
    if (*type == 'V') return;
    if (PERCENT(50))
        emit_store(&self->piece, *type, any_local(self));
    else if (type_is_reference(*type) && PERCENT(50))
        emit_member(&self->piece, OP_putstatic, "T", "s", reference_type(self));
    else
        emit_pop(&self->piece, *type);
}

static const char *type_of_letter(Grower *self, char letter) {
    if (letter == 'A') return reference_type(self);
    return letter >= 'a' ? PICK_TEXT("I", "F", "LT;") : arena_format(&self->arena, "%c", letter == '*' ? 'I' : letter);
}

static Label new_label_of(Grower *self) { return ++code_of(self)->label_count; }

/* Puts the piece before the instruction at `index`, and returns the index after it. */
static size_t place_piece(Grower *self, size_t index) {
    VEC_FOREACH (insn, self->piece.code->insns) {
        LIST_INSERT(&self->arena, code_of(self)->insns, index, *insn);
        index++;
    }
    self->piece.code->insns.count = 0;
    return index;
}

static size_t any_index(Grower *self) { return (size_t)BELOW(code_of(self)->insns.count); }
static size_t index_from(Grower *self, size_t low) { return low + BELOW(code_of(self)->insns.count - low); }
static void place_anywhere(Grower *self) { place_piece(self, any_index(self)); }
static void place_last(Grower *self) { place_piece(self, code_of(self)->insns.count); }

static Label label_at(Grower *self, size_t index) {
    Label label = new_label_of(self);
    LIST_INSERT(&self->arena, code_of(self)->insns, index, (Insn){.opcode = PSEUDO_LABEL, .target = label});
    return label;
}

static Label any_label(Grower *self) { return label_at(self, any_index(self)); }

static const Symbol *any_member(Grower *self, Opcode opcode) {
    const char *owner =
        PERCENT(50) ? class_name(self) : PICK_TEXT("T", "TBase", "p/Base", "p/Mid", "p/Face", OBJECT_CLASS);
    if (opcode <= OP_putfield) {
        const char *name = PICK_TEXT("own", "guarded", "hidden", "shadowed", "shared", "absent");
        return symbol_member(&self->arena, CONSTANT_Fieldref, owner, name, PERCENT(70) ? "I" : any_type(self));
    }
    bool is_interface = (opcode == OP_invokeinterface) != PERCENT(opcode == OP_invokespecial ? 25 : 3);
    const char *name = PICK_TEXT("guarded", "hidden", "shadowed", "shared", "absent", "absent", "clone", "finalize");
    const char *type = *name == 'c' ? "()Ljava/lang/Object;" : *name == 'a' ? method_type(self) : "()V";
    return symbol_member(&self->arena, is_interface ? CONSTANT_InterfaceMethodref : CONSTANT_Methodref, owner, name,
                         type);
}

static void emit_member_use(Grower *self, Opcode opcode, const Symbol *member) {
    const char *type = member->descriptor;
    if (*type == '(') {
        for (type++; *type != ')'; type = descriptor_skip(type)) push_value(self, type);
        type++;
    } else if (opcode == OP_putfield || opcode == OP_putstatic) {
        push_value(self, type);
        type = "V";
    }
    emit_symbol(&self->piece, opcode, member);
    use_value(self, type);
}

static void emit_initializer_call(Grower *self, const char *owner) {
    const char *type = PERCENT(85) ? PICK_TEXT("()V", "()V", "(I)V") : "(Lp/Base;LGone;)V";
    ConstantTag tag = PERCENT(97) ? CONSTANT_Methodref : CONSTANT_InterfaceMethodref;
    emit_member_use(self, OP_invokespecial, symbol_member(&self->arena, tag, owner, "<init>", type));
}

static const Symbol *any_constant(Grower *self) {
    Arena *arena = &self->arena;
    const Symbol *handle =
        symbol_handle(arena, REF_invokeStatic, symbol_member(arena, CONSTANT_Methodref, "T", "b", "()V"));
    switch (BELOW(6)) {
    case 0: return symbol_number(arena, PICK(CONSTANT_Integer, CONSTANT_Float, CONSTANT_Long, CONSTANT_Double), 1);
    case 1: return symbol_class(arena, class_name(self));
    case 2: return symbol_text(arena, PICK(CONSTANT_String, CONSTANT_MethodType, CONSTANT_Utf8), "()V");
    case 3: return handle;
    case 4: return symbol_dynamic(arena, CONSTANT_Dynamic, "d", any_type(self), handle, NULL, 0);
    default: {
        const char *name = PICK_TEXT("d", "d", "d", "<init>");
        return symbol_dynamic(arena, CONSTANT_InvokeDynamic, name, method_type(self), handle, NULL, 0);
    }
    }
}

/* An instruction of any kind in its general form, with operands that may or may not suit it. */
static Insn any_instruction(Grower *self) {
    Insn insn = {.opcode = (Opcode)BELOW(OP_goto_w), .encoding = (uint8_t)PICK(0, 0, 0, 1, 2)};
    Opcode opcode = insn.opcode;
    if (opcode == OP_ldc_w || opcode == OP_wide || (opcode >= OP_iload_0 && opcode <= OP_aload_3) ||
        (opcode >= OP_istore_0 && opcode <= OP_astore_3) || (opcode >= OP_iadd && opcode <= OP_dcmpg && PERCENT(80)))
        return any_instruction(self);
    insn.local = any_local(self);
    switch (opcode_table[opcode].format) {
    case FORMAT_TABLESWITCH:
    case FORMAT_LOOKUPSWITCH: {
        SwitchCase *cases = ARENA_NEW(&self->arena, SwitchCase, 2);
        for (int i = 0; i < 2; i++) cases[i].target = any_label(self), cases[i].key = i + PICK(0, 0, 0, 0, 1, 2);
        insn.cases = cases;
        insn.case_count = (uint32_t)PICK(0, 1, 2, 2);
        insn.value = PERCENT(5);
    } /* fall through */
    case FORMAT_BRANCH: insn.target = any_label(self); break;
    case FORMAT_ARRAY_TYPE: insn.value = 3 + BELOW(10); break;
    case FORMAT_DIMENSIONS: insn.value = PICK(0, 1, 1, 1, 2); /* fall through */
    case FORMAT_POOL1:
    case FORMAT_POOL:
    case FORMAT_INTERFACE:
    case FORMAT_DYNAMIC:
        insn.symbol = opcode <= OP_ldc2_w || opcode == OP_invokedynamic || PERCENT(3) ? any_constant(self)
                      : opcode <= OP_invokeinterface                                  ? any_member(self, opcode)
                                                     : symbol_class(&self->arena, class_name(self));
        break;
    default: break;
    }
    return insn;
}

static void emit_exit(Grower *self) {
    const char *result = descriptor_result(method_of(self)->descriptor);
    bool throws = PERCENT(25);
    if (throws || *result != 'V') push_value(self, throws ? "Ljava/lang/Error;" : result);
    throws ? emit(&self->piece, OP_athrow) : emit_return(&self->piece, *result);
}

/* ---- Edits ---- */

static void add_operation(Grower *self) {
    Insn insn = any_instruction(self);
    const OpcodeInfo *info = &opcode_table[insn.opcode];
    for (const char *letter = info->pops; *letter; letter++) push_value(self, type_of_letter(self, *letter));
    emit_insn(&self->piece, insn);
    for (size_t left = strlen(info->pushes); left > 0; left--)
        use_value(self, type_of_letter(self, info->pushes[left - 1] == 'R' ? 'A' : info->pushes[left - 1]));
    place_anywhere(self);
}

static void add_member_use(Grower *self) {
    Opcode opcode = OP_getstatic + BELOW(OP_invokedynamic - OP_getstatic);
    if (*opcode_table[opcode].pops == 'A') push_value(self, PERCENT(50) ? "LT;" : reference_type(self));
    emit_member_use(self, opcode, any_member(self, opcode));
    place_anywhere(self);
}

/* The value lies on the stack all the way from where it is made to where it is used. */
static void add_value(Grower *self) {
    const char *type = any_type(self);
    push_value(self, type);
    size_t after = place_piece(self, any_index(self));
    use_value(self, type);
    place_piece(self, PERCENT(70) ? after : index_from(self, after));
}

/* A call with about as many arguments as there can be. HotSpot can crash on more than 256 slots: see docs/verifier.md.
 */
static void add_long_call(Grower *self) {
    if (PERCENT(85)) return;
    char letter = (char)PICK('I', 'J');
    Opcode opcode = PICK(OP_invokestatic, OP_invokevirtual, OP_invokeinterface);
    int count = (PICK(255, 256) - (opcode != OP_invokestatic)) / (letter == 'J' ? 2 : 1);
    emit(&self->piece, OP_aconst_null);
    for (int i = 0; i < count; i++) emit_bits(&self->piece, letter, 0);
    emit_member(&self->piece, opcode, "T", "m",
                arena_format(&self->arena, "(%s)V", repeated_text(&self->arena, letter, count)));
    emit(&self->piece, opcode == OP_invokestatic ? OP_pop : OP_nop);
    place_anywhere(self);
    code_of(self)->max_stack = (Limit){true, 600};
}

static void add_own_write(Grower *self) {
    emit_load(&self->piece, 'L', (uint16_t)PICK(0, 0, 1));
    emit_load(&self->piece, 'L', (uint16_t)PICK(0, 0, 1));
    emit_member(&self->piece, OP_putfield, PICK_TEXT("T", "T", "TSub"), "link",
                RANDOM_PICK(&self->random, self->types));
    place_anywhere(self);
}

static void add_choice(Grower *self) {
    const char *type = any_type(self);
    Label otherwise = new_label_of(self), end = new_label_of(self);
    emit_int(&self->piece, 0);
    emit_jump(&self->piece, OP_ifeq, otherwise);
    push_value(self, type);
    emit_jump(&self->piece, OP_goto, end);
    bind_label(&self->piece, otherwise);
    push_value(self, PERCENT(90) ? type : any_type(self));
    bind_label(&self->piece, end);
    use_value(self, type);
    place_anywhere(self);
}

static void add_creation(Grower *self) {
    const char *name = PERCENT(50) ? class_name(self) : PICK_TEXT("T", "TBase", "p/Base", "p/Mid");
    uint16_t local = any_local(self);
    bool waits_in_local = PERCENT(60);
    emit_class(&self->piece, OP_new, name);
    if (waits_in_local) emit_store(&self->piece, 'L', local);
    size_t after = place_piece(self, any_index(self));
    if (waits_in_local) emit_load(&self->piece, 'L', local);
    emit_initializer_call(self, name);
    place_piece(self, index_from(self, after));
}

static void add_initializer_call(Grower *self) {
    emit_load(&self->piece, 'L', (uint16_t)(PERCENT(50) ? 0 : any_local(self)));
    emit_initializer_call(self, PERCENT(60) ? self->klass->super_name : class_name(self));
    place_anywhere(self);
}

static void add_branch(Grower *self) {
    Label target = any_label(self);
    emit_int(&self->piece, 0);
    emit_jump(&self->piece, OP_ifeq, target);
    if (PERCENT(20)) emit_jump(&self->piece, OP_goto, any_label(self));
    place_anywhere(self);
}

static void add_exit(Grower *self) {
    Label past = new_label_of(self);
    emit_int(&self->piece, 0);
    emit_jump(&self->piece, OP_ifeq, past);
    if (self->subroutines.count && PERCENT(50))
        emit_local(&self->piece, OP_ret, any_local(self));
    else
        emit_exit(self);
    bind_label(&self->piece, past);
    place_anywhere(self);
}

static void add_catch(Grower *self) {
    size_t index = any_index(self);
    HandlerModel row = {.start = label_at(self, index)};
    row.end = label_at(self, 1 + index_from(self, index + 1));
    row.catch_type = PERCENT(60) ? NULL : PERCENT(70) ? "java/lang/Error" : class_name(self);
    if (PERCENT(20)) {
        row.handler = any_label(self);
    } else {
        bind_label(&self->piece, row.handler = new_label_of(self));
        use_value(self, "L");
        PERCENT(50) ? emit_exit(self) : (void)emit_jump(&self->piece, OP_goto, any_label(self));
        place_last(self);
    }
    LIST_PUSH(&self->arena, code_of(self)->handlers, row);
}

static void add_subroutine_call(Grower *self) {
    if (self->klass->major_version > 50 && PERCENT(95)) return;
    if (!self->subroutines.count || PERCENT(35)) {
        uint16_t local = any_local(self) + PICK(0, 3);
        Label entry = new_label_of(self);
        LIST_PUSH(&self->arena, self->subroutines, entry);
        bind_label(&self->piece, entry);
        emit_store(&self->piece, 'L', local);
        PERCENT(85) ? (void)emit_local(&self->piece, OP_ret, local) : emit_exit(self);
        place_last(self);
    }
    emit_jump(&self->piece, OP_jsr,
              PERCENT(50) ? VEC_LAST(self->subroutines) : RANDOM_ITEM(&self->random, self->subroutines));
    PERCENT(95) ? place_anywhere(self) : place_last(self);
}

static void add_variable(Grower *self) {
    size_t index = any_index(self);
    VariableModel row = {.start = label_at(self, index), .name = "v", .type = "I"};
    row.end = label_at(self, 1 + index_from(self, index));
    LIST_PUSH(&self->arena, code_of(self)->variables, row);
}

static void add_bare_instruction(Grower *self) {
    emit_insn(&self->piece, PERCENT(30) ? (Insn){.opcode = OP_pop + BELOW(OP_iadd - OP_pop)} : any_instruction(self));
    PERCENT(90) ? place_anywhere(self) : place_last(self);
}

static void change_instruction(Grower *self) {
    Insn other = any_instruction(self);
    InsnList *insns = &code_of(self)->insns;
    size_t index = any_index(self);
    Insn *insn = &insns->items[index];
    if (!insn_is_real(insn) || insns->count == 1) return;
    if (PERCENT(30)) {
        *insn = other;
    } else if (PERCENT(50)) {
        insn->local = other.local;
    } else {
        emit_insn(&self->piece, *insn);
        LIST_REMOVE(*insns, index);
        PERCENT(50) ? place_anywhere(self) : (void)(self->piece.code->insns.count = 0);
    }
}

static void change_limit(Grower *self) {
    Limit *limit = PERCENT(50) ? &code_of(self)->max_stack : &code_of(self)->max_locals;
    *limit = PERCENT(50) ? (Limit){true, PERCENT(3) ? UINT16_MAX : BELOW(LOCALS + 3)} : (Limit){false, -BELOW(2)};
}

static void change_frame(Grower *self) {
    CodeModel *code = code_of(self);
    if (!code->frames.count) return;
    size_t index = (size_t)BELOW(code->frames.count);
    MapTypeList *types = PERCENT(70) ? &code->frames.items[index].locals : &code->frames.items[index].stack;
    MapType type = {.tag = PERCENT(40) ? ITEM_Object : (ItemTag)BELOW(ITEM_ReturnAddress)};
    type.name = class_name(self);
    for (int tries = 0; tries < 20 && type.tag == ITEM_Uninitialized && !type.creation; tries++) {
        size_t at = any_index(self);
        if (code->insns.items[at].opcode == OP_new || tries == 19) type.creation = label_at(self, at);
    }
    LIST_UNSHARE(&self->arena, *types);
    size_t slot = (size_t)BELOW(types->count + 1);
    if (PERCENT(5))
        LIST_REMOVE(code->frames, index);
    else if (slot == types->count)
        LIST_PUSH(&self->arena, *types, type);
    else if (PERCENT(25))
        LIST_REMOVE(*types, slot);
    else
        types->items[slot] = type;
}

static void (*const edits[])(Grower *) = {
    add_long_call,       add_own_write,       add_operation, add_operation,
    add_member_use,      add_member_use,      add_value,     add_value,
    add_value,           add_choice,          add_creation,  add_initializer_call,
    add_branch,          add_branch,          add_exit,      add_catch,
    add_subroutine_call, add_subroutine_call, add_variable,  add_bare_instruction,
    change_instruction,  change_instruction,  change_limit,  change_frame,
    change_frame,        change_frame,
};

/* ---- Classes ---- */

static void add_members(Arena *arena, ClassModel *klass, uint16_t access, const char *name) {
    model_add_field(arena, klass, access, name, "I");
    model_add_method(arena, klass, access | ACC_NATIVE, name, "()V");
}

static void add_constructor(Arena *arena, ClassModel *klass, uint16_t access, const char *descriptor) {
    Builder builder = {arena, model_add_method(arena, klass, access, "<init>", descriptor)->code};
    emit(&builder, OP_aconst_null);
    emit(&builder, OP_athrow);
}

static void write_library(Grower *self) {
    Arena *arena = &self->arena;
    CaseModel model = {0};
    ClassModel *base = model_add_class(arena, &model, 52, ACC_PUBLIC, "p/Base", OBJECT_CLASS);
    add_members(arena, base, ACC_PROTECTED, "guarded");
    add_members(arena, base, ACC_PROTECTED, "hidden");
    add_members(arena, base, ACC_PROTECTED, "shadowed");
    add_members(arena, base, ACC_PROTECTED | ACC_STATIC, "shared");
    add_constructor(arena, base, ACC_PUBLIC, "()V");
    add_constructor(arena, base, ACC_PROTECTED, "(I)V");
    ClassModel *mid = model_add_class(arena, &model, 52, ACC_PUBLIC, "p/Mid", "p/Base");
    LIST_PUSH(arena, mid->interfaces, "p/Wider");
    add_members(arena, mid, ACC_PRIVATE, "hidden");
    add_constructor(arena, mid, ACC_PROTECTED, "()V");
    model_add_class(arena, &model, 52, ACC_PUBLIC, "p/Other", "p/Base");
    ClassModel *face =
        model_add_class(arena, &model, 52, ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, "p/Face", OBJECT_CLASS);
    model_add_field(arena, face, ACC_PUBLIC | ACC_STATIC | ACC_FINAL, "shadowed", "I");
    model_add_method(arena, face, ACC_PUBLIC | ACC_ABSTRACT, "shadowed", "()V");
    ClassModel *wider = model_add_class(arena, &model, 52, face->access, "p/Wider", OBJECT_CLASS);
    LIST_PUSH(arena, wider->interfaces, "p/Face");
    model_write(&model, NULL, &self->library, NULL);
    write_case_to_stream(&self->library, 0);
    VEC_FOREACH (klass, self->library.classes) class_path_add(&self->library_path, klass->name, klass->bytes);
}

static void start_class(Grower *self, CaseModel *model) {
    Arena *arena = &self->arena;
    self->subroutines = (__typeof__(self->subroutines)){0};
    self->piece = (Builder){arena, ARENA_NEW(arena, CodeModel, 1)};
    for (size_t i = 0; i < COUNT_OF(self->types); i++) self->types[i] = fresh_reference_type(self);
    self->first_local = PERCENT(90) ? 0 : PERCENT(97) ? 253 : UINT16_MAX - LOCALS - 3;
    uint16_t version = (uint16_t)PICK(45, 48, 49, 49, 49, 50, 50, 51, 52, 55, 61, 61);
    bool is_interface = PERCENT(10);
    const char *super_name = is_interface ? OBJECT_CLASS : PICK_TEXT("p/Mid", "p/Mid", "p/Base", "TBase", OBJECT_CLASS);
    ClassModel *klass = self->klass = model_add_class(
        arena, model, version, is_interface ? ACC_INTERFACE | ACC_ABSTRACT : ACC_SUPER, "T", super_name);
    if (PERCENT(40)) LIST_PUSH(arena, klass->interfaces, PICK_TEXT("p/Face", "p/Wider"));
    if (!is_interface) model_add_field(arena, klass, (uint16_t)PICK(0, 0, ACC_STATIC), "own", "I");
    if (!is_interface) model_add_field(arena, klass, 0, "link", self->types[0]);
    if (is_interface && version < 52) {
        model_add_method(arena, klass, ACC_STATIC, "<clinit>", "()V");
    } else if (!is_interface && PERCENT(35)) {
        model_add_method(arena, klass, ACC_PUBLIC, "<init>", PICK_TEXT("()V", "(LT;)V", "(JLp/Mid;)V"));
        emit_load(&self->piece, 'L', 0);
        emit_member(&self->piece, OP_invokespecial, super_name, "<init>", "()V");
    } else {
        const char *type = method_type(self);
        model_add_method(arena, klass, ACC_PUBLIC | (PERCENT(30) ? ACC_STATIC : 0), "m", type);
    }
    emit_exit(self);
    place_last(self);
    if (version < 50)
        code_of(self)->max_stack = code_of(self)->max_locals = (Limit){true, self->first_local + LOCALS + 3};
    ClassModel *sub = model_add_class(arena, model, 52, ACC_SUPER, "TSub", is_interface ? OBJECT_CLASS : "T");
    if (is_interface) LIST_PUSH(arena, sub->interfaces, "T");
    add_members(arena, model_add_class(arena, model, 52, ACC_SUPER, "TBase", "p/Mid"), ACC_PROTECTED, "guarded");
}

static bool has_dead_code(Arena *arena, const ClassFile *file) {
    Depths depths;
    Bytes code = file->methods[0].code->code;
    if (!flow_depths(arena, file, &file->methods[0], &depths)) return true;
    Instruction instruction;
    for (uint32_t offset = 0; decode_instruction(code, offset, &instruction); offset += instruction.length)
        if (!depths.points[offset].reached) return true;
    return false;
}

/* Most edits break the same few rules, so no verdict may take more than its share of the stream. */
static bool is_wanted(Grower *self, const char *rule) {
    size_t count = (size_t)map_get(&self->verdict_counts, rule, strlen(rule));
    if (count > self->written / (*rule ? 16 : 3)) return false;
    map_put(&self->verdict_counts, rule, strlen(rule), (void *)(count + 1));
    return true;
}

/* Returns whether the method is worth growing on. Dead code seldom is, since type inference lets nearly any pass. */
static bool offer_case(Grower *self, const Case *test_case) {
    ClassPath path = {.parent = &self->library_path};
    VEC_FOREACH (klass, test_case->classes) class_path_add(&path, klass->name, klass->bytes);
    ClassError error;
    PathClass *klass = class_path_load(&path, "T", &error);
    bool is_valid = klass && class_path_link(klass, &error);
    if (klass && is_wanted(self, is_valid ? "" : error.rule)) {
        write_case_to_stream(test_case, 1);
        self->written++;
    }
    bool is_kept = is_valid && (PERCENT(3) || !has_dead_code(&path.arena, class_path_file(klass)));
    class_path_free(&path);
    return is_kept;
}

/* From here on the stack map stays as it is, whatever becomes of the code. */
static ClassModel *freeze(Grower *self, Bytes bytes) {
    ClassModel *klass =
        model_read_class(&self->arena, (Bytes){arena_copy(&self->arena, bytes.data, bytes.length), bytes.length});
    klass->methods.items[0]->code->max_stack.value += 3;
    klass->methods.items[0]->code->max_locals.value += 3;
    self->subroutines.count = 0;
    return klass;
}

static void grow_class(Grower *self, size_t count) {
    CaseModel model = {0};
    start_class(self, &model);
    ClassModel *kept = self->klass;
    size_t subroutines = 0;
    for (int left = BELOW(MOST_EDITS); left > 0 && self->written < count; left--) {
        model.classes.items[0] = self->klass = model_copy_class(&self->arena, kept);
        self->subroutines.count = subroutines;
        for (int edit = PICK(1, 1, 1, 2); edit > 0; edit--) RANDOM_PICK(&self->random, edits)(self);
        Case test_case = {0};
        if (model_write(&model, &self->library, &test_case, NULL) && offer_case(self, &test_case)) {
            kept =
                kept->major_version >= 50 && PERCENT(6) ? freeze(self, test_case.classes.items[0].bytes) : self->klass;
            subroutines = self->subroutines.count;
        }
        case_free(&test_case);
    }
    arena_free(&self->arena);
}

int main(int argc, char **argv) {
    if (argc != 3) fatal("usage: random_methods SEED COUNT");
    static ClassPath jdk;
    static Grower grower = {.library_path.parent = &jdk};
    jdk = class_path_of_jdk();
    grower.random.state = strtoull(argv[1], NULL, 10);
    write_library(&grower);
    for (size_t count = strtoull(argv[2], NULL, 10); grower.written < count;) grow_class(&grower, count);
    return 0;
}
