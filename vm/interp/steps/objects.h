/* The steps that make and touch objects. */
#pragma once

#include "vm/heap/allocate.h"
#include "vm/interp/steps/registers.h"

INLINE size_t value_size(ValueType type) {
    return type <= TYPE_B ? 1 : type <= TYPE_S ? 2 : type == TYPE_I || type == TYPE_F ? 4 : 8;
}

/* Stores into the heap, and ends the step. */
INLINE Outcome store(Registers *r, void *address, ValueType type, Value value) {
    switch (type) {
    case TYPE_Z: *(uint8_t *)address = value.bits & 1; break;
    case TYPE_B: *(uint8_t *)address = (uint8_t)value.bits; break;
    case TYPE_C: *(uint16_t *)address = (uint16_t)value.bits; break;
    case TYPE_I: *(uint32_t *)address = (uint32_t)value.bits; break;
    case TYPE_F: *(float *)address = value.f; break;
    case TYPE_D: *(double *)address = value.d; break;
    default: *(uint64_t *)address = value.bits; break;
    }
    if (type == TYPE_L && UNLIKELY(must_remember(address, as_object(value))))
        return leave_with(r, slow_remember, of_object(address));
    return advance(r, 1);
}

INLINE Outcome load_object(Registers *r) { return produce(r, TYPE_L, value_at(r->pc->pointer, TYPE_L)); }

INLINE Outcome get_field(Registers *r, ValueType type, unsigned form) {
    const char *object = (const char *)as_object(first_input(r, TYPE_L, form));
    if (UNLIKELY(!object)) return leave_for(r, slow_null_pointer);
    return produce(r, type, value_at(object + r->pc->c, type));
}

INLINE Outcome put_field(Registers *r, ValueType type, unsigned form) {
    char *object = (char *)as_object(first_input(r, TYPE_L, form));
    if (UNLIKELY(!object)) return leave_for(r, slow_null_pointer);
    return store(r, object + r->pc->c, type, second_input(r, type, form));
}

/* The instruction points at the slot that follows the mirror. */
INLINE char *statics(const Registers *r) { return *(char **)r->pc->pointer; }

INLINE Outcome get_static(Registers *r, ValueType type, unsigned form) {
    return produce(r, type, value_at(statics(r) + r->pc->a, type));
}

INLINE Outcome put_static(Registers *r, ValueType type, unsigned form) {
    return store(r, statics(r) + r->pc->dst, type, first_input(r, type, form));
}

/* Returns false, with a slow path chosen, if there is no such element. The index is the second input plus c. */
INLINE bool find_element(Registers *r, const Object *array, ValueType type, unsigned form, void **element) {
    if (UNLIKELY(!array)) return leave_for(r, slow_null_pointer), false;
    uint32_t index = (uint32_t)second_input(r, TYPE_I, form).bits + (uint32_t)r->pc->c;
    if (UNLIKELY(index >= (uint32_t)array->length)) return leave_with(r, slow_bad_index, of_bits(index)), false;
    *element = ELEMENTS(char, array) + index * value_size(type);
    return true;
}

INLINE Outcome load_element(Registers *r, ValueType type, unsigned form) {
    void *element;
    if (!find_element(r, as_object(first_input(r, TYPE_L, form)), type, form, &element)) return LEFT;
    return produce(r, type, value_at(element, type));
}

/* The part of is_subtype that needs no call. */
INLINE bool is_known_subtype(const Class *klass, const Class *target) {
    return klass->display[target->depth] == target;
}

INLINE Outcome store_element(Registers *r, ValueType type, unsigned form) {
    const Object *array = as_object(first_input(r, TYPE_L, form));
    void *element;
    if (!find_element(r, array, type, form, &element)) return LEFT;
    Value value = input(r, type, source_in(form, 2), &r->pc->dst);
    if (type == TYPE_B) value.bits &= array->klass->byte_mask;
    if (type == TYPE_L && source_in(form, 2) == FROM_INSN) return store(r, element, TYPE_J, value);
    if (type == TYPE_L && value.bits && UNLIKELY(!is_known_subtype(as_object(value)->klass, array->klass->component)))
        return leave_with(r, slow_check_store, value);
    return store(r, element, type, value);
}

INLINE Outcome array_length(Registers *r, unsigned variant, unsigned form) {
    const Object *array = as_object(first_input(r, TYPE_L, form));
    if (UNLIKELY(!array)) return leave_for(r, slow_null_pointer);
    return produce(r, TYPE_I, of_int(array->length));
}

INLINE Outcome new_instance(Registers *r) {
    Object *object = try_allocate(r->pc->pointer, (uint32_t)r->pc->a);
    return LIKELY(object) ? produce(r, TYPE_L, of_object(object)) : leave_for(r, slow_new_instance);
}

INLINE Outcome new_vector(Registers *r, unsigned variant, unsigned form) {
    Object *array = try_allocate_array(r->pc->pointer, (int32_t)first_input(r, TYPE_I, form).bits);
    return LIKELY(array) ? produce(r, TYPE_L, of_object(array)) : leave_for(r, slow_new_vector);
}

INLINE Outcome test_type(Registers *r, Opcode opcode, unsigned form) {
    Value value = first_input(r, TYPE_L, form);
    const Object *object = as_object(value);
    const Class *target = r->pc->pointer;
    bool matches = object && is_known_subtype(object->klass, target);
    if (opcode == OP_checkcast)
        return LIKELY(matches || !object) ? produce(r, TYPE_L, value) : leave_with(r, slow_checkcast, value);
    if (UNLIKELY(target->depth == DISPLAY_DEPTH) && object && !matches) return leave_with(r, slow_instanceof, value);
    return produce(r, TYPE_I, of_int(matches));
}

/* A checkcast or instanceof that has met only null, and so has not resolved its class. */
INLINE Outcome pass_null(Registers *r, unsigned variant, unsigned form) {
    return first_input(r, TYPE_L, form).bits ? leave_for(r, slow_link_site) : produce(r, TYPE_L, of_bits(0));
}
