#include "fuzz/gen/numbers.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <string.h>

static bool is_floating(char type) { return type == 'F' || type == 'D'; }
static int width_of(char type) { return type == 'J' || type == 'D' ? 64 : 32; }
static int precision_of(char type) { return type == 'F' ? FLT_MANT_DIG : DBL_MANT_DIG; }
static uint64_t sign_bit(char type) { return 1ULL << (width_of(type) - 1); }
static uint64_t cut_to(char type, uint64_t bits) { return width_of(type) == 64 ? bits : (uint32_t)bits; }

static uint64_t floating_bits(char type, double value) {
    float single = (float)value;
    uint32_t narrow;
    uint64_t wide;
    memcpy(&narrow, &single, sizeof narrow);
    memcpy(&wide, &value, sizeof wide);
    return type == 'F' ? narrow : wide;
}

static uint64_t nudge(Random *random, uint64_t bits) { return bits + (uint64_t)random_between(random, -1, 1); }

static uint64_t any_sign(Random *random, char type, uint64_t bits) {
    if (random_percent(random, 55)) return bits;
    return is_floating(type) ? bits ^ sign_bit(type) : -bits;
}

/* Halfway between two numbers of `precision` bits, or a hair to either side, where rounding twice goes wrong. */
static uint64_t rounding_tie(Random *random, char type, int precision) {
    int most = width_of(type) - 1 - precision,
        dropped = random_between(random, random_percent(random, 50) ? 1 : most - 6, most);
    assert(dropped > 0);
    uint64_t kept = random_percent(random, 50) ? random_bits(random) : (uint64_t)random_between(random, -1, 2);
    kept = (kept & ((1ULL << precision) - 1)) | 1ULL << (precision - 1);
    return any_sign(random, type, nudge(random, kept << dropped | 1ULL << (dropped - 1)));
}

static uint64_t hard_integer(Random *random, char type) {
    static const int boundaries[] = {7, 8, 15, 16, 31, 31, 32, 63, 63};
    switch (random_below(random, 10)) {
    case 0:
    case 1: return (uint64_t)random_between(random, -1, 5);
    case 2: return (uint64_t)random_between(random, -130, 130);
    case 3: return nudge(random, sign_bit(type));
    case 4:
    case 5: return any_sign(random, type, nudge(random, 1ULL << RANDOM_PICK(random, boundaries) % width_of(type)));
    case 6: return any_sign(random, type, nudge(random, 1ULL << random_below(random, (size_t)width_of(type))));
    case 7: return (uint64_t)(int16_t)random_bits(random);
    default: return random_bits(random);
    }
}

static uint64_t special_floating(Random *random, char type) {
    if (random_percent(random, 15)) return sign_bit(type);
    uint64_t infinity = floating_bits(type, INFINITY), smallest_normal = 1ULL << (precision_of(type) - 1);
    uint64_t quiet_nan = infinity | smallest_normal >> 1, one = floating_bits(type, 1);
    const uint64_t specials[] = {0,
                                 0,
                                 0,
                                 one,
                                 infinity,
                                 infinity,
                                 quiet_nan,
                                 quiet_nan,
                                 infinity + 1,
                                 infinity - 1,
                                 1,
                                 smallest_normal,
                                 smallest_normal - 1};
    return any_sign(random, type, RANDOM_PICK(random, specials));
}

/* At the end of an integer type's range, or where fractions stop. */
static uint64_t integral_limit(Random *random, char type) {
    static const double limits[] = {0.5,    1,      0x1p7,  0x1p15, 0x1p16, 0x1p23, 0x1p24, 0x1p31,
                                    0x1p31, 0x1p31, 0x1p32, 0x1p52, 0x1p53, 0x1p63, 0x1p63, 0x1p64};
    double limit = RANDOM_PICK(random, limits);
    if (random_percent(random, 40)) limit += random_between(random, -1, 2) * -0.5 + 0.5;
    return any_sign(random, type, nudge(random, floating_bits(type, limit)));
}

static uint64_t hard_floating(Random *random, char type) {
    switch (random_below(random, 10)) {
    case 0: return floating_bits(type, random_below(random, 3));
    case 1:
    case 2: return special_floating(random, type);
    case 3: return integral_limit(random, type);
    case 4:
    case 5: return floating_bits(type, random_between(random, -40, 40) / 4.0);
    case 6: return floating_bits(type, random_between(random, -1000, 1000) / 10.0);
    case 7: return random_bits(random);
    default: {
        double full = (double)((int64_t)random_bits(random) >> 10);
        return floating_bits(type, ldexp(full, random_between(random, -70, 12)));
    }
    }
}

uint64_t hard_number(Random *random, char type) {
    switch (type) {
    case 'Z': return (uint64_t)random_below(random, 2);
    case 'B': return (uint32_t)(int8_t)hard_integer(random, 'I');
    case 'C': return (uint16_t)hard_integer(random, 'I');
    case 'S': return (uint32_t)(int16_t)hard_integer(random, 'I');
    default: return cut_to(type, is_floating(type) ? hard_floating(random, type) : hard_integer(random, type));
    }
}

/* Each of these makes operands harder still. `type` is that of the first. */
typedef void Sharpener(Random *random, char type, uint64_t operands[2]);

static void both_special(Random *random, char type, uint64_t operands[2]) {
    for (int i = 0; i < 2; i++) operands[i] = special_floating(random, type);
    if (random_percent(random, 30)) operands[1] = any_sign(random, type, operands[0]);
}

/* Equal, adjacent, opposite, or the same but for one bit. */
static void close_together(Random *random, char type, uint64_t operands[2]) {
    switch (random_below(random, 4)) {
    case 0: operands[1] = operands[0]; break;
    case 1: operands[1] = nudge(random, operands[0]); break;
    case 2: operands[1] = operands[0] ^ sign_bit(type); break;
    default: operands[1] = operands[0] ^ 1ULL << random_below(random, (size_t)width_of(type));
    }
}

static void at_overflow(Random *random, char type, uint64_t operands[2]) {
    operands[1] = any_sign(random, type, nudge(random, sign_bit(type) - operands[0]));
}

/* The second is about half a unit in the last place of the first. */
static void sum_is_tie(Random *random, char type, uint64_t operands[2]) {
    int shift = precision_of(type) - 1;
    uint64_t exponent = (operands[0] & ~sign_bit(type)) >> shift;
    if (exponent <= (uint64_t)precision_of(type)) return;
    operands[1] = any_sign(random, type, nudge(random, (exponent - (uint64_t)precision_of(type)) << shift));
}

static void result_is_subnormal(Random *random, char type, uint64_t operands[2]) {
    int width = random_between(random, 2, precision_of(type) + 2);
    operands[0] = random_bits(random) >> (64 - width);
    operands[1] = floating_bits(type, random_between(random, -20, 20) / 8.0);
}

static void small_divisor(Random *random, char type, uint64_t operands[2]) {
    static const int64_t divisors[] = {-1, -1, 1, 2, -2, 3, -3, 7, 8, 10, -16};
    operands[1] = (uint64_t)RANDOM_PICK(random, divisors);
    if (random_percent(random, 35)) operands[0] = sign_bit(type);
}

static void shift_count(Random *random, char type, uint64_t operands[2]) {
    static const int32_t counts[] = {0, 32, 32, 64, 64, 128, 256, -32, -64, INT32_MIN};
    operands[1] = nudge(random, (uint64_t)RANDOM_PICK(random, counts));
}

static void tie_for_float(Random *random, char type, uint64_t operands[2]) {
    operands[0] = rounding_tie(random, type, FLT_MANT_DIG);
}

static void tie_for_double(Random *random, char type, uint64_t operands[2]) {
    operands[0] = rounding_tie(random, type, DBL_MANT_DIG);
}

static void near_integral_limit(Random *random, char type, uint64_t operands[2]) {
    operands[0] = integral_limit(random, type);
}

/* A double halfway between two floats, also where floats underflow and overflow. */
static void between_floats(Random *random, char type, uint64_t operands[2]) {
    static const double ties[] = {0x1p-150, 0x3p-150, 0x1.fffffep-127, 0x1.ffffffp127, 0x1.000001p0, 0x1.000003p0};
    double tie =
        random_percent(random, 50) ? RANDOM_PICK(random, ties) : (double)(int64_t)rounding_tie(random, 'J', 24);
    operands[0] = any_sign(random, type, nudge(random, floating_bits(type, tie)));
}

static const struct {
    Opcode first, last;
    const char *types;
    Sharpener *sharpen;
} sharpeners[] = {
    {OP_iadd, OP_dsub, "IJ", at_overflow},         {OP_iadd, OP_dsub, "FD", sum_is_tie},
    {OP_iadd, OP_drem, "IJFD", close_together},    {OP_iadd, OP_dcmpg, "FD", both_special},
    {OP_imul, OP_drem, "FD", result_is_subnormal}, {OP_imul, OP_drem, "IJ", small_divisor},
    {OP_ishl, OP_lushr, "IJ", shift_count},        {OP_i2f, OP_i2f, "I", tie_for_float},
    {OP_l2f, OP_l2f, "J", tie_for_float},          {OP_l2f, OP_l2f, "J", tie_for_float},
    {OP_l2d, OP_l2d, "J", tie_for_double},         {OP_f2i, OP_d2l, "FD", near_integral_limit},
    {OP_d2f, OP_d2f, "D", between_floats},         {OP_lcmp, OP_if_icmple, "IJFD", close_together},
};

void hard_operands(Random *random, Opcode opcode, uint64_t operands[2]) {
    const char *types = opcode_table[opcode].pops;
    for (int i = 0; types[i]; i++) operands[i] = hard_number(random, types[i]);
    Sharpener *chosen = NULL;
    size_t candidates = 1; /* leaving the operands as they are is one */
    for (size_t i = 0; i < COUNT_OF(sharpeners); i++) {
        if (opcode < sharpeners[i].first || opcode > sharpeners[i].last || !strchr(sharpeners[i].types, *types))
            continue;
        if (random_below(random, ++candidates) == 0) chosen = sharpeners[i].sharpen;
    }
    if (chosen) chosen(random, *types, operands);
    for (int i = 0; types[i]; i++) operands[i] = cut_to(types[i], operands[i]);
    if (opcode >= OP_idiv && opcode <= OP_drem && !is_floating(*types) && !operands[1]) operands[1] = 1;
}
