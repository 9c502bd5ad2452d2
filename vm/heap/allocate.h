/* Makes objects and stores references. What takes a Thread may collect, and gives NULL with an exception pending. */
#pragma once

#include "vm/vm.h"

/* Zeroed memory without a collection, or NULL. `size` is a multiple of 8. */
static inline Object *try_allocate(Class *klass, size_t size) {
    char *memory = vm.heap.top;
    if (UNLIKELY(size > (size_t)(vm.heap.limit - memory))) return NULL;
    vm.heap.top = memory + size;
    Object *object = (Object *)memory;
    object->klass = klass;
    return object;
}

static inline size_t array_size(const Class *klass, uint32_t length) {
    return align_up(ARRAY_DATA_OFFSET + ((size_t)length << klass->element_shift), 8);
}

/* Never succeeds for a negative length, which counts as a huge one. */
static inline Object *try_allocate_array(Class *klass, int32_t length) {
    Object *array = try_allocate(klass, array_size(klass, (uint32_t)length));
    if (LIKELY(array)) array->length = length;
    return array;
}

static inline size_t object_size(const Object *object) {
    const Class *klass = object->klass;
    if (klass->component) return array_size(klass, (uint32_t)object->length);
    return klass->shape == SHAPE_MIRROR ? PEER(Class, object)->mirror_size : klass->instance_size;
}

Object *allocate(Thread *thread, Class *klass, size_t size);

/* An instance with zeroed fields. It neither checks nor initialises the class. */
Object *new_object(Thread *thread, Class *klass);

/* As the `new` instruction: refuses an abstract class, and initialises the class first. */
Object *instantiate(Thread *thread, Class *klass);
bool prepare_to_instantiate(Thread *thread, Class *klass);

/* `klass` is the array's own class. */
Object *new_array(Thread *thread, Class *klass, int32_t length);
Object *new_array_of(Thread *thread, Class *component, int32_t length);
Object *new_multi_array(Thread *thread, Class *klass, int dimensions, const int32_t *lengths);
/* A byte[] with a copy of `bytes`, which lie outside the heap. Absent bytes give null, with nothing thrown. */
Object *new_byte_array(Thread *thread, Bytes bytes);

/* Object.clone, with its check for Cloneable. */
Object *clone_object(Thread *thread, Handle original);

/* Hands an object whose class has a finalizer to java.lang.ref.Finalizer. */
void register_finalizer(Thread *thread, Handle object);

/* Whether storing `value` at `slot`, inside an object, makes an old object point at a young one. */
static inline bool must_remember(const void *slot, const Object *value) {
    return (const char *)slot < vm.heap.young && (const char *)value >= vm.heap.young;
}

void remember_slot(Object **slot);

/* Every store of a reference into an object goes through this, or is followed by remember_range. */
static inline void store_ref(Object **slot, Object *value) {
    *slot = value;
    if (UNLIKELY(must_remember(slot, value))) remember_slot(slot);
}

void remember_range(Object **first, size_t count);
/* The same for slots of an old object that were copied from those at `source`. */
void remember_copy(Object **first, Object *const *source, size_t count);

static inline Object *get_ref(const Object *object, uint32_t offset) { return FIELD_AT(Object *, object, offset); }

/* C leaves the order of arguments open, so never allocate inside a call to these. */
static inline void set_ref(Object *object, uint32_t offset, Object *value) {
    store_ref(&FIELD_AT(Object *, object, offset), value);
}
static inline void set_element(Object *array, int32_t index, Object *value) {
    store_ref(&ELEMENTS(Object *, array)[index], value);
}

/* Stores into a slot of class data or of the string table, which only a collection of everything visits or frees. */
void store_metadata_ref(Object **slot, Object *value);
