/* Leaves that compute on numbers. */
#include "vm/interp/leaves/leaf.h"

#include <math.h>

/* Math may be off by one unit in the last place, where StrictMath may not. The C library is within that. */
#define GIVE_INEXACT(value) (vm.options.strict_math ? DECLINED : give_double(value))
#define NEAR_LIBM(function)                                                                                            \
    LEAF(math_##function) { return GIVE_INEXACT(function(arguments[0].d)); }
NEAR_LIBM(sin)
NEAR_LIBM(cos)
NEAR_LIBM(tan)
NEAR_LIBM(exp)
NEAR_LIBM(log)
NEAR_LIBM(log10)

#define FROM_LIBM(function)                                                                                            \
    LEAF(math_##function) { return give_double(function(arguments[0].d)); }
FROM_LIBM(floor)
FROM_LIBM(ceil)
FROM_LIBM(rint)
FROM_LIBM(sqrt)

/* C makes 1 of one to any power, and NaN of a signalling NaN to the power of zero. */
LEAF(math_pow) {
    double base = arguments[0].d, exponent = arguments[2].d;
    if (exponent == 0) return give_double(1);
    if (exponent == 2) return give_double(base * base);
    return fabs(base) == 1 && !isfinite(exponent) ? give_double(NAN) : GIVE_INEXACT(pow(base, exponent));
}

LEAF(math_fma) { return give_double(fma(arguments[0].d, arguments[2].d, arguments[4].d)); }
LEAF(math_fmaf) { return give_integer((Slot){.f = fmaf(arguments[0].f, arguments[1].f, arguments[2].f)}.i); }
LEAF(multiply_high) { return give_integer((int64_t)((__int128)arguments[0].j * arguments[2].j >> 64)); }

const LeafEntry inexact_leaves[] = {
    {"sin", "", math_sin}, {"cos", "", math_cos},     {"tan", "", math_tan}, {"exp", "", math_exp},
    {"log", "", math_log}, {"log10", "", math_log10}, {"pow", "", math_pow}, {0},
};

const LeafEntry math_leaves[] = {
    {"floor", "", math_floor},
    {"ceil", "", math_ceil},
    {"rint", "", math_rint},
    {"fma", "(DDD)", math_fma},
    {"fma", "(FFF)", math_fmaf},
    {"multiplyHigh", "", multiply_high},
    {0},
};

LEAF(same_bits) { return give_integer(arguments[0].j); }

/* For the calls that the translator could not turn into arithmetic. */
const LeafEntry real_leaves[] = {
    {"sqrt", "", math_sqrt},
    {"floatToRawIntBits", "", same_bits},
    {"intBitsToFloat", "", same_bits},
    {"doubleToRawLongBits", "", same_bits},
    {"longBitsToDouble", "", same_bits},
    {0},
};

static uint32_t int_bits(const Slot *arguments) { return (uint32_t)arguments[0].i; }

LEAF(int_bit_count) { return give_integer(__builtin_popcount(int_bits(arguments))); }
LEAF(int_leading_zeros) { return give_integer(__builtin_clzg(int_bits(arguments), 32)); }
LEAF(int_trailing_zeros) { return give_integer(__builtin_ctzg(int_bits(arguments), 32)); }
LEAF(int_reverse_bytes) { return give_integer(__builtin_bswap32(int_bits(arguments))); }
LEAF(long_bit_count) { return give_integer(__builtin_popcountll(arguments[0].bits)); }
LEAF(long_leading_zeros) { return give_integer(__builtin_clzg(arguments[0].bits, 64)); }
LEAF(long_trailing_zeros) { return give_integer(__builtin_ctzg(arguments[0].bits, 64)); }
LEAF(long_reverse_bytes) { return give_integer((int64_t)__builtin_bswap64(arguments[0].bits)); }

static uint64_t magnitude(int64_t value) { return value < 0 ? -(uint64_t)value : (uint64_t)value; }

static int32_t decimal_length(int64_t value) {
    int32_t length = 1 + (value < 0);
    for (uint64_t power = 10; power <= magnitude(value); power *= 10) length++;
    return length;
}

/* Writes the number so that it ends before `end`, and gives where it starts. */
static LeafResult write_decimal(int64_t value, int32_t end, Object *buffer) {
    if (!buffer || end > buffer->length || end < decimal_length(value)) return DECLINED;
    uint64_t rest = magnitude(value);
    do ELEMENTS(char, buffer)[--end] = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0) ELEMENTS(char, buffer)[--end] = '-';
    return give_integer(end);
}

LEAF(int_string_size) { return give_integer(decimal_length(arguments[0].i)); }
LEAF(long_string_size) { return give_integer(decimal_length(arguments[0].j)); }
LEAF(int_get_chars) { return write_decimal(arguments[0].i, arguments[1].i, arguments[2].ref); }
LEAF(long_get_chars) { return write_decimal(arguments[0].j, arguments[2].i, arguments[3].ref); }

#define WHOLE_NUMBER_LEAVES(type, letter)                                                                              \
    {"bitCount", "", type##_bit_count}, {"numberOfLeadingZeros", "", type##_leading_zeros},                            \
        {"numberOfTrailingZeros", "", type##_trailing_zeros}, {"reverseBytes", "", type##_reverse_bytes},              \
        {"stringSize", "(" letter ")I", type##_string_size}, {                                                         \
        "getChars", "(" letter "I[B)I", type##_get_chars                                                               \
    }

const LeafEntry integer_leaves[] = {WHOLE_NUMBER_LEAVES(int, "I"), {0}};
const LeafEntry long_leaves[] = {WHOLE_NUMBER_LEAVES(long, "J"), {0}};
