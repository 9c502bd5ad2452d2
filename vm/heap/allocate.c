#include "vm/heap/allocate.h"

#include "vm/classes/arrays.h"
#include "vm/classes/link.h"
#include "vm/classes/names.h"
#include "vm/interp/invoke.h"
#include "vm/interp/throw.h"

/* HotSpot's limit, which the class library's growth policies know. */
enum { MAX_ARRAY_LENGTH = INT32_MAX - 2 };

Object *allocate(Thread *thread, Class *klass, size_t size) {
    Object *object = try_allocate(klass, size);
    if (LIKELY(object)) return object;
    object = heap_allocate_slowly(thread, size);
    if (object)
        object->klass = klass;
    else
        throw_out_of_memory(thread, "Java heap space");
    return object;
}

Object *new_object(Thread *thread, Class *klass) { return allocate(thread, klass, klass->instance_size); }

bool prepare_to_instantiate(Thread *thread, Class *klass) {
    if (klass == vm.known.Class || (klass->access & (ACC_ABSTRACT | ACC_INTERFACE))) {
        SCRATCH_ARENA(scratch);
        throw_new(thread, klass == vm.known.Class ? "java/lang/IllegalAccessError" : "java/lang/InstantiationError",
                  "%s", class_name(&scratch, klass));
        return false;
    }
    return initialize_class(thread, klass);
}

Object *instantiate(Thread *thread, Class *klass) {
    return prepare_to_instantiate(thread, klass) ? new_object(thread, klass) : NULL;
}

static bool check_length(Thread *thread, int32_t length) {
    if (length < 0) throw_new(thread, "java/lang/NegativeArraySizeException", "%d", length);
    return length >= 0;
}

Object *new_array(Thread *thread, Class *klass, int32_t length) {
    if (!check_length(thread, length)) return NULL;
    if (length > MAX_ARRAY_LENGTH) {
        throw_out_of_memory(thread, "Requested array size exceeds VM limit");
        return NULL;
    }
    Object *array = allocate(thread, klass, array_size(klass, (uint32_t)length));
    if (array) array->length = length;
    return array;
}

Object *new_array_of(Thread *thread, Class *component, int32_t length) {
    Class *klass = array_class_of(thread, component);
    return klass ? new_array(thread, klass, length) : NULL;
}

Object *new_multi_array(Thread *thread, Class *klass, int dimensions, const int32_t *lengths) {
    HANDLE_SCOPE(thread);
    Handle array = hold(thread, new_array(thread, klass, lengths[0]));
    if (!array) return NULL;
    /* A negative length is an error even behind a zero one (JVMS 6.5.multianewarray). */
    for (int i = 1; lengths[0] == 0 && i < dimensions; i++)
        if (!check_length(thread, lengths[i])) return NULL;
    for (int32_t i = 0; dimensions > 1 && i < lengths[0]; i++) {
        Object *element = new_multi_array(thread, klass->component, dimensions - 1, lengths + 1);
        if (!element) return NULL;
        set_element(deref(array), i, element);
    }
    return deref(array);
}

Object *new_byte_array(Thread *thread, Bytes bytes) {
    if (!bytes.data) return NULL;
    Object *array = new_array(thread, vm.known.byte_array, (int32_t)bytes.length);
    if (array) memcpy(ELEMENTS(uint8_t, array), bytes.data, bytes.length);
    return array;
}

Object *clone_object(Thread *thread, Handle original) {
    Class *klass = deref(original)->klass;
    if (!is_subtype(klass, vm.known.Cloneable) || klass->shape >= SHAPE_SOFT_REFERENCE) {
        SCRATCH_ARENA(scratch);
        throw_new(thread, "java/lang/CloneNotSupportedException", "%s", class_name(&scratch, klass));
        return NULL;
    }
    HANDLE_SCOPE(thread);
    size_t size = object_size(deref(original));
    Handle copy = hold(thread, allocate(thread, klass, size));
    if (!copy) return NULL;
    memcpy(&deref(copy)->length, &deref(original)->length, size - FIRST_FIELD_OFFSET);
    if (klass->shape == SHAPE_LOADER) PEER(Loader, deref(copy)) = NULL;
    if (klass->has_finalizer) register_finalizer(thread, copy);
    return thread->exception ? NULL : deref(copy);
}

void register_finalizer(Thread *thread, Handle object) {
    call_static(thread, system_class(thread, "java/lang/ref/Finalizer"), "register", "(Ljava/lang/Object;)V", object);
}
