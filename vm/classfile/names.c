#include "vm/classfile/names.h"

#include "vm/classfile/descriptor.h"
#include "vm/classfile/identifiers.def"
#include "vm/classfile/utf8.h"

#include <string.h>

typedef enum {
    ROLE_CLASS_NAME = 1,
    ROLE_FIELD_NAME = 2,
    ROLE_METHOD_NAME = 4,
    ROLE_FIELD_DESCRIPTOR = 8,
    ROLE_METHOD_DESCRIPTOR = 16,
} TextRole;

/* The roles in which a character ends a name (JVMS 4.2). */
enum { ANY_NAME = ROLE_CLASS_NAME | ROLE_FIELD_NAME | ROLE_METHOD_NAME };
static const uint8_t ends_name[256] = {
    ['\0'] = ANY_NAME,
    ['.'] = ANY_NAME,
    [';'] = ANY_NAME,
    ['['] = ANY_NAME,
    ['/'] = ROLE_FIELD_NAME | ROLE_METHOD_NAME,
    ['<'] = ROLE_METHOD_NAME,
    ['>'] = ROLE_METHOD_NAME,
};

/* `bounds` alternates between the first code point of a range and the first one after it. */
static bool in_ranges(const uint32_t *bounds, size_t count, uint32_t code_point) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (bounds[middle] <= code_point)
            low = middle + 1;
        else
            high = middle;
    }
    return low % 2 == 1;
}

/* Moves past one character of a Java identifier, if there is one. A control character counts as one only when it
 * takes several bytes. */
static bool take_identifier_character(const char **text, bool is_first) {
    const char *next = *text;
    uint32_t code_point = utf8_next_code_point(&next, next + strnlen(next, 6));
    if (next == *text + 1 && (code_point < ' ' || code_point == 0x7f)) return false;
    if (!in_ranges(identifier_starts, COUNT_OF(identifier_starts), code_point) &&
        (is_first || !in_ranges(other_identifier_parts, COUNT_OF(other_identifier_parts), code_point)))
        return false;
    *text = next;
    return true;
}

/* Before version 49 names are Java identifiers. HotSpot lets a class's name start or end with a slash, and a digit
 * follow one. */
static const char *skip_identifier(const char *name, TextRole role) {
    const char *at = name;
    while (*at) {
        if (*at == '/' && role == ROLE_CLASS_NAME) {
            if (*++at == '/') return NULL;
        } else if (!take_identifier_character(&at, at == name)) {
            break;
        }
    }
    return at == name ? NULL : at;
}

/* Each `skip` returns the end of the thing that starts at its text, or NULL if none does. */
static const char *skip_name(const Parser *parser, const char *name, TextRole role) {
    if (!since_version(parser, 49)) return skip_identifier(name, role);
    bool after_slash = true, has_empty_part = false;
    for (; !(ends_name[(uint8_t)*name] & role); name++) {
        has_empty_part |= after_slash & (*name == '/');
        after_slash = *name == '/';
    }
    return has_empty_part || after_slash ? NULL : name;
}

static const char *skip_type(const Parser *parser, const char *type) {
    const char *element = type;
    while (*element == '[') element++;
    if (element - type > MAX_ARRAY_DIMENSIONS) return NULL;
    switch (*element) {
    case 'B':
    case 'C':
    case 'D':
    case 'F':
    case 'I':
    case 'J':
    case 'S':
    case 'Z': return element + 1;
    case 'L': {
        const char *end = skip_name(parser, element + 1, ROLE_CLASS_NAME);
        return end && *end == ';' ? end + 1 : NULL;
    }
    default: return NULL;
    }
}

static const char *skip_method_descriptor(const Parser *parser, const char *descriptor, TextFacts *facts) {
    if (*descriptor != '(') return NULL;
    int slots = 0;
    const char *type = descriptor + 1;
    while (*type != ')') {
        slots += type_slots(*type);
        type = skip_type(parser, type);
        if (!type) return NULL;
    }
    facts->parameter_slots = slots < UINT16_MAX ? (uint16_t)slots : UINT16_MAX;
    facts->returns_void = type[1] == 'V';
    return facts->returns_void ? type + 2 : skip_type(parser, type + 1);
}

static const char *skip_text(const Parser *parser, const char *text, TextRole role, TextFacts *facts) {
    if (role == ROLE_METHOD_DESCRIPTOR) return skip_method_descriptor(parser, text, facts);
    if (role == ROLE_FIELD_DESCRIPTOR || (role == ROLE_CLASS_NAME && *text == '[')) return skip_type(parser, text);
    bool is_initializer = *text == '<' && (strcmp(text, "<init>") == 0 || strcmp(text, "<clinit>") == 0);
    if ((role == ROLE_METHOD_NAME && is_initializer) || (parser->flags & PARSE_RELAXED_NAMES))
        return text + strlen(text);
    return skip_name(parser, text, role);
}

static bool is_legal(Parser *parser, uint16_t index, TextRole role) {
    TextFacts *facts = &parser->facts[index];
    if (is_trusted(parser) || (facts->legal_as & role)) return true;
    const char *end = skip_text(parser, pool_utf8(parser->file, index), role, facts);
    if (!end || *end) return false;
    facts->legal_as |= role;
    return true;
}

bool check_class_name(Parser *parser, uint16_t name) {
    return REQUIRE(parser, is_legal(parser, name, ROLE_CLASS_NAME), class_name, "Illegal class name \"%s\"",
                   pool_utf8(parser->file, name));
}

bool check_field_name(Parser *parser, uint16_t name) {
    return REQUIRE(parser, is_legal(parser, name, ROLE_FIELD_NAME), field_name, "Illegal field name \"%s\"",
                   pool_utf8(parser->file, name));
}

bool check_field_descriptor(Parser *parser, uint16_t descriptor) {
    return REQUIRE(parser, is_legal(parser, descriptor, ROLE_FIELD_DESCRIPTOR), field_descriptor,
                   "Illegal field descriptor \"%s\"", pool_utf8(parser->file, descriptor));
}

bool check_method_descriptor(Parser *parser, uint16_t descriptor) {
    return REQUIRE(parser, is_legal(parser, descriptor, ROLE_METHOD_DESCRIPTOR), method_descriptor,
                   "Illegal method descriptor \"%s\"", pool_utf8(parser->file, descriptor));
}

bool check_method_signature(Parser *parser, uint16_t name, uint16_t descriptor) {
    if (is_trusted(parser)) return true;
    const char *text = pool_utf8(parser->file, name);
    if (!is_legal(parser, name, ROLE_METHOD_NAME))
        return REJECT(parser, method_name, "Illegal method name \"%s\"", text);
    if (!check_method_descriptor(parser, descriptor)) return false;
    if (*text != '<') return true;
    const TextFacts *facts = &parser->facts[descriptor];
    if (!facts->returns_void) return REJECT(parser, initializer_result, "Method %s does not return void", text);
    return REQUIRE(parser, facts->parameter_slots == 0 || !since_version(parser, 51) || strcmp(text, "<clinit>") != 0,
                   clinit_parameters, "Method <clinit> has parameters");
}
