/* mutant_classes SEED COUNT reads a stream of cases for ci/verdicts/compare.py, and writes one of mutants: of the later
 * cases' first classes, or where there are none, of the first case's classes. A mutant keeps one method's code, since
 * HotSpot verifies methods in no fixed order. */
#include "fuzz/model/builder.h"
#include "fuzz/model/outline.h"
#include "fuzz/model/reader.h"
#include "fuzz/model/writer.h"
#include "tests/native/case_stream.h"
#include "tests/native/choices.h"

enum { MUTANTS_OF_A_CLASS = 8 };

typedef struct {
    Random random;
    Arena arena;
    ClassModel *klass;
    CodeModel *code; /* or NULL */
    VEC(uint8_t) bytes;
} Mutator;

/* ---- Names and constants ---- */

/* Pieces of names and descriptors, legal or not: the last are an overlong A, a NUL, a letter, a sign, a letter past
 * U+FFFF, half of one, and a control character. */
static const char *odd_text(Mutator *self) {
    const char *text = "";
    for (int left = PICK(0, 1, 1, 2, 2, 3, 3, 4, 5); left > 0; left--)
        text =
            arena_format(&self->arena, "%s%s", text,
                         PICK_TEXT("a", "a", "a", "/", "/", ".", ";", "[", "<", ">", "(", ")", "L", "I", "V", "1", "$",
                                   "-", " ", "<init>", "<clinit>", "\xc1\x81", "\xc1\x9b", "\xc0\xaf", "\xc0\x80",
                                   "\xc3\xa9", "\xc3\x97", "\xed\xa0\x81\xed\xb0\x80", "\xed\xa0\x81", "\x01"));
    return text;
}

static const char *any_name(Mutator *self) {
    return PERCENT(50) ? odd_text(self) : PICK_TEXT("a", "a", "b", "<init>", "<clinit>");
}

static const char *any_field_type(Mutator *self) {
    if (PERCENT(55)) return PICK_TEXT("I", "J", "F", "D", "Z", "V", "[I", "[V", "Ljava/lang/String;", "LT;");
    if (PERCENT(10)) return arena_format(&self->arena, "%sI", repeated_text(&self->arena, '[', 254 + BELOW(3)));
    if (PERCENT(20)) return odd_text(self);
    const char *start = PICK_TEXT("L", "L", "[L");
    return arena_format(&self->arena, "%s%s;", start, odd_text(self));
}

static const char *any_method_type(Mutator *self) {
    const char *parameters = PERCENT(50) ? "" : any_field_type(self);
    if (PERCENT(10))
        parameters = PERCENT(50) ? repeated_text(&self->arena, 'I', 254 + BELOW(3))
                                 : repeated_text(&self->arena, 'J', 127 + BELOW(2));
    return arena_format(&self->arena, "(%s)%s", parameters, PERCENT(65) ? "V" : any_field_type(self));
}

static const char *any_descriptor(Mutator *self, bool of_method) {
    return of_method != PERCENT(8) ? any_method_type(self) : any_field_type(self);
}

static const char *any_class(Mutator *self) {
    if (PERCENT(30)) return PERCENT(50) ? odd_text(self) : any_field_type(self);
    return PICK_TEXT(self->klass->name, "A", "B", "C", "[I", OBJECT_CLASS, "java/lang/Runnable");
}

static const Symbol *constant_of(Mutator *self, ConstantTag tag) {
    Arena *arena = &self->arena;
    switch (tag) {
    case CONSTANT_Integer ... CONSTANT_Double: return symbol_number(arena, tag, 1);
    case CONSTANT_Class: return symbol_class(arena, any_class(self));
    case CONSTANT_MethodType: return symbol_text(arena, tag, any_descriptor(self, true));
    case CONSTANT_Fieldref ... CONSTANT_NameAndType: {
        const char *name = any_name(self);
        return symbol_member(arena, tag, "A", name, any_descriptor(self, tag != CONSTANT_Fieldref));
    }
    case CONSTANT_MethodHandle: {
        ReferenceKind kind = (ReferenceKind)BELOW(11);
        return symbol_handle(arena, kind, constant_of(self, CONSTANT_Fieldref + BELOW(3)));
    }
    case CONSTANT_Dynamic:
    case CONSTANT_InvokeDynamic: {
        const Symbol *handle =
            symbol_handle(arena, REF_invokeStatic, symbol_member(arena, CONSTANT_Methodref, "A", "a", "()V"));
        const Symbol *argument =
            constant_of(self, PICK(CONSTANT_Utf8, CONSTANT_Long, CONSTANT_String, CONSTANT_Fieldref, CONSTANT_Dynamic));
        const char *name = any_name(self);
        const char *type = any_descriptor(self, tag == CONSTANT_InvokeDynamic);
        return symbol_dynamic(arena, tag, name, type, PERCENT(95) ? handle : argument, &argument, (size_t)BELOW(2));
    }
    default: return symbol_text(arena, tag, any_name(self));
    }
}

static const Symbol *any_constant(Mutator *self) {
    return constant_of(
        self, PICK(1, 3, 4, 5, 6, 7, 7, 8, 9, 9, 10, 10, 11, 11, 12, 12, 15, 15, 15, 16, 17, 17, 18, 18, 19, 20));
}

static uint16_t any_flags(Mutator *self) {
    uint16_t flags = 0;
    for (int left = BELOW(4); left > 0; left--) flags |= 1 << BELOW(16);
    return flags;
}

/* ---- Attributes ---- */

/* A body as letters. Constants: c a Class, n a name, t a field type, m a NameAndType, x any. Numbers: f flags, s a
 * small one. 1 and 2 are counts of that size, for all that follows. A is a nested table of attributes. */
static const struct {
    const char *name, *body;
} shapes[] = {
    {"ConstantValue", "x"},
    {"Code", "ssss"},
    {"StackMapTable", "2s"},
    {"Exceptions", "2c"},
    {"InnerClasses", "2ccnf"},
    {"InnerClasses", "2ccnf"},
    {"EnclosingMethod", "cm"},
    {"Synthetic", ""},
    {"Signature", "t"},
    {"SourceFile", "n"},
    {"SourceDebugExtension", "s"},
    {"LineNumberTable", "2ss"},
    {"LocalVariableTable", "2ssnts"},
    {"LocalVariableTypeTable", "2ssnts"},
    {"Deprecated", ""},
    {"RuntimeVisibleAnnotations", "2ts"},
    {"RuntimeInvisibleAnnotations", "2ts"},
    {"RuntimeVisibleParameterAnnotations", "1s"},
    {"RuntimeInvisibleParameterAnnotations", "1s"},
    {"RuntimeVisibleTypeAnnotations", "2s"},
    {"RuntimeInvisibleTypeAnnotations", "2s"},
    {"AnnotationDefault", "s"},
    {"BootstrapMethods", "2x2x"},
    {"MethodParameters", "1nf"},
    {"NestHost", "c"},
    {"NestMembers", "2c"},
    {"Record", "2ntA"},
    {"PermittedSubclasses", "2c"},
    {"Module", "s"},
    {"ModulePackages", "2x"},
    {"ModuleMainClass", "c"},
    {"Unknown", "s"},
};

static const Symbol *constant_for(Mutator *self, char letter) {
    if (PERCENT(8)) return NULL;
    if (letter == 'x' || PERCENT(3)) return any_constant(self);
    if (letter == 'c') return constant_of(self, CONSTANT_Class);
    if (letter == 'm') return symbol_member(&self->arena, CONSTANT_NameAndType, NULL, "a", "()V");
    const char *text = letter == 'n' ? PERCENT(80) ? "a" : any_name(self)
                       : PERCENT(80) ? PICK_TEXT("I", "J")
                                     : any_field_type(self);
    return symbol_text(&self->arena, CONSTANT_Utf8, text);
}

static void put_body(Mutator *self, AttributeModel *attribute, const char *shape);

static void put_nested_attributes(Mutator *self, AttributeModel *attribute) {
    int count = BELOW(3);
    size_t kind = (size_t)BELOW(COUNT_OF(shapes));
    attribute_put(&self->arena, attribute, (uint32_t)count, 2);
    for (; count > 0; count--) {
        attribute_put_symbol(&self->arena, attribute, symbol_text(&self->arena, CONSTANT_Utf8, shapes[kind].name));
        attribute_put(&self->arena, attribute, 0, 4);
        size_t start = attribute->body.count;
        put_body(self, attribute, shapes[kind].body);
        attribute->body.items[start - 1] = (uint8_t)(attribute->body.count - start);
    }
}

static void put_body(Mutator *self, AttributeModel *attribute, const char *shape) {
    for (; *shape && *shape != '1' && *shape != '2'; shape++) {
        if (*shape == 'A')
            put_nested_attributes(self, attribute);
        else if (*shape == 'f' || *shape == 's')
            attribute_put(&self->arena, attribute,
                          *shape == 'f' ? PERCENT(70) ? 0 : any_flags(self) : PICK(0, 0, 0, 1, 1, 2, 5), 2);
        else
            attribute_put_symbol(&self->arena, attribute, constant_for(self, *shape));
    }
    if (!*shape) return;
    int count = PICK(0, 1, 1, 2, 2, 3, 4);
    attribute_put(&self->arena, attribute, (uint32_t)count, *shape - '0');
    for (; count > 0; count--) put_body(self, attribute, shape + 1);
}

static MemberModel *any_member(Mutator *self, bool is_method) {
    MemberList *members = is_method ? &self->klass->methods : &self->klass->fields;
    if (members->count && PERCENT(60)) return RANDOM_ITEM(&self->random, *members);
    uint16_t access = (uint16_t)(is_method ? self->klass->access & ACC_INTERFACE ? ACC_ABSTRACT : ACC_NATIVE
                                           : ACC_STATIC | ACC_FINAL);
    return (is_method ? model_add_method : model_add_field)(&self->arena, self->klass, ACC_PUBLIC | access, "a",
                                                            is_method ? "()V" : "I");
}

static AttributeList *any_attributes(Mutator *self) {
    if (self->code && PERCENT(25)) return &self->code->attributes;
    return PERCENT(50) ? &self->klass->attributes : &any_member(self, PERCENT(60))->attributes;
}

static void add_attribute(Mutator *self) {
    AttributeList *list = any_attributes(self);
    size_t kind = (size_t)BELOW(COUNT_OF(shapes));
    if (PERCENT(70)) attribute_remove(list, shapes[kind].name);
    for (int left = PICK(1, 1, 1, 2); left > 0; left--) {
        AttributeModel *attribute = attribute_add(&self->arena, list, shapes[kind].name);
        put_body(self, attribute, shapes[kind].body);
        if (PERCENT(8)) attribute_put(&self->arena, attribute, 0, PICK(1, 2, 4));
        if (PERCENT(8)) attribute->body.count = (size_t)BELOW(attribute->body.count);
    }
}

/* Rows that repeat, disagree, or lead round in a circle. */
static void add_inner_classes(Mutator *self) {
    for (int left = PICK(1, 2, 3, 4); left > 0; left--) {
        const char *inner = PICK_TEXT("A", "B", "C", self->klass->name);
        const char *outer = PICK_TEXT("A", "B", "C", "D", NULL, NULL);
        attribute_add_inner_class(&self->arena, &self->klass->attributes, inner, outer, "a",
                                  PERCENT(85) ? 0 : any_flags(self));
    }
}

static void add_class_lists(Mutator *self) {
    AttributeList *list = &self->klass->attributes;
    self->klass->major_version = (uint16_t)PICK(54, 55, 60, 61, 61, 61);
    if (PERCENT(50)) attribute_add_symbol(&self->arena, list, "NestHost", constant_for(self, 'c'));
    const char *name = PICK_TEXT("NestMembers", "PermittedSubclasses");
    attribute_add_class(&self->arena, list, name, any_class(self));
    if (PERCENT(30)) self->klass->access |= ACC_FINAL;
}

static void change_attribute(Mutator *self) {
    AttributeList *list = any_attributes(self);
    if (!list->count) return;
    size_t index = (size_t)BELOW(list->count);
    AttributeModel attribute = list->items[index];
    if (PERCENT(30)) LIST_REMOVE(*list, index);
    if (PERCENT(30)) attribute.name = RANDOM_PICK(&self->random, shapes).name;
    if (PERCENT(50)) list = any_attributes(self);
    LIST_PUSH(&self->arena, *list, attribute);
}

/* ---- Declarations and code ---- */

static void change_version(Mutator *self) {
    self->klass->major_version = (uint16_t)(PERCENT(50) ? PICK(48, 49, 49, 50, 61, 61, 61) : 44 + BELOW(19));
    self->klass->minor_version = (uint16_t)PICK(0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 65535);
}

static void add_constant(Mutator *self) { LIST_PUSH(&self->arena, self->klass->spare_constants, any_constant(self)); }

static void change_header(Mutator *self) {
    ClassModel *klass = self->klass;
    if (PERCENT(60))
        klass->access ^= any_flags(self);
    else if (PERCENT(50))
        klass->super_name = PERCENT(20) ? NULL : any_class(self);
    else
        for (int left = PICK(1, 2); left > 0; left--) LIST_PUSH(&self->arena, klass->interfaces, any_class(self));
}

static void change_member(Mutator *self) {
    bool is_method = PERCENT(65);
    MemberModel *member = any_member(self, is_method);
    if (PERCENT(60)) member->access ^= any_flags(self);
    if (PERCENT(30)) member->name = any_name(self);
    if (PERCENT(30)) member->descriptor = any_descriptor(self, is_method);
}

static void change_code(Mutator *self) {
    if (!self->code) return;
    InsnList *insns = &self->code->insns;
    Insn other = RANDOM_ITEM(&self->random, *insns);
    size_t index = (size_t)BELOW(insns->count);
    if (!insn_is_real(&other) || !insn_is_real(&insns->items[index])) return;
    if (PERCENT(30))
        LIST_INSERT(&self->arena, *insns, index, other);
    else if (PERCENT(30) && insns->count > 1)
        LIST_REMOVE(*insns, index);
    else
        insns->items[index] = other;
}

static void change_variable(Mutator *self) {
    if (!self->code || !self->code->variables.count) return;
    VariableModel variable = RANDOM_ITEM(&self->random, self->code->variables);
    variable.generic = PERCENT(50);
    if (PERCENT(30)) variable.name = any_name(self);
    if (PERCENT(30)) variable.type = any_field_type(self);
    LIST_PUSH(&self->arena, self->code->variables, variable);
}

static void (*const model_edits[])(Mutator *) = {
    add_inner_classes, add_class_lists,  add_attribute, add_attribute, add_attribute,
    add_attribute,     change_attribute, add_constant,  add_constant,  change_header,
    change_member,     change_member,    change_code,   change_code,   change_variable,
};

/* ---- Bytes ---- */

static Part any_part(Mutator *self, const Outline *outline) {
    Part whole = {.end = self->bytes.count};
    const PartTable *table = PERCENT(65)   ? &outline->methods
                             : PERCENT(50) ? &outline->constants
                             : PERCENT(50) ? &outline->attributes
                                           : NULL;
    Part part = whole;
    for (; table && table->parts.count; table = PERCENT(90) ? &part.attributes : &part.handlers) {
        part = RANDOM_ITEM(&self->random, table->parts);
        if (part.is_code && PERCENT(50)) break;
    }
    if (table != &outline->constants && part.end - part.start > ATTRIBUTE_HEADER_SIZE && PERCENT(85))
        part.start += ATTRIBUTE_HEADER_SIZE;
    return part.start < part.end ? part : whole;
}

static void change_bytes(Mutator *self) {
    Outline outline = outline_class(&self->arena, (Bytes){self->bytes.items, self->bytes.count});
    Part part = any_part(self, &outline);
    size_t at = part.start + BELOW(part.end - part.start);
    uint8_t *byte = &self->bytes.items[at];
    switch (BELOW(20)) {
    case 0: LIST_REMOVE(self->bytes, at); break;
    case 1: LIST_INSERT(&self->arena, self->bytes, at, 0); break;
    case 2 ... 5: *byte ^= 1 << BELOW(8); break;
    case 6 ... 8: *byte = (uint8_t)PICK(0, 0, 1, 0x7f, 0x80, 0xff); break;
    case 9 ... 12: *byte = (uint8_t)BELOW(256); break;
    default: *byte += PICK(-2, -1, -1, 1, 1, 2); break;
    }
}

/* ---- The stream ---- */

/* Keeps a field, and a method with code or one without. */
static void keep_one_method(Mutator *self, ClassModel *klass) {
    if (klass->methods.count) {
        klass->methods.items[0] = RANDOM_ITEM(&self->random, klass->methods);
        klass->methods.count = 1;
    }
    if (klass->fields.count > 1 && PERCENT(70)) klass->fields.count = 1;
}

static bool write_mutant(Mutator *self, const ClassModel *original, const Case *companions) {
    self->klass = model_copy_class(&self->arena, original);
    keep_one_method(self, self->klass);
    self->code = self->klass->methods.count ? self->klass->methods.items[0]->code : NULL;
    if (PERCENT(50)) change_version(self);
    int model_edit_count = PICK(0, 0, 0, 1, 1, 1, 1, 2);
    for (int left = model_edit_count; left > 0; left--) RANDOM_PICK(&self->random, model_edits)(self);
    CaseModel model = {0};
    LIST_PUSH(&self->arena, model.classes, self->klass);
    Case mutant = {0};
    bool is_written = model_write(&model, NULL, &mutant, NULL);
    if (is_written) {
        Bytes *bytes = &mutant.classes.items[0].bytes;
        self->bytes = (__typeof__(self->bytes)){(uint8_t *)bytes->data, bytes->length, bytes->length};
        for (int left = model_edit_count ? PERCENT(10) : PICK(0, 1, 1, 1, 1, 2); left > 0; left--) change_bytes(self);
        *bytes = (Bytes){self->bytes.items, self->bytes.count};
        for (size_t i = 1; companions && i < companions->classes.count; i++)
            VEC_PUSH(mutant.classes, companions->classes.items[i]);
        write_case_to_stream(&mutant, 1);
    }
    case_free(&mutant);
    return is_written;
}

int main(int argc, char **argv) {
    if (argc != 3) fatal("usage: mutant_classes SEED COUNT");
    static VEC(Case) cases;
    uint32_t tried = 0;
    for (Case test_case = {0}; read_case(&test_case, &tried); test_case = (Case){0}) VEC_PUSH(cases, test_case);
    if (!cases.count) fatal("there is no case to mutate");
    write_case_to_stream(&cases.items[0], 0);
    Mutator mutator = {.random = {strtoull(argv[1], NULL, 10)}};
    for (size_t left = strtoull(argv[2], NULL, 10); left > 0; arena_free(&mutator.arena)) {
        const Case *source = cases.count > 1 ? &cases.items[1 + random_below(&mutator.random, cases.count - 1)] : NULL;
        CaseClass klass = source ? source->classes.items[0] : RANDOM_ITEM(&mutator.random, cases.items[0].classes);
        ClassModel *original = model_read_class(&mutator.arena, klass.bytes);
        if (original) original->name = klass.name;
        for (int i = 0; original && i < MUTANTS_OF_A_CLASS && left > 0; i++)
            left -= write_mutant(&mutator, original, source);
    }
    return 0;
}
