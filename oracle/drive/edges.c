#include "oracle/drive/edges.h"

#include "vm/classfile/descriptor.h"

#include <float.h>
#include <math.h>

typedef struct {
    int32_t as_int;
    int64_t as_long;
    float as_float;
    double as_double;
    int16_t as_short; /* a char too */
    int8_t as_byte;
    const char *as_string;
} Edge;

/* Stored findings depend on these values and on their order. */
static const Edge edges[EDGE_COUNT] = {
    {0, 0, 0.0F, 0.0, 0, 0, ""},
    {1, 1, 1.0F, 1.0, 1, 1, "a"},
    {-1, -1, -1.0F, -1.0, -1, -1, NULL},
    {2, 2, -0.0F, -0.0, 2, 2, "0"},
    {INT32_MIN, INT64_MIN, NAN, NAN, INT16_MIN, INT8_MIN, "-1"},
    {INT32_MAX, INT64_MAX, INFINITY, INFINITY, INT16_MAX, INT8_MAX, "abc"},
    {3, 3, -INFINITY, -INFINITY, 3, 3, " "},
    {-7, -7, 0.5F, 0.5, -7, -7, "Aa"},
    {31, 63, -2.5F, -2.5, 31, 31, "BB"},
    {32, 64, 0.1F, 0.1, 32, 32, "2147483648"},
    {65, INT32_MIN, 0x1p31F, 0x1p31, 65, 65, "1.5"},
    {128, 0x80000000, -0x1p63F, -0x1p63, 128, -2, "true"},
    {-129, 0xffffffff, 1e19F, 1e19, -129, -127, "a,b,,c"},
    {0x8000, 0x100000000, FLT_MAX, DBL_MAX, 255, 126, "ABC"},
    {0xffff, 0x20000000000001, FLT_TRUE_MIN, DBL_TRUE_MIN, 256, 8, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"},
    {0x12345679, -0x123456789abcdef, 16777215.0F, 16777217.0, 0x1234, 0x55, "x y"},
};

enum { NULL_ARRAY = 2, ARRAY_LENGTHS = 5, ELEMENT_STRIDE = 5 };

static bool takes_string(const char *type) {
    return g_str_has_prefix(type, "Ljava/lang/String;") || g_str_has_prefix(type, "Ljava/lang/Object;");
}

unsigned edge_element(unsigned index, unsigned at) { return (index + at * ELEMENT_STRIDE) % EDGE_COUNT; }

static int64_t integer_value(char type, unsigned index) {
    const Edge *edge = &edges[index];
    switch (type) {
    case 'Z': return index % 2;
    case 'B': return edge->as_byte;
    case 'C': return (uint16_t)edge->as_short;
    case 'S': return edge->as_short;
    case 'J': return edge->as_long;
    default: return edge->as_int;
    }
}

static uint64_t primitive_bits(char type, unsigned index) {
    uint32_t single;
    uint64_t wide;
    memcpy(&single, &edges[index].as_float, sizeof single);
    memcpy(&wide, &edges[index].as_double, sizeof wide);
    return type == 'F' ? single : type == 'D' ? wide : (uint64_t)integer_value(type, index);
}

EdgeValue edge_value(const char *type, unsigned index) {
    if (!type_is_reference(*type)) return (EdgeValue){EDGE_NUMBER, .bits = primitive_bits(*type, index)};
    if (type[0] == '[' && !type_is_reference(type[1]) && index != NULL_ARRAY)
        return (EdgeValue){EDGE_ARRAY, .length = index % ARRAY_LENGTHS};
    const char *string = takes_string(type) ? edges[index].as_string : NULL;
    return (EdgeValue){string ? EDGE_STRING : EDGE_NULL, .string = string};
}

/* Never by an opcode such as dconst_1, whose fault would then show in whatever takes the argument. */
static void emit_number(Builder *builder, char type, uint64_t bits) {
    ConstantTag tag = type == 'J'   ? CONSTANT_Long
                      : type == 'F' ? CONSTANT_Float
                      : type == 'D' ? CONSTANT_Double
                                    : CONSTANT_Integer;
    if (tag == CONSTANT_Integer && (int32_t)bits == (int16_t)bits)
        emit_value(builder, OP_sipush, (int16_t)bits);
    else
        emit_ldc(builder, symbol_number(builder->arena, tag, bits));
}

static void emit_array(Builder *builder, const char *element, unsigned index, unsigned length) {
    emit_int(builder, (int32_t)length);
    emit_new_array(builder, arena_string(builder->arena, element, 1));
    for (unsigned at = 0; at < length; at++) {
        emit(builder, OP_dup);
        emit_int(builder, (int32_t)at);
        edge_emit(builder, element, edge_element(index, at));
        emit_array_store(builder, *element);
    }
}

void edge_emit(Builder *builder, const char *type, unsigned index) {
    EdgeValue value = edge_value(type, index);
    switch (value.kind) {
    case EDGE_NUMBER: emit_number(builder, *type, value.bits); break;
    case EDGE_ARRAY: emit_array(builder, type + 1, index, value.length); break;
    case EDGE_STRING: emit_string(builder, value.string); break;
    case EDGE_NULL: emit(builder, OP_aconst_null); break;
    }
}

static void describe_number(GString *out, char type, unsigned index) {
    if (type == 'F')
        g_string_append_printf(out, "%.9g", (double)edges[index].as_float);
    else if (type == 'D')
        g_string_append_printf(out, "%.17g", edges[index].as_double);
    else
        g_string_append_printf(out, "%" G_GINT64_FORMAT, integer_value(type, index));
}

void edge_describe(GString *out, const char *type, unsigned index) {
    EdgeValue value = edge_value(type, index);
    switch (value.kind) {
    case EDGE_NUMBER: describe_number(out, *type, index); break;
    case EDGE_ARRAY:
        g_string_append_c(out, '{');
        for (unsigned at = 0; at < value.length; at++) {
            if (at) g_string_append(out, ", ");
            describe_number(out, type[1], edge_element(index, at));
        }
        g_string_append_c(out, '}');
        break;
    case EDGE_STRING: g_string_append_printf(out, "\"%s\"", value.string); break;
    case EDGE_NULL: g_string_append(out, "null"); break;
    }
}
