/* Unsafe's accessors. One thread runs at a time, so plain loads and stores are atomic and ordered. The accessors have
 * no other implementation, and so never decline. An address need not be aligned. */
#include "vm/interp/leaves/leaf.h"

enum { BASE = 1, OFFSET = 2, VALUE = 4 };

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
    }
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

LEAF(put_reference) {
    if (!arguments[BASE].ref) return put_long(arguments, thread);
    store_ref((Object **)unsafe_address(arguments + BASE), arguments[VALUE].ref);
    return NOTHING;
}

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
    }
EXCHANGE(int, get_int, i, 1)
EXCHANGE(long, get_long, j, 2)
EXCHANGE(reference, get_long, j, 1)

LEAF(allocate_instance) {
    Class *klass = class_of_mirror(arguments[1].ref);
    bool is_ordinary = klass && klass->file && klass->state == CLASS_INITIALIZED && klass->shape == SHAPE_PLAIN &&
                       !(klass->access & (ACC_ABSTRACT | ACC_INTERFACE));
    return is_ordinary ? give_new(try_allocate(klass, klass->instance_size)) : DECLINED;
}

LEAF(fence) { return NOTHING; }

#define PLACE "(Ljava/lang/Object;J"
#define ORDERED(Name, get, put)                                                                                        \
    {"get" Name, PLACE, get}, {"get" Name "Volatile", PLACE, get}, {"get" Name "Acquire", PLACE, get},                 \
        {"get" Name "Opaque", PLACE, get}, {"put" Name, PLACE, put}, {"put" Name "Volatile", PLACE, put},              \
        {"put" Name "Release", PLACE, put}, {                                                                          \
        "put" Name "Opaque", PLACE, put                                                                                \
    }
#define ATOMIC(Name, name)                                                                                             \
    {"compareAndSet" Name, PLACE, swap_##name}, {"weakCompareAndSet" Name, PLACE, swap_##name}, {                      \
        "compareAndExchange" Name, PLACE, exchange_##name                                                              \
    }
#define UNALIGNED(Name, name, letter)                                                                                  \
    {"get" Name "Unaligned", PLACE ")", get_##name}, { "put" Name "Unaligned", PLACE letter ")", put_##name }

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
    {"allocateInstance", "", allocate_instance},
    {"loadFence", "", fence},
    {"storeFence", "", fence},
    {"fullFence", "", fence},
    {0},
};
