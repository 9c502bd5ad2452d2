#include "fuzz/gen/arrays.h"

#include "fuzz/gen/arithmetic.h"
#include "fuzz/gen/numbers.h"
#include "fuzz/gen/objects.h"

/* Never large, since such an array may be kept and observed whole. */
static void push_length(Body *body, int usual) {
    static const int32_t odd_lengths[] = {-1, -1, 0, 0, INT32_MIN};
    emit_int(body->code, CHANCE(body, 30) && take_risk(body) ? PICK(body, odd_lengths) : usual);
}

void push_new_array(Body *body, const Type *type) {
    int length = body->program->array_length + (CHANCE(body, 70) ? 0 : BETWEEN(body, 1, 2));
    push_length(body, length);
    emit_new_array(body->code, type->element->descriptor);
    for (int left = is_spent(body) ? 0 : BETWEEN(body, 0, 2); left > 0; left--) {
        emit(body->code, OP_dup);
        emit_int(body->code, BETWEEN(body, 0, body->program->array_length - 1));
        push_leaf(body, type->element);
        emit_array_store(body->code, type->element->letter);
    }
}

static bool push_counter_index(Body *body) {
    const Variable *counter = pick_variable(body, &int_type, TO_READ);
    int room = counter && counter->bound ? body->program->array_length - counter->bound : -1;
    if (room < 0) return false;
    load_variable(body, counter);
    int offset = take_risk(body) ? BETWEEN(body, -1, room + 1) : BETWEEN(body, 0, room);
    if (offset || CHANCE(body, 20)) {
        bool subtracts = CHANCE(body, 40);
        emit_int(body->code, subtracts ? -offset : offset);
        emit(body->code, subtracts ? OP_isub : OP_iadd);
    }
    return true;
}

/* A local and a constant whose sum is the index, if need be by overflowing. */
static void push_offset_index(Body *body, int32_t index) {
    uint32_t offset = CHANCE(body, 50) ? (uint32_t)BETWEEN(body, -2, 2) : (uint32_t)hard_number(body->random, 'I');
    push_numbers(body, "II", (uint64_t[]){(uint32_t)index - offset, offset});
    emit(body->code, OP_iadd);
}

/* An index into a dependable array, which is out of its bounds only where a risk is taken. */
static void push_index(Body *body) {
    int length = body->program->array_length;
    const int32_t wild[] = {-1, -1, length, length, length + 1, length + 2, INT32_MIN, INT32_MAX, 1 << 16, 1 << 30};
    if (push_counter_index(body)) return;
    int32_t index = take_risk(body) ? PICK(body, wild) : BETWEEN(body, 0, length - 1);
    switch (BETWEEN(body, 0, 4)) {
    case 0:
        push_value(body, &int_type);
        emit_int(body->code, length - 1);
        emit(body->code, OP_iand);
        break;
    case 1: push_offset_index(body, index); break;
    default: push_numbers(body, "I", &(uint64_t){(uint32_t)index});
    }
}

static bool element(Body *body, const Type *type) {
    const Type *stored = type == &int_type ? pick_primitive_type(body->program) : type;
    if (!is_narrow(stored)) stored = type;
    push_target(body, array_of(body->program, stored));
    push_index(body);
    emit_array_load(body->code, stored->letter);
    if (is_reference(type)) replace_null(body, type);
    return true;
}

static bool length(Body *body, const Type *type) {
    push_target(body, pick_array_type(body->program));
    emit(body->code, OP_arraylength);
    return true;
}

/* The value is read back at once, so its narrowing shows. The array's variable shows what else the store touched. */
static bool store_and_load(Body *body) {
    const Type *type = pick_array_type(body->program), *stored = type->element;
    Variable *array = CHANCE(body, 60) ? pick_variable(body, type, TO_WRITE) : NULL;
    if (array && !array->doubtful) {
        load_variable(body, array);
        array->written = true;
    } else {
        push_target(body, type);
    }
    push_index(body);
    emit(body->code, OP_dup2);
    if (is_reference(stored) && take_risk(body))
        push_any(body, pick_reference_type(body->program));
    else
        (is_reference(stored) ? push_value : push_any)(body, stored);
    emit_array_store(body->code, stored->letter);
    emit_array_load(body->code, stored->letter);
    observe(body, stored);
    return true;
}

/* a[i] += x, whose result is also a value. */
static bool update(Body *body, const Type *type) {
    push_target(body, array_of(body->program, type));
    push_index(body);
    emit(body->code, OP_dup2);
    emit_array_load(body->code, type->letter);
    push_value(body, type);
    emit(body->code, pick_safe_operator(body, type));
    emit(body->code, type_slots(type->letter) == 2 ? OP_dup2_x2 : OP_dup_x2);
    emit_array_store(body->code, type->letter);
    return true;
}

/* Makes some or all of the dimensions, and walks down to the innermost of those. */
static bool several_dimensions(Body *body) {
    int rank = BETWEEN(body, 1, 3), made = BETWEEN(body, 1, rank);
    if (!may_repeat(body, 4)) return false;
    const Type *type = pick_type(body->program);
    for (int i = 0; i < rank; i++) type = array_of(body->program, type);
    for (int i = 0; i < made; i++) push_length(body, BETWEEN(body, 2, 4));
    emit_multianewarray(body->code, type->descriptor, (uint8_t)made);
    for (int i = 0; i < made; i++, type = type->element) {
        emit(body->code, OP_dup);
        emit(body->code, OP_arraylength);
        observe(body, &int_type);
        emit_int(body->code, BETWEEN(body, 0, 1));
        emit_array_load(body->code, type->element->letter);
    }
    observe(body, type);
    return true;
}

/* A length and an index past what a byte or a short holds. The element where a cut index would land must stay empty. */
static bool long_array(Body *body) {
    static const int32_t last_indexes[] = {127, 128, 255, 256, 256, 300, 1 << 15, 1 << 16};
    if (!may_repeat(body, 4)) return false;
    const Type *stored = pick_primitive_type(body->program);
    int32_t last = PICK(body, last_indexes);
    /* Larger elements would only test the size of the heap. */
    if (type_slots(stored->letter) == 2 && last > INT16_MAX) last >>= 6;
    emit_int(body->code, last + 1);
    emit_new_array(body->code, stored->descriptor);
    emit(body->code, OP_dup);
    emit_int(body->code, last);
    push_leaf(body, stored);
    emit_array_store(body->code, stored->letter);
    for (int i = 0; i < 2; i++) {
        emit(body->code, OP_dup);
        emit_int(body->code, i ? last : last & INT8_MAX);
        emit_array_load(body->code, stored->letter);
        observe(body, stored);
    }
    emit(body->code, OP_arraylength);
    observe(body, &int_type);
    return true;
}

const Construct array_constructs[] = {
    {12, NEEDS(ARRAYS), .value = element, .gives = "IJFDA"},
    {3, NEEDS(ARRAYS), .value = length, .gives = "I"},
    {4, NEEDS(ARRAYS) | NEEDS(SHUFFLES), .value = update, .gives = "IJFD"},
    {22, NEEDS(ARRAYS), .statement = store_and_load},
    {4, NEEDS(ARRAYS), .statement = several_dimensions},
    {2, NEEDS(ARRAYS), .statement = long_array},
    {0},
};
