#include "fuzz/model/attribute_reader.h"

/* The shape of a body (JVMS 4.7) is spelt in these letters:
 *   c  a pool index        1, 2  that many other bytes        *(...), #(...)  a count of two bytes or one, and its rows
 *   V  an element_value    T  a type annotation's target      N  an attribute */
#define ANNOTATION "c*(cV)"

static const struct {
    const char *name, *shape;
} shapes[] = {
    {"AnnotationDefault", "V"},
    {"ConstantValue", "c"},
    {"EnclosingMethod", "cc"},
    {"Exceptions", "*(c)"},
    {"InnerClasses", "*(ccc2)"},
    {"LocalVariableTable", "*(22cc2)"},
    {"LocalVariableTypeTable", "*(22cc2)"},
    {"MethodParameters", "#(c2)"},
    {"Module", "c2c*(c2c)*(c2*(c))*(c2*(c))*(c)*(c*(c))"},
    {"ModuleMainClass", "c"},
    {"ModulePackages", "*(c)"},
    {"NestHost", "c"},
    {"NestMembers", "*(c)"},
    {"PermittedSubclasses", "*(c)"},
    {"Record", "*(cc*(N))"},
    {"RuntimeInvisibleAnnotations", "*(" ANNOTATION ")"},
    {"RuntimeInvisibleParameterAnnotations", "#(*(" ANNOTATION "))"},
    {"RuntimeInvisibleTypeAnnotations", "*(T#(2)" ANNOTATION ")"},
    {"RuntimeVisibleAnnotations", "*(" ANNOTATION ")"},
    {"RuntimeVisibleParameterAnnotations", "#(*(" ANNOTATION "))"},
    {"RuntimeVisibleTypeAnnotations", "*(T#(2)" ANNOTATION ")"},
    {"Signature", "c"},
    {"SourceFile", "c"},
};

enum { DEEPEST_SHAPE = 256 };

typedef struct {
    PoolReader *reader;
    AttributeModel *attribute;
    Input in; /* over the attribute's body */
    int depth;
} ShapeWalk;

static const char *shape_of(const char *name) {
    for (size_t i = 0; name && i < COUNT_OF(shapes); i++)
        if (strcmp(shapes[i].name, name) == 0) return shapes[i].shape;
    return "";
}

/* JVMS 4.7.16.1 */
static const char *element_value_shape(uint8_t tag) {
    switch (tag) {
    case 'e': return "cc";
    case '@': return ANNOTATION;
    case '[': return "*(V)";
    default: return "c";
    }
}

/* JVMS 4.7.20.1 */
static const char *target_shape(uint8_t target_type) {
    if (target_type <= 0x01 || target_type == 0x16) return "1";
    if (target_type >= 0x13 && target_type <= 0x15) return "";
    if (target_type == 0x40 || target_type == 0x41) return "*(222)";
    return target_type >= 0x47 ? "21" : "2";
}

static const char *skip_rows(const char *shape) {
    int open = 0;
    do {
        open += (*shape == '(') - (*shape == ')');
        shape++;
    } while (open > 0);
    return shape;
}

static const Symbol *take_symbol(ShapeWalk *walk) {
    const Symbol *symbol = read_symbol(walk->reader, take_u2(&walk->in));
    if (symbol) LIST_PUSH(walk->reader->arena, walk->attribute->uses, (SymbolUse){(uint32_t)walk->in.at - 2, symbol});
    return symbol;
}

static void walk_shape(ShapeWalk *walk, const char *shape);

static void walk_nested_attribute(ShapeWalk *walk) {
    const Symbol *name = take_symbol(walk);
    uint32_t length = take_u4(&walk->in);
    ShapeWalk inner = *walk;
    if (!input_skip(&walk->in, length)) return;
    inner.in.end = walk->in.at;
    walk_shape(&inner, shape_of(name ? name->text : NULL));
}

static void walk_shape(ShapeWalk *walk, const char *shape) {
    Input *in = &walk->in;
    in->failed |= ++walk->depth > DEEPEST_SHAPE;
    while (*shape && *shape != ')' && !in->failed) {
        char letter = *shape++;
        switch (letter) {
        case 'c': take_symbol(walk); break;
        case 'V': walk_shape(walk, element_value_shape(take_u1(in))); break;
        case 'T': walk_shape(walk, target_shape(take_u1(in))); break;
        case 'N': walk_nested_attribute(walk); break;
        case '*':
        case '#':
            for (uint32_t left = letter == '*' ? take_u2(in) : take_u1(in); left > 0 && !in->failed; left--)
                walk_shape(walk, shape + 1);
            shape = skip_rows(shape);
            break;
        default: input_skip(in, (size_t)(letter - '0')); break;
        }
    }
    walk->depth--;
}

AttributeModel *read_attribute(PoolReader *reader, const Part *part, AttributeList *list) {
    const char *name = read_attribute_name(reader, part);
    if (!name) return NULL;
    AttributeModel *attribute = attribute_add(reader->arena, list, name);
    Input in = attribute_input(reader, part);
    attribute->body.count = attribute->body.capacity = in.end - in.at;
    attribute->body.items = arena_copy(reader->arena, in.data + in.at, attribute->body.count);
    walk_shape(&(ShapeWalk){reader, attribute, {attribute->body.items, 0, attribute->body.count, false}, 0},
               shape_of(name));
    return attribute;
}
