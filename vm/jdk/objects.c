#include "vm/jdk/objects.h"

#include "vm/classes/arrays.h"
#include "vm/classes/pool.h"

#include <dlfcn.h>

Handle hold_new(Thread *thread, const char *class_name) {
    Class *klass = system_class(thread, class_name);
    return klass ? hold(thread, new_object(thread, klass)) : NULL;
}

Handle hold_new_array(Thread *thread, Class *component, size_t length) {
    return component ? hold(thread, new_array_of(thread, component, (int32_t)length)) : NULL;
}

Handle hold_strings(Thread *thread, const char *const *texts, size_t count) {
    Handle array = hold_new_array(thread, vm.known.String, count);
    for (size_t i = 0; array && i < count; i++)
        if (!put_element(thread, array, i, new_string(thread, texts[i]))) return NULL;
    return array;
}

Handle hold_primitives(Thread *thread, char letter, const void *values, size_t count) {
    Handle array = hold_new_array(thread, primitive_class(letter), count);
    if (array) memcpy(ELEMENTS(char, deref(array)), values, count * type_size(letter));
    return array;
}

Handle hold_live_threads(Thread *thread) {
    Handle array = hold_new_array(thread, vm.known.Thread, vm.scheduler.threads.count);
    if (!array) return NULL;
    size_t count = 0;
    VEC_FOREACH (other, vm.scheduler.threads)
        if ((*other)->peer) put_element(thread, array, count++, (*other)->peer);
    return hold(thread, array_prefix(thread, array, count));
}

Object *array_prefix(Thread *thread, Handle array, size_t length) {
    if ((size_t)deref(array)->length == length) return deref(array);
    Object *prefix = new_array(thread, deref(array)->klass, (int32_t)length);
    for (size_t i = 0; prefix && i < length; i++) set_element(prefix, (int32_t)i, ELEMENTS(Object *, deref(array))[i]);
    return prefix;
}

Object *resolve_class_list(Thread *thread, Class *klass, IndexList list) {
    HANDLE_SCOPE(thread);
    Handle array = hold_new_array(thread, vm.known.Class, list.count);
    for (uint32_t i = 0; array && i < list.count; i++)
        if (!put_element(thread, array, i, mirror_of(pool_class(thread, klass, list.items[i])))) return NULL;
    return deref(array);
}

Object *class_name_string(Thread *thread, const Class *klass) {
    Object *name = get_ref(klass->mirror, vm.known.Class_name);
    if (name) return name;
    SCRATCH_ARENA(scratch);
    name = new_interned_string(thread, class_name(&scratch, klass));
    set_ref(klass->mirror, vm.known.Class_name, name);
    return name;
}

Object *new_platform_string(Thread *thread, const char *text) {
    HANDLE_SCOPE(thread);
    jstring (*decode)(JNIEnv *, const char *) = dlsym(vm.libjava, "JNU_NewStringPlatform");
    return deref(decode(&thread->jni, text));
}
