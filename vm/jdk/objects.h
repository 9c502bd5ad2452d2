/* Reads and builds the class library's objects. Each setter takes a value that may just have been allocated, and
 * returns false if that left an exception pending, so that a chain of them stops at the first failure. */
#pragma once

#include "vm/classes/names.h"
#include "vm/heap/allocate.h"
#include "vm/interp/throw.h"
#include "vm/jdk/natives.h"
#include "vm/jni/enter.h"

/* The offset of a field that one fixed class of the JDK declares, looked up once for each use of the macro. */
#define OFFSET_OF(klass, name)                                                                                         \
    ({                                                                                                                 \
        static uint32_t cached_offset;                                                                                 \
        cached_offset ? cached_offset : (cached_offset = field_offset((klass), #name));                                \
    })

/* A field of an object whose class is final, as an lvalue. */
#define FIELD(Type, object, name) FIELD_AT(Type, object, OFFSET_OF((object)->klass, name))

#define SET_FIELD(thread, handle, name, value)                                                                         \
    ({                                                                                                                 \
        uint32_t offset_to_set = OFFSET_OF(deref(handle)->klass, name);                                                \
        put_field(thread, handle, offset_to_set, value);                                                               \
    })

static inline bool put_field(Thread *thread, Handle object, uint32_t offset, Object *value) {
    set_ref(deref(object), offset, value);
    return !thread->exception;
}

static inline bool put_element(Thread *thread, Handle array, size_t index, Object *value) {
    set_element(deref(array), (int32_t)index, value);
    return !thread->exception;
}

static inline Object *mirror_of(const Class *klass) { return klass ? klass->mirror : NULL; }

/* These give a local handle, or NULL with an exception pending. They pass on the failure when the class is NULL. */
Handle hold_new(Thread *thread, const char *class_name);
Handle hold_new_array(Thread *thread, Class *component, size_t length);
Handle hold_strings(Thread *thread, const char *const *texts, size_t count);
Handle hold_primitives(Thread *thread, char letter, const void *values, size_t count);
Handle hold_live_threads(Thread *thread);

/* The first `length` elements of an array of references. NULL with an exception pending. */
Object *array_prefix(Thread *thread, Handle array, size_t length);

/* The classes behind a list of Class entries, as a Class[]. NULL with an exception pending. */
Object *resolve_class_list(Thread *thread, Class *klass, IndexList list);

/* Class.getName, which is interned and kept in the mirror. NULL with an exception pending. */
Object *class_name_string(Thread *thread, const Class *klass);

/* From text in the platform's encoding, as the command line has it. NULL with an exception pending. */
Object *new_platform_string(Thread *thread, const char *text);

#define throw_illegal_argument(thread, ...) throw_new(thread, "java/lang/IllegalArgumentException", __VA_ARGS__)
#define throw_unsupported(thread, ...) throw_new(thread, "java/lang/UnsupportedOperationException", __VA_ARGS__)
