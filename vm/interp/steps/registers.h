/* What every step is written with. A step is an inline function on the machine's registers, so that one handler can
 * run several of them. */
#pragma once

#include "vm/interp/slow.h"
#include "vm/interp/steps.h"

#define INLINE static inline __attribute__((always_inline))

typedef struct {
    const Insn *pc;
    Frame *frame;
    Thread *thread;
    int64_t budget;
    uint64_t acc, held;
    double double_acc, double_held;
    float float_acc, float_held;
    Handler *slow_path;
    unsigned used;   /* a bit for each Accumulator that this step has taken an input from */
    bool passes;     /* this step need not store its result */
    bool was_passed; /* the previous one did not, and a slow path will want the result in its slot */
    const Insn *previous;
    Slot passed;
} Registers;

typedef enum {
    FELL,   /* pc is the instruction that follows */
    JUMPED, /* pc is some other instruction */
    LEFT,   /* slow_path goes on from pc */
} Outcome;

/* Only the member that suits the value's type means anything. An int is the low half of `bits`. */
typedef struct {
    uint64_t bits;
    double d;
    float f;
} Value;

INLINE Value of_bits(uint64_t bits) { return (Value){.bits = bits}; }
INLINE Value of_int(int32_t value) { return of_bits((uint32_t)value); }
INLINE Value of_object(const Object *object) { return of_bits((uintptr_t)object); }
INLINE Object *as_object(Value value) { return (Slot){.bits = value.bits}.ref; }

/* Bits whose type only the code that uses them knows. */
INLINE Value of_any(uint64_t bits) {
    Slot slot = {.bits = bits};
    return (Value){bits, slot.d, slot.f};
}

INLINE Value value_at(const void *address, ValueType type) {
    switch (type) {
    case TYPE_Z: return of_int(*(const uint8_t *)address);
    case TYPE_B: return of_int(*(const int8_t *)address);
    case TYPE_C: return of_int(*(const uint16_t *)address);
    case TYPE_S: return of_int(*(const int16_t *)address);
    case TYPE_I: return of_int(*(const int32_t *)address);
    case TYPE_F: return (Value){.f = *(const float *)address};
    case TYPE_D: return (Value){.d = *(const double *)address};
    default: return of_bits(*(const uint64_t *)address);
    }
}

/* `field` is the instruction's field for this input. A double that is given there is given as a float. */
INLINE Value input(Registers *r, ValueType type, Source source, const int32_t *field) {
    if (source == FROM_ACC) {
        r->used |= 1U << accumulator_for(type);
        return (Value){r->acc, r->double_acc, r->float_acc};
    }
    if (source == FROM_HELD) return (Value){r->held, r->double_held, r->float_held};
    if (source == FROM_SLOT) return value_at(slot_at(r->frame, *field), type < TYPE_I ? TYPE_I : type);
    float real = value_at(field, TYPE_F).f;
    return (Value){(uint64_t)(int64_t)*field, real, real};
}

INLINE Value first_input(Registers *r, ValueType type, unsigned form) {
    return input(r, type, source_in(form, 0), &r->pc->a);
}

INLINE Value second_input(Registers *r, ValueType type, unsigned form) {
    return input(r, type, source_in(form, 1), &r->pc->b);
}

/* The second input of arithmetic, where a constant has the room for all its bits. */
INLINE Value right_input(Registers *r, ValueType type, unsigned form) {
    return source_in(form, 1) == FROM_INSN ? value_at(&r->pc->bits, type) : second_input(r, type, form);
}

/* A slot is always written whole, since a wide load from a narrow store stalls the processor. */
INLINE void set_result(Registers *r, ValueType type, Value value) {
    Slot *slot = r->passes ? &r->passed : slot_at(r->frame, r->pc->dst);
    bool keeps_old = !(r->used >> accumulator_for(type) & 1);
    if (type == TYPE_D) {
        if (keeps_old) r->double_held = r->double_acc;
        slot->d = r->double_acc = value.d;
    } else if (type == TYPE_F) {
        typedef float Pair __attribute__((vector_size(sizeof(Slot))));
        if (keeps_old) r->float_held = r->float_acc;
        r->float_acc = value.f;
        *(Pair *)slot = (Pair){value.f, value.f};
    } else {
        if (keeps_old) r->held = r->acc;
        slot->bits = r->acc = value.bits;
    }
    r->previous = r->pc;
}

INLINE void set_any_result(Registers *r, uint64_t bits) {
    Value value = of_any(bits);
    set_result(r, TYPE_J, value);
    r->double_acc = value.d;
    r->float_acc = value.f;
}

INLINE Outcome advance(Registers *r, int length) {
    r->pc += length;
    return FELL;
}

INLINE Outcome produce(Registers *r, ValueType type, Value value) {
    set_result(r, type, value);
    return advance(r, 1);
}

INLINE Outcome leave_for(Registers *r, Handler *slow_path) {
    if (r->was_passed) *slot_at(r->frame, r->previous->dst) = r->passed;
    r->slow_path = slow_path;
    return LEFT;
}

/* The slow path finds `detail` in the accumulator. */
INLINE Outcome leave_with(Registers *r, Handler *slow_path, Value detail) {
    r->acc = detail.bits;
    return leave_for(r, slow_path);
}

/* Ends a jump or a call, which is where the scheduler can look in. */
INLINE Outcome arrive(Registers *r) {
    r->budget--;
    /* Otherwise the compiler tests the old count, and keeps both. */
    __asm__("" : "+r"(r->budget));
    return UNLIKELY(r->budget < 0) ? leave_for(r, slow_poll) : JUMPED;
}
