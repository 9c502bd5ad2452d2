#include "vm/classfile/pool.h"

#include "vm/classfile/names.h"
#include "vm/classfile/utf8.h"

#include <string.h>

typedef bool ConstantCheck(Parser *parser, ConstantTag tag, Constant constant);
static ConstantCheck check_class, check_name_and_type, check_reference, check_method_handle, check_method_type;

typedef struct {
    uint8_t size;              /* of what follows the tag; 0 for a Utf8 or an unknown tag */
    uint8_t since;             /* the first major version that has it */
    ConstantTag first, second; /* what the operands refer to, where that is one kind of constant */
    ConstantCheck *check;      /* may rely on every constant's `first` and `second` */
} ConstantKind;

static const ConstantKind kinds[] = {
    [CONSTANT_Integer] = {.size = 4},
    [CONSTANT_Float] = {.size = 4},
    [CONSTANT_Long] = {.size = 8},
    [CONSTANT_Double] = {.size = 8},
    [CONSTANT_Class] = {2, 45, CONSTANT_Utf8, 0, check_class},
    [CONSTANT_String] = {2, 45, CONSTANT_Utf8, 0, NULL},
    [CONSTANT_Fieldref] = {4, 45, CONSTANT_Class, CONSTANT_NameAndType, check_reference},
    [CONSTANT_Methodref] = {4, 45, CONSTANT_Class, CONSTANT_NameAndType, check_reference},
    [CONSTANT_InterfaceMethodref] = {4, 45, CONSTANT_Class, CONSTANT_NameAndType, check_reference},
    [CONSTANT_NameAndType] = {4, 45, CONSTANT_Utf8, CONSTANT_Utf8, check_name_and_type},
    [CONSTANT_MethodHandle] = {3, 51, 0, 0, check_method_handle},
    [CONSTANT_MethodType] = {2, 51, CONSTANT_Utf8, 0, check_method_type},
    [CONSTANT_Dynamic] = {4, 55, 0, CONSTANT_NameAndType, check_reference},
    [CONSTANT_InvokeDynamic] = {4, 51, 0, CONSTANT_NameAndType, check_reference},
    [CONSTANT_Module] = {.size = 2, .since = 53},
    [CONSTANT_Package] = {.size = 2, .since = 53},
};

static bool check_class(Parser *parser, ConstantTag tag, Constant constant) {
    return check_class_name(parser, constant.first);
}

static bool check_method_type(Parser *parser, ConstantTag tag, Constant constant) {
    return check_method_descriptor(parser, constant.first);
}

static bool check_name_and_type(Parser *parser, ConstantTag tag, Constant constant) {
    if (*pool_utf8(parser->file, constant.second) == '(')
        return check_method_signature(parser, constant.first, constant.second);
    return check_field_signature(parser, constant.first, constant.second);
}

static bool check_reference(Parser *parser, ConstantTag tag, Constant constant) {
    Constant name_and_type = parser->file->constants[constant.second];
    const char *name = pool_utf8(parser->file, name_and_type.first);
    const char *descriptor = pool_utf8(parser->file, name_and_type.second);
    bool is_field = tag == CONSTANT_Fieldref || tag == CONSTANT_Dynamic;
    if (is_field == (*descriptor == '('))
        return REJECT(parser, reference_descriptor, "%s \"%s\" has illegal signature \"%s\"",
                      is_field ? "Field" : "Method", name, descriptor);
    if ((tag == CONSTANT_Dynamic || tag == CONSTANT_InvokeDynamic) && constant.first >= parser->bootstraps_needed)
        parser->bootstraps_needed = constant.first + 1U;
    return REQUIRE(parser, tag != CONSTANT_Methodref || *name != '<' || strcmp(name, "<clinit>") != 0,
                   reference_to_clinit, "Reference to method <clinit>");
}

static bool handle_may_refer_to(const Parser *parser, ReferenceKind kind, ConstantTag target) {
    switch (kind) {
    case REF_invokeVirtual:
    case REF_newInvokeSpecial: return target == CONSTANT_Methodref;
    case REF_invokeStatic:
    case REF_invokeSpecial:
        return target == CONSTANT_Methodref || (target == CONSTANT_InterfaceMethodref && since_version(parser, 52));
    case REF_invokeInterface: return target == CONSTANT_InterfaceMethodref;
    default: return target == CONSTANT_Fieldref;
    }
}

static bool check_method_handle(Parser *parser, ConstantTag tag, Constant constant) {
    uint16_t kind = constant.first;
    if (kind < REF_getField || kind > REF_invokeInterface)
        return REJECT(parser, handle_kind, "Bad method handle kind %u", kind);
    if (!handle_may_refer_to(parser, kind, pool_tag(parser->file, constant.second)))
        return REJECT(parser, handle_target, "Method handle of kind %u refers to constant %u", kind, constant.second);
    /* HotSpot leaves REF_invokeInterface of <init> to fail when it is resolved. */
    if (kind < REF_invokeVirtual || kind == REF_invokeInterface) return true;
    const char *name = pool_member(parser->file, constant.second).name;
    return REQUIRE(parser, (kind == REF_newInvokeSpecial) == (strcmp(name, "<init>") == 0), handle_constructor,
                   "Method handle of kind %u names %s", kind, name);
}

static bool check_constants(Parser *parser) {
    const ClassFile *file = parser->file;
    for (uint32_t index = 1; index < file->constant_count; index++) {
        const ConstantKind *kind = &kinds[file->tags[index]];
        Constant constant = file->constants[index];
        if ((kind->first && !has_tag(parser, constant.first, kind->first)) ||
            (kind->second && !has_tag(parser, constant.second, kind->second)))
            return REJECT(parser, constant_operand, "Constant %u has an invalid constant pool index", index);
    }
    for (uint32_t index = 1; index < file->constant_count; index++) {
        ConstantTag tag = file->tags[index];
        if (kinds[tag].check && !kinds[tag].check(parser, tag, file->constants[index])) return false;
    }
    return true;
}

/* Reads what follows the tag of any constant but a Utf8. */
static bool read_constant(Parser *parser, Reader *reader, uint8_t tag, Constant *constant) {
    if (tag >= COUNT_OF(kinds) || !kinds[tag].size) return REJECT(parser, constant_tag, "Unknown constant tag %u", tag);
    if (!since_version(parser, kinds[tag].since))
        return REJECT(parser, constant_version, "Class file version does not support constant tag %u", tag);
    if (!can_read(parser, reader, kinds[tag].size)) return false;
    if (tag == CONSTANT_Integer || tag == CONSTANT_Float) {
        constant->bits = take_u4(reader);
    } else if (tag == CONSTANT_Long || tag == CONSTANT_Double) {
        constant->bits = read_u8(take_bytes(reader, 8).data);
    } else {
        constant->first = tag == CONSTANT_MethodHandle ? take_u1(reader) : take_u2(reader);
        if (kinds[tag].size > 2) constant->second = take_u2(reader);
    }
    return true;
}

/* Where the pool's texts are in the file, and how much room they take with a terminator each. */
typedef struct {
    uint16_t *indexes;
    size_t count, size;
} Texts;

/* A Utf8 is left pointing at its length in the file. */
static bool read_constants(Parser *parser, Reader *reader, uint8_t *tags, Constant *constants, Texts *texts) {
    for (uint32_t index = 1, count = parser->file->constant_count; index < count; index++) {
        if (!can_read(parser, reader, 3)) return false;
        uint8_t tag = tags[index] = take_u1(reader);
        if (tag == CONSTANT_Utf8) {
            constants[index].text = (const char *)reader->at;
            size_t length = take_u2(reader);
            if (!can_read(parser, reader, length)) return false;
            take_bytes(reader, length);
            texts->indexes[texts->count++] = (uint16_t)index;
            texts->size += length + 1;
            continue;
        }
        if (!read_constant(parser, reader, tag, &constants[index])) return false;
        if (tag == CONSTANT_Module || tag == CONSTANT_Package) parser->module_constant = (uint16_t)index;
        if ((tag == CONSTANT_Long || tag == CONSTANT_Double) && ++index == count)
            return REJECT(parser, wide_constant, "A long or double ends past the constant pool");
    }
    return true;
}

/* Counts the bytes outside 1 to 127, in a loop that the compiler turns into vector code. */
static size_t count_unusual_bytes(const char *bytes, size_t size) {
    uint32_t count = 0;
    for (size_t at = 0; at < size; at++) count += (int8_t)bytes[at] <= 0;
    return count;
}

static bool check_text(Parser *parser, Bytes text) {
    return REQUIRE(parser, utf8_is_valid(text, !since_version(parser, 48)), utf8,
                   "Illegal UTF8 string in constant pool");
}

/* Moves the texts into one zeroed block, where each gets its terminator. Most pools are all ASCII, and need no look at
 * each text. */
static bool copy_texts(Parser *parser, Constant *constants, const Texts *texts) {
    char *block = arena_alloc(parser->arena, texts->size), *next = block;
    for (size_t i = 0; i < texts->count; i++) {
        Constant *constant = &constants[texts->indexes[i]];
        size_t length = read_u2((const uint8_t *)constant->text);
        constant->text = memcpy(next, constant->text + 2, length);
        next += length + 1;
    }
    if (is_trusted(parser) || count_unusual_bytes(block, texts->size) == texts->count) return true;
    for (size_t i = texts->count; i-- > 0;) {
        const char *text = constants[texts->indexes[i]].text;
        if (!check_text(parser, (Bytes){(const uint8_t *)text, (size_t)(next - 1 - text)})) return false;
        next = (char *)text;
    }
    return true;
}

/* Ends each text with a NUL in place of the next constant's tag. The last has to move back over its length. */
static bool end_texts(Parser *parser, Constant *constants, const Texts *texts) {
    for (size_t i = 0; i < texts->count; i++) {
        Constant *constant = &constants[texts->indexes[i]];
        char *text = (char *)constant->text + 2;
        Bytes bytes = {(const uint8_t *)text, read_u2((const uint8_t *)constant->text)};
        if (!is_trusted(parser) && !check_text(parser, bytes)) return false;
        if (i + 1 == texts->count) text = memmove(text - 1, text, bytes.length);
        text[bytes.length] = 0;
        constant->text = text;
    }
    return true;
}

bool parse_pool(Parser *parser, Reader *reader) {
    ClassFile *file = parser->file;
    if (!take_count(parser, reader, 1, &file->constant_count)) return false;
    uint16_t count = file->constant_count;
    if (count == 0) return REJECT(parser, pool_count, "Illegal constant pool size 0");
    uint8_t *tags = ARENA_NEW(parser->arena, uint8_t, count);
    Constant *constants = ARENA_NEW(parser->arena, Constant, count);
    file->tags = tags;
    file->constants = constants;
    parser->facts = xcalloc(count, sizeof(TextFacts));
    Texts texts = {.indexes = xrealloc(NULL, count * sizeof *texts.indexes)};
    Reader rest = *reader;
    bool is_read = read_constants(parser, &rest, tags, constants, &texts) &&
                   (parser->flags & PARSE_IN_PLACE ? end_texts : copy_texts)(parser, constants, &texts);
    *reader = rest;
    free(texts.indexes);
    return is_read && (is_trusted(parser) || parser->module_constant || check_constants(parser));
}
