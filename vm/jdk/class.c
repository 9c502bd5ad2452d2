/* What java.lang.Class says of a class itself. */
#include "vm/classes/arrays.h"
#include "vm/jdk/nesting.h"
#include "vm/jdk/objects.h"

JVM_FUNCTION(jstring, JVM_InitClassName, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return hold(thread, class_name_string(thread, class_of_handle(mirror)));
}

JVM_FUNCTION(jboolean, JVM_IsInterface, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return class_is_interface(class_of_handle(mirror));
}

JVM_FUNCTION(jboolean, JVM_IsArrayClass, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return class_of_handle(mirror)->component != NULL;
}

JVM_FUNCTION(jboolean, JVM_IsPrimitiveClass, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return class_is_primitive(class_of_handle(mirror));
}

JVM_FUNCTION(jboolean, JVM_IsHiddenClass, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    const Class *klass = class_of_handle(mirror);
    return klass->file && klass->hidden;
}

JVM_FUNCTION(jboolean, JVM_IsRecord, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return class_is_record(class_of_handle(mirror));
}

JVM_FUNCTION(jint, JVM_GetClassModifiers, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return class_modifiers(class_of_handle(mirror));
}

JVM_FUNCTION(jint, JVM_GetClassAccessFlags, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return class_of_handle(mirror)->access;
}

JVM_FUNCTION(jobjectArray, JVM_GetClassInterfaces, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    const Class *klass = class_of_handle(mirror);
    Class *of_arrays[] = {vm.known.Cloneable, vm.known.Serializable};
    Class **interfaces = klass->component ? of_arrays : klass->interfaces;
    size_t count = klass->component ? COUNT_OF(of_arrays) : klass->interface_count;
    Handle array = hold_new_array(thread, vm.known.Class, count);
    for (size_t i = 0; array && i < count; i++) put_element(thread, array, i, interfaces[i]->mirror);
    return array;
}

JVM_FUNCTION(jobjectArray, JVM_GetClassSigners, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Handle signers = hold(thread, class_of_handle(mirror)->signers);
    return signers ? hold(thread, clone_object(thread, signers)) : NULL;
}

JVM_FUNCTION(void, JVM_SetClassSigners, JNIEnv *env, jclass mirror, jobjectArray signers) {
    ENTER_VM(env);
    Class *klass = class_of_handle(mirror);
    if (klass->file) store_metadata_ref(&klass->signers, deref(signers));
}

JVM_FUNCTION(jobject, JVM_GetProtectionDomain, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return hold(thread, class_element(class_of_handle(mirror))->protection_domain);
}

static const Metadata *metadata_of(jclass mirror) {
    static const Metadata none;
    const ClassFile *file = class_of_handle(mirror)->file;
    return file ? file->metadata : &none;
}

JVM_FUNCTION(jstring, JVM_GetClassSignature, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return hold(thread, new_string(thread, metadata_of(mirror)->signature));
}

JVM_FUNCTION(jbyteArray, JVM_GetClassAnnotations, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return hold(thread, new_byte_array(thread, metadata_of(mirror)->annotations));
}

JVM_FUNCTION(jbyteArray, JVM_GetClassTypeAnnotations, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return hold(thread, new_byte_array(thread, metadata_of(mirror)->type_annotations));
}

JVM_FUNCTION(jclass, JVM_FindPrimitiveClass, JNIEnv *env, const char *name) {
    ENTER_VM(env);
    for (const char *letter = "ZBCSIJFDV"; *letter; letter++)
        if (strcmp(primitive_class(*letter)->name, name) == 0) return hold(thread, primitive_class(*letter)->mirror);
    throw_new(thread, "java/lang/ClassNotFoundException", "%s", name);
    return NULL;
}
