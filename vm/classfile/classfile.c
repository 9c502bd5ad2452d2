#include "vm/classfile/classfile.h"

#include "vm/classfile/class_attributes.h"
#include "vm/classfile/flags.h"
#include "vm/classfile/members.h"
#include "vm/classfile/pool.h"

#include <string.h>

enum { PREVIEW_MINOR_VERSION = 65535, FIRST_VERSION_WITH_PREVIEWS = 56 };

static bool is_object(const char *name) { return strcmp(name, "java/lang/Object") == 0; }

static bool check_version(Parser *parser, unsigned major, unsigned minor) {
    const char *name = parser->expected_name ? parser->expected_name : "The class";
    if (major < OLDEST_CLASS_VERSION)
        return REJECT(parser, major_version, "%s (class file version %u.%u) was compiled with an invalid major version",
                      name, major, minor);
    if (parser->flags & PARSE_FOR_LIMITS) return true;
    if (major > NEWEST_CLASS_VERSION)
        return REJECT(parser, major_version,
                      "%s has been compiled by a more recent version of the Java Runtime (class file version %u.%u), "
                      "this version of the Java Runtime only recognizes class file versions up to %d.0",
                      name, major, minor, NEWEST_CLASS_VERSION);
    if (major < FIRST_VERSION_WITH_PREVIEWS || minor == 0) return true;
    if (minor != PREVIEW_MINOR_VERSION)
        return REJECT(parser, minor_version,
                      "%s (class file version %u.%u) was compiled with an invalid non-zero minor version", name, major,
                      minor);
    if (major != NEWEST_CLASS_VERSION)
        return REJECT(parser, preview_version,
                      "%s (class file version %u.%u) was compiled with preview features that are unsupported", name,
                      major, minor);
    return REQUIRE(parser, parser->flags & PARSE_PREVIEW, preview_version,
                   "Preview features are not enabled for %s (class file version %u.%u). "
                   "Try running with '--enable-preview'",
                   name, major, minor);
}

static bool parse_magic_and_version(Parser *parser, Reader *reader) {
    ClassFile *file = parser->file;
    if (!can_read(parser, reader, 8)) return false;
    uint32_t magic = take_u4(reader);
    if (magic != 0xcafebabe) return REJECT(parser, magic, "Incompatible magic value %u", magic);
    file->minor_version = take_u2(reader);
    file->major_version = take_u2(reader);
    return check_version(parser, file->major_version, file->minor_version);
}

static bool names_class(const Parser *parser, uint16_t index) {
    return has_tag(parser, index, CONSTANT_Class) && *pool_text(parser->file, index) != '[';
}

/* Reads from access_flags to super_class, and vouches for the count of interfaces. */
static bool parse_identity(Parser *parser, Reader *reader) {
    ClassFile *file = parser->file;
    if (!can_read(parser, reader, 8)) return false;
    file->access = take_u2(reader);
    file->this_class = take_u2(reader);
    file->super_class = take_u2(reader);
    if (!check_class_flags(parser, &file->access, false)) return false;
    if (parser->module_constant)
        return REJECT(parser, module_constant, "Constant %u is a module or package", parser->module_constant);
    if (!names_class(parser, file->this_class))
        return REJECT(parser, this_class, "Invalid this class index %u", file->this_class);
    file->name = pool_text(file, file->this_class);
    if (parser->expected_name && strcmp(parser->expected_name, file->name) != 0)
        return REJECT(parser, wrong_name, "%s (wrong name: %s)", parser->expected_name, file->name);
    if (!file->super_class && is_object(file->name)) return true;
    if (!names_class(parser, file->super_class))
        return REJECT(parser, super_class, "Invalid superclass index %u", file->super_class);
    file->super_name = pool_text(file, file->super_class);
    return true;
}

static bool check_distinct_interfaces(Parser *parser) {
    const ClassFile *file = parser->file;
    Keys names = {0};
    for (uint32_t index = 0; index < file->interfaces.count; index++)
        VEC_PUSH(names, text_identity(parser, file->constants[file->interfaces.items[index]].first));
    const uint64_t *repeat = sort_and_find_repeat(&names);
    bool are_distinct = REQUIRE(parser, !repeat, duplicate_interface, "Duplicate interface name \"%s\"",
                                pool_utf8(file, (uint16_t)*repeat));
    VEC_FREE(names);
    return are_distinct;
}

/* The file's list grows with each good entry, for ClassError.partial. */
static bool parse_interfaces(Parser *parser, Reader *reader) {
    uint16_t count = take_u2(reader);
    uint16_t *items = ARENA_NEW(parser->arena, uint16_t, count);
    IndexList *good = &parser->file->interfaces;
    good->items = items;
    parser->error->partial = parser->file;
    for (; good->count < count; good->count++) {
        if (!can_read(parser, reader, 2)) return false;
        uint16_t index = items[good->count] = take_u2(reader);
        if (!names_class(parser, index) || is_object(parser->file->name))
            return REJECT(parser, superinterface, "Invalid interface index %u", index);
    }
    return is_trusted(parser) || count < 2 || check_distinct_interfaces(parser);
}

static bool parse_file(Parser *parser) {
    const ClassFile *file = parser->file;
    if (file->bytes.length == 0) return REJECT(parser, truncated, "Truncated class file");
    Reader reader = {.at = file->bytes.data, .end = file->bytes.data + file->bytes.length};
    if (!parse_magic_and_version(parser, &reader) || !parse_pool(parser, &reader) || !parse_identity(parser, &reader) ||
        !parse_interfaces(parser, &reader) || !parse_fields(parser, &reader) || !parse_methods(parser, &reader) ||
        !parse_class_attributes(parser, &reader))
        return false;
    if (reader.at != reader.end) return REJECT(parser, trailing_bytes, "Extra bytes at the end");
    return REQUIRE(parser, !(file->access & ACC_INTERFACE) || !file->super_name || is_object(file->super_name),
                   interface_superclass, "Interfaces must have java.lang.Object as superclass");
}

const ClassFile *classfile_parse_as(Arena *arena, Bytes bytes, const char *name, unsigned flags, ClassError *error) {
    ClassFile *file = ARENA_NEW(arena, ClassFile, 1);
    file->bytes = bytes;
    error->partial = NULL;
    Parser parser = {.arena = arena, .file = file, .error = error, .expected_name = name, .flags = flags};
    bool is_well_formed = parse_file(&parser);
    parser_free(&parser);
    return is_well_formed ? file : NULL;
}

const ClassFile *classfile_parse(Arena *arena, Bytes bytes, unsigned flags, ClassError *error) {
    return classfile_parse_as(arena, bytes, NULL, flags, error);
}

/* The pool may be full, so the name goes in entry 0, which no checked index leads to. */
void classfile_rename(const ClassFile *file, const char *name) {
    Constant *constants = (Constant *)file->constants;
    ((ClassFile *)file)->name = constants[0].text = name;
    constants[file->this_class].first = 0;
}
