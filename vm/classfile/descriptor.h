/* Walks descriptors that are known to be valid (JVMS 4.3). */
#pragma once

#include <stdbool.h>
#include <string.h>

enum { MAX_ARRAY_DIMENSIONS = 255 };

/* The first character after the field descriptor that starts at `type`. */
static inline const char *descriptor_skip(const char *type) {
    while (*type == '[') type++;
    return *type == 'L' ? strchr(type, ';') + 1 : type + 1;
}

/* `letter` is the first character of a field descriptor, or V. */
static inline int type_slots(char letter) { return letter == 'V' ? 0 : letter == 'J' || letter == 'D' ? 2 : 1; }
static inline bool type_is_reference(char letter) { return letter == 'L' || letter == '['; }

/* The return type of a method descriptor. A class name may hold a parenthesis, so this walks the parameters. */
static inline const char *descriptor_result(const char *descriptor) {
    const char *type = descriptor + 1;
    while (*type != ')') type = descriptor_skip(type);
    return type + 1;
}

/* The slots of a method descriptor's parameters, without `this`. */
static inline int descriptor_argument_slots(const char *descriptor) {
    int slots = 0;
    for (const char *type = descriptor + 1; *type != ')'; type = descriptor_skip(type)) slots += type_slots(*type);
    return slots;
}
