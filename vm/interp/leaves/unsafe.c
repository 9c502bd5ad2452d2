/* Unsafe's accesses to memory. One thread runs at a time, so plain loads and stores are atomic and ordered. An address
 * need not be aligned. An access declines only if it faults, and its native method then throws. */
#include "vm/interp/leaves/leaf.h"

/* The arguments' slots. A copy has a second place where the value would be. */
enum { BASE = 1, OFFSET = 2, VALUE = 4, TARGET_BASE = 4, COPY_SIZE = 7, ELEMENT_SIZE = 9, FILLER = 6 };

#define GUARDED_PAIR(one, other) GUARDED(one, arguments[BASE].ref) GUARDED(other, arguments[BASE].ref)

/* A float travels as its bits. */
#define ACCESSORS(name, Type)                                                                                          \
    LEAF(get_##name) {                                                                                                 \
        Type value;                                                                                                    \
        memcpy(&value, unsafe_address(arguments + BASE), sizeof value);                                                \
        return give_integer(value);                                                                                    \
    }                                                                                                                  \
    LEAF(put_##name) {                                                                                                 \
        Type value = (Type)arguments[VALUE].j;                                                                         \
        memcpy(unsafe_address(arguments + BASE), &value, sizeof value);                                                \
        return NOTHING;                                                                                                \
    }                                                                                                                  \
    GUARDED_PAIR(get_##name, put_##name)
ACCESSORS(byte, int8_t)
ACCESSORS(char, uint16_t)
ACCESSORS(short, int16_t)
ACCESSORS(int, int32_t)
ACCESSORS(long, int64_t)

LEAF(get_boolean) { return give_integer(get_byte(arguments, thread).bits != 0); }

LEAF(put_boolean) {
    *(uint8_t *)unsafe_address(arguments + BASE) = arguments[VALUE].bits & 1;
    return NOTHING;
}

GUARDED_PAIR(get_boolean, put_boolean)

LEAF(put_reference) {
    if (!arguments[BASE].ref) return put_long(arguments, thread);
    store_ref((Object **)unsafe_address(arguments + BASE), arguments[VALUE].ref);
    return NOTHING;
}

GUARDED(put_reference, arguments[BASE].ref)

/* The expected value comes first, and the new one `slots` later. */
#define EXCHANGE(name, get, member, slots)                                                                             \
    LEAF(swap_##name) {                                                                                                \
        bool same = (Slot){.bits = get(arguments, thread).bits}.member == arguments[VALUE].member;                     \
        if (same)                                                                                                      \
            put_##name((Slot[]){[BASE] = arguments[BASE], arguments[OFFSET], [VALUE] = arguments[VALUE + (slots)]},    \
                       thread);                                                                                        \
        return give_integer(same);                                                                                     \
    }                                                                                                                  \
    LEAF(exchange_##name) {                                                                                            \
        LeafResult found = get(arguments, thread);                                                                     \
        swap_##name(arguments, thread);                                                                                \
        return found;                                                                                                  \
    }                                                                                                                  \
    GUARDED_PAIR(swap_##name, exchange_##name)
EXCHANGE(int, get_int, i, 1)
EXCHANGE(long, get_long, j, 2)
EXCHANGE(reference, get_long, j, 1)

LEAF(set_memory) {
    memset(unsafe_address(arguments + BASE), arguments[FILLER].i, arguments[VALUE].bits);
    return NOTHING;
}

LEAF(copy_memory) {
    memmove(unsafe_address(arguments + TARGET_BASE), unsafe_address(arguments + BASE), arguments[COPY_SIZE].bits);
    return NOTHING;
}

#define REVERSE_EACH(bits, first, size)                                                                                \
    for (int64_t i = 0; i < (size) / ((bits) / 8); i++) {                                                              \
        uint##bits##_t element;                                                                                        \
        memcpy(&element, (first) + i * sizeof element, sizeof element);                                                \
        element = __builtin_bswap##bits(element);                                                                      \
        memcpy((first) + i * sizeof element, &element, sizeof element);                                                \
    }

/* Unsafe has checked that an element has two, four or eight bytes. */
static void reverse_elements(char *first, int64_t size, int64_t width) {
    if (width == 2) REVERSE_EACH(16, first, size)
    if (width == 4) REVERSE_EACH(32, first, size)
    if (width == 8) REVERSE_EACH(64, first, size)
}

LEAF(copy_reversing_elements) {
    copy_memory(arguments, thread);
    reverse_elements(unsafe_address(arguments + TARGET_BASE), arguments[COPY_SIZE].j, arguments[ELEMENT_SIZE].j);
    return NOTHING;
}

GUARDED(set_memory, arguments[BASE].ref)
GUARDED(copy_memory, arguments[BASE].ref &&arguments[TARGET_BASE].ref)
GUARDED(copy_reversing_elements, arguments[BASE].ref &&arguments[TARGET_BASE].ref)

LEAF(allocate_instance) {
    Class *klass = class_of_mirror(arguments[1].ref);
    bool is_ordinary = klass && klass->file && klass->state == CLASS_INITIALIZED && klass->shape == SHAPE_PLAIN &&
                       !(klass->access & (ACC_ABSTRACT | ACC_INTERFACE));
    return is_ordinary ? give_new(try_allocate(klass, klass->instance_size)) : DECLINED;
}

LEAF(fence) { return NOTHING; }

#define PLACE "(Ljava/lang/Object;J"
#define ORDERED(Name, get, put)                                                                                        \
    {"get" Name, PLACE, guarded_##get}, {"get" Name "Volatile", PLACE, guarded_##get},                                 \
        {"get" Name "Acquire", PLACE, guarded_##get}, {"get" Name "Opaque", PLACE, guarded_##get},                     \
        {"put" Name, PLACE, guarded_##put}, {"put" Name "Volatile", PLACE, guarded_##put},                             \
        {"put" Name "Release", PLACE, guarded_##put}, {                                                                \
        "put" Name "Opaque", PLACE, guarded_##put                                                                      \
    }
#define ATOMIC(Name, name)                                                                                             \
    {"compareAndSet" Name, PLACE, guarded_swap_##name}, {"weakCompareAndSet" Name, PLACE, guarded_swap_##name}, {      \
        "compareAndExchange" Name, PLACE, guarded_exchange_##name                                                      \
    }
#define UNALIGNED(Name, name, letter)                                                                                  \
    {"get" Name "Unaligned", PLACE ")", guarded_get_##name}, {                                                         \
        "put" Name "Unaligned", PLACE letter ")", guarded_put_##name                                                   \
    }

const LeafEntry unsafe_leaves[] = {
    ORDERED("Reference", get_long, put_reference),
    ORDERED("Boolean", get_boolean, put_boolean),
    ORDERED("Byte", get_byte, put_byte),
    ORDERED("Char", get_char, put_char),
    ORDERED("Short", get_short, put_short),
    ORDERED("Int", get_int, put_int),
    ORDERED("Long", get_long, put_long),
    ORDERED("Float", get_int, put_int),
    ORDERED("Double", get_long, put_long),
    ATOMIC("Reference", reference),
    ATOMIC("Int", int),
    ATOMIC("Long", long),
    UNALIGNED("Char", char, "C"),
    UNALIGNED("Short", short, "S"),
    UNALIGNED("Int", int, "I"),
    UNALIGNED("Long", long, "J"),
    {"setMemory0", "", guarded_set_memory},
    {"copyMemory0", "", guarded_copy_memory},
    {"copySwapMemory0", "", guarded_copy_reversing_elements},
    {"allocateInstance", "", allocate_instance},
    {"loadFence", "", fence},
    {"storeFence", "", fence},
    {"fullFence", "", fence},
    {0},
};
