/* The steps that compute (JVMS 2.11.3 and 2.11.4). */
#pragma once

#include "vm/interp/operations.h"
#include "vm/interp/steps/registers.h"

#include <math.h>

/* C leaves a conversion undefined where Java saturates. */
INLINE int32_t truncate_to_int(double value) {
    if (LIKELY(fabs(value) < 0x1p31)) return (int32_t)value;
    return isnan(value) ? 0 : value > 0 ? INT32_MAX : INT32_MIN;
}

INLINE int64_t truncate_to_long(double value) {
    if (LIKELY(fabs(value) < 0x1p63)) return (int64_t)value;
    return isnan(value) ? 0 : value > 0 ? INT64_MAX : INT64_MIN;
}

INLINE Value convert(Operation operation, Value value) {
    int32_t i = (int32_t)value.bits;
    int64_t j = (int64_t)value.bits;
    switch (operation) {
    case OP_ineg:
    case OP_lneg: return of_bits(-value.bits);
    case OP_fneg: return (Value){.f = -value.f};
    case OP_dneg: return (Value){.d = -value.d};
    case OP_i2l: return of_bits((uint64_t)(int64_t)i);
    case OP_i2f: return (Value){.f = (float)i};
    case OP_i2d: return (Value){.d = i};
    case OP_l2f: return (Value){.f = (float)j};
    case OP_l2d: return (Value){.d = (double)j};
    case OP_f2i: return of_int(truncate_to_int(value.f));
    case OP_f2l: return of_bits((uint64_t)truncate_to_long(value.f));
    case OP_f2d: return (Value){.d = value.f};
    case OP_d2i: return of_int(truncate_to_int(value.d));
    case OP_d2l: return of_bits((uint64_t)truncate_to_long(value.d));
    case OP_d2f: return (Value){.f = (float)value.d};
    case OP_i2b: return of_int((int8_t)i);
    case OP_i2c: return of_int((uint16_t)i);
    case OP_i2s: return of_int((int16_t)i);
    case OP_dsqrt: return (Value){.d = sqrt(value.d)};
    case OP_iabs: return i < 0 ? of_bits(-value.bits) : value;
    case OP_labs: return j < 0 ? of_bits(-value.bits) : value;
    case OP_fabs: return (Value){.f = fabsf(value.f)};
    case OP_dabs: return (Value){.d = fabs(value.d)};
    default: __builtin_unreachable();
    }
}

INLINE Outcome unary(Registers *r, Operation operation, unsigned form) {
    return produce(r, pushed_type(operation), convert(operation, first_input(r, popped_type(operation, 0), form)));
}

INLINE Value compare_reals(double a, double b, int32_t unordered) {
    return of_int(a < b ? -1 : a > b ? 1 : a == b ? 0 : unordered);
}

/* The result is exact in any precision. A quotient that a double can count to is right or one too large, and either way
 * fma does not round. For the rest, fmodl is an instruction on x86, where fmod is a loop over the bits. */
INLINE double remainder_of(double a, double b) {
    double dividend = fabs(a), divisor = fabs(b), quotient = dividend / divisor;
    if (UNLIKELY(!(quotient < 0x1p53) || isinf(divisor))) return (double)fmodl(a, b);
    double rest = fma(-(double)(int64_t)quotient, divisor, dividend);
    return copysign(rest < 0 ? rest + divisor : rest, a);
}

/* Math.min and max: NaN wins, and -0.0 is less than 0.0. */
#define EXTREME(a, b, beats, negative)                                                                                 \
    (LIKELY(islessgreater(a, b))                              ? ((a)beats(b) ? (a) : (b))                              \
     : isnan(a) || ((a) == (b) && !!signbit(a) == (negative)) ? (a)                                                    \
                                                              : (b))

/* Unsigned arithmetic wraps as Java's does. The hardware traps on the lowest value divided by -1. */
INLINE Value combine(Operation operation, Value a, Value b) {
    uint32_t ua = (uint32_t)a.bits, ub = (uint32_t)b.bits;
    int32_t ia = (int32_t)ua, ib = (int32_t)ub;
    int64_t ja = (int64_t)a.bits, jb = (int64_t)b.bits;
    switch (operation) {
    case OP_iadd: return of_bits(ua + ub);
    case OP_isub: return of_bits(ua - ub);
    case OP_imul: return of_int((int32_t)(ua * ub));
    case OP_idiv: return UNLIKELY(ib == -1) ? of_bits(-ua) : of_int(ia / ib);
    case OP_irem: return UNLIKELY(ib == -1) ? of_int(0) : of_int(ia % ib);
    case OP_ishl: return of_bits(ua << (ub & 31));
    case OP_ishr: return of_int(ia >> (ub & 31));
    case OP_iushr: return of_bits(ua >> (ub & 31));
    case OP_iand: return of_bits(ua & ub);
    case OP_ior: return of_bits(ua | ub);
    case OP_ixor: return of_bits(ua ^ ub);
    case OP_ladd: return of_bits(a.bits + b.bits);
    case OP_lsub: return of_bits(a.bits - b.bits);
    case OP_lmul: return of_bits(a.bits * b.bits);
    case OP_ldiv: return of_bits(UNLIKELY(jb == -1) ? -a.bits : (uint64_t)(ja / jb));
    case OP_lrem: return of_bits(UNLIKELY(jb == -1) ? 0 : (uint64_t)(ja % jb));
    case OP_lshl: return of_bits(a.bits << (ub & 63));
    case OP_lshr: return of_bits((uint64_t)(ja >> (ub & 63)));
    case OP_lushr: return of_bits(a.bits >> (ub & 63));
    case OP_land: return of_bits(a.bits & b.bits);
    case OP_lor: return of_bits(a.bits | b.bits);
    case OP_lxor: return of_bits(a.bits ^ b.bits);
    case OP_lcmp: return of_int((ja > jb) - (ja < jb));
    case OP_fadd: return (Value){.f = a.f + b.f};
    case OP_fsub: return (Value){.f = a.f - b.f};
    case OP_fmul: return (Value){.f = a.f * b.f};
    case OP_fdiv: return (Value){.f = a.f / b.f};
    case OP_frem: return (Value){.f = (float)remainder_of(a.f, b.f)};
    case OP_fcmpl: return compare_reals(a.f, b.f, -1);
    case OP_fcmpg: return compare_reals(a.f, b.f, 1);
    case OP_dadd: return (Value){.d = a.d + b.d};
    case OP_dsub: return (Value){.d = a.d - b.d};
    case OP_dmul: return (Value){.d = a.d * b.d};
    case OP_ddiv: return (Value){.d = a.d / b.d};
    case OP_drem: return (Value){.d = remainder_of(a.d, b.d)};
    case OP_dcmpl: return compare_reals(a.d, b.d, -1);
    case OP_dcmpg: return compare_reals(a.d, b.d, 1);
    case OP_imin: return of_int(__builtin_elementwise_min(ia, ib));
    case OP_imax: return of_int(__builtin_elementwise_max(ia, ib));
    case OP_lmin: return of_bits((uint64_t)__builtin_elementwise_min(ja, jb));
    case OP_lmax: return of_bits((uint64_t)__builtin_elementwise_max(ja, jb));
    case OP_fmin: return (Value){.f = EXTREME(a.f, b.f, <, true)};
    case OP_fmax: return (Value){.f = EXTREME(a.f, b.f, >, false)};
    case OP_dmin: return (Value){.d = EXTREME(a.d, b.d, <, true)};
    case OP_dmax: return (Value){.d = EXTREME(a.d, b.d, >, false)};
    case OP_irol: return of_bits(__builtin_rotateleft32(ua, ub));
    case OP_iror: return of_bits(__builtin_rotateright32(ua, ub));
    case OP_lrol: return of_bits(__builtin_rotateleft64(a.bits, ub));
    case OP_lror: return of_bits(__builtin_rotateright64(a.bits, ub));
    default: __builtin_unreachable();
    }
}

INLINE Outcome binary(Registers *r, Operation operation, unsigned form) {
    Value a = first_input(r, popped_type(operation, 0), form), b = right_input(r, popped_type(operation, 1), form);
    bool divides_int = operation == OP_idiv || operation == OP_irem,
         divides_long = operation == OP_ldiv || operation == OP_lrem;
    if (UNLIKELY((divides_int && !(uint32_t)b.bits) || (divides_long && !b.bits)))
        return leave_for(r, slow_zero_divisor);
    return produce(r, pushed_type(operation), combine(operation, a, b));
}

/* Multiplies by the reciprocal of a divisor above one, which the instruction's second half has, with its scale
 * (Granlund and Montgomery, "Division by invariant integers using multiplication", section 5). */
INLINE Outcome divide_by_constant(Registers *r, Operation operation, unsigned form) {
    ValueType type = pushed_type(operation);
    uint64_t dividend = first_input(r, type, form).bits, quotient;
    int64_t reciprocal = (int64_t)r->pc[1].bits;
    int32_t scale = r->pc[1].a & 63;
    if (type == TYPE_I) {
        quotient = (uint64_t)((int32_t)dividend * reciprocal >> scale) + ((uint32_t)dividend >> 31);
    } else {
        uint64_t high = (uint64_t)((__int128)(int64_t)dividend * reciprocal >> 64);
        quotient = (uint64_t)((int64_t)(high + dividend) >> scale) + (dividend >> 63);
    }
    set_result(r, type,
               of_bits(operation == OP_idiv || operation == OP_ldiv ? quotient : dividend - quotient * r->pc->bits));
    return advance(r, 2);
}

/* Divides by two to the power of c. b is that less one, which makes a negative quotient round towards zero. */
INLINE Outcome divide_by_power(Registers *r, Operation operation, unsigned form) {
    ValueType type = pushed_type(operation);
    uint64_t bits = first_input(r, type, form).bits;
    int64_t dividend = type == TYPE_I ? (int32_t)bits : (int64_t)bits, bias = dividend >> 63 & r->pc->b;
    bool wants_quotient = operation == OP_idiv || operation == OP_ldiv;
    int64_t result = wants_quotient ? (dividend + bias) >> (r->pc->c & 63) : ((dividend + bias) & r->pc->b) - bias;
    return produce(r, type, of_bits((uint64_t)result));
}

INLINE Outcome move(Registers *r, unsigned variant, unsigned form) {
    return produce(r, TYPE_J, first_input(r, TYPE_J, form));
}

INLINE Outcome constant(Registers *r) { return produce(r, TYPE_J, of_bits(r->pc->bits)); }
