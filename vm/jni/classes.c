/* The JNI functions that define and find classes and their members. A jmethodID is a Method, and a jfieldID a Field. */
#include "vm/classes/define.h"
#include "vm/classes/link.h"
#include "vm/classes/names.h"
#include "vm/classes/resolve.h"
#include "vm/heap/allocate.h"
#include "vm/interp/invoke.h"
#include "vm/interp/stack.h"
#include "vm/interp/throw.h"
#include "vm/jdk/members.h"
#include "vm/jni/functions.h"
#include "vm/jni/references.h"

static jclass new_local_class(Thread *thread, const Class *klass) {
    return klass ? new_local(thread, klass->mirror) : NULL;
}

jclass jni_DefineClass(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes, jsize length) {
    ENTER_JNI(env);
    Definition definition = {.loader = loader_of(deref(loader)),
                             .name = name,
                             .bytes = {(const uint8_t *)bytes, length < 0 ? 0 : (size_t)length}};
    return new_local_class(thread, define_class(thread, &definition));
}

/* The loader of the running native method. JNI_OnLoad counts as a method of the class that loads its library, and code
 * outside any method gets the system class loader. Returns NULL with an exception pending. */
static Loader *context_loader(Thread *thread) {
    const Method *method = innermost_activation(thread).method;
    if (!method) {
        Slot loader = call_static(thread, vm.known.ClassLoader, "getSystemClassLoader", "()Ljava/lang/ClassLoader;");
        return thread->exception ? NULL : loader_of(loader.ref);
    }
    Class *owner = method->owner;
    if (owner->loader != &vm.classes.boot || strcmp(owner->name, "jdk/internal/loader/NativeLibraries") != 0)
        return owner->loader;
    const Class *from = class_of_mirror(call_static(thread, owner, "getFromClass", "()Ljava/lang/Class;").ref);
    return thread->exception ? NULL : from ? from->loader : owner->loader;
}

jclass jni_FindClass(JNIEnv *env, const char *name) {
    ENTER_JNI(env);
    if (!name) {
        throw_new(thread, "java/lang/NoClassDefFoundError", "No class name given");
        return NULL;
    }
    /* HotSpot takes a descriptor for a name, and libraries have come to rely on it. */
    SCRATCH_ARENA(scratch);
    size_t length = strlen(name);
    if (name[0] == 'L' && name[length - 1] == ';') name = arena_string(&scratch, name + 1, length - 2);
    Loader *loader = context_loader(thread);
    Class *klass = loader ? load_class(thread, loader, name) : NULL;
    return klass && initialize_class(thread, klass) ? new_local_class(thread, klass) : NULL;
}

jclass jni_GetSuperclass(JNIEnv *env, jclass type) {
    ENTER_VM(env);
    return new_local_class(thread, named_superclass(class_of_handle(type)));
}

jclass jni_GetObjectClass(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    return new_local_class(thread, deref(object)->klass);
}

jboolean jni_IsAssignableFrom(JNIEnv *env, jclass from, jclass to) {
    ENTER_VM(env);
    return is_subtype(class_of_handle(from), class_of_handle(to));
}

jboolean jni_IsInstanceOf(JNIEnv *env, jobject object, jclass type) {
    ENTER_VM(env);
    return !deref(object) || is_subtype(deref(object)->klass, class_of_handle(type));
}

jobject jni_GetModule(JNIEnv *env, jclass type) {
    ENTER_JNI(env);
    if (!deref(type))
        throw_new(thread, "java/lang/NullPointerException", "class is null");
    else if (deref(type)->klass != vm.known.Class)
        throw_new(thread, "java/lang/IllegalArgumentException", "Invalid class");
    return thread->exception ? NULL : new_local(thread, get_ref(deref(type), vm.known.Class_module));
}

static jmethodID method_id(JNIEnv *env, jclass type, const char *name, const char *descriptor, bool is_static) {
    ENTER_JNI(env);
    Class *klass = class_of_handle(type);
    if (!name) name = "<init>";
    if (!initialize_class(thread, klass)) return NULL;
    Method *method = name[0] == '<' ? declared_method(klass, name, descriptor) : lookup_method(klass, name, descriptor);
    if (method && method_is(method, ACC_STATIC) == is_static) return (jmethodID)method;
    /* HotSpot says more if it has met both strings before, which cannot be told here. */
    throw_new(thread, "java/lang/NoSuchMethodError", "%s", name);
    return NULL;
}

jmethodID jni_GetMethodID(JNIEnv *env, jclass type, const char *name, const char *descriptor) {
    return method_id(env, type, name, descriptor, false);
}

jmethodID jni_GetStaticMethodID(JNIEnv *env, jclass type, const char *name, const char *descriptor) {
    return method_id(env, type, name, descriptor, true);
}

/* Unlike resolution, this looks past a field of the other kind. */
static Field *find_field(const Class *klass, const char *name, const char *descriptor, bool is_static) {
    for (; klass; klass = klass->super) {
        Field *field = declared_field(klass, name, descriptor);
        if (field && field_is(field, ACC_STATIC) == is_static) return field;
        for (uint32_t i = 0; is_static && i < klass->interface_count; i++)
            if ((field = lookup_field(klass->interfaces[i], name, descriptor))) return field;
    }
    return NULL;
}

static jfieldID field_id(JNIEnv *env, jclass type, const char *name, const char *descriptor, bool is_static) {
    ENTER_JNI(env);
    Class *klass = class_of_handle(type);
    if (!initialize_class(thread, klass)) return NULL;
    Field *field = find_field(klass, name, descriptor, is_static);
    if (!field) throw_new(thread, "java/lang/NoSuchFieldError", "%s", name);
    return (jfieldID)field;
}

jfieldID jni_GetFieldID(JNIEnv *env, jclass type, const char *name, const char *descriptor) {
    return field_id(env, type, name, descriptor, false);
}

jfieldID jni_GetStaticFieldID(JNIEnv *env, jclass type, const char *name, const char *descriptor) {
    return field_id(env, type, name, descriptor, true);
}

jmethodID jni_FromReflectedMethod(JNIEnv *env, jobject executable) {
    ENTER_JNI(env);
    Method *method = method_of_reflected(deref(executable));
    return initialize_class(thread, method->owner) ? (jmethodID)method : NULL;
}

jfieldID jni_FromReflectedField(JNIEnv *env, jobject reflected) {
    ENTER_JNI(env);
    Field *field = field_of_reflected(deref(reflected));
    return initialize_class(thread, field->owner) ? (jfieldID)field : NULL;
}

jobject jni_ToReflectedMethod(JNIEnv *env, jclass type, jmethodID method, jboolean is_static) {
    ENTER_JNI(env);
    return new_local(thread, reflect_method(thread, (Method *)method));
}

jobject jni_ToReflectedField(JNIEnv *env, jclass type, jfieldID field, jboolean is_static) {
    ENTER_JNI(env);
    return new_local(thread, reflect_field(thread, (Field *)field));
}
