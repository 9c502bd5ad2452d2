/* The JNI functions that read and write fields. */
#include "vm/jni/functions.h"
#include "vm/jni/references.h"

static jvalue get_field(JNIEnv *env, jobject object, jfieldID field, char letter) {
    ENTER_VM(env);
    return to_jvalue(thread, letter, load_value(field_address((Field *)field, deref(object)), letter));
}

static void set_field(JNIEnv *env, jobject object, jfieldID field, char letter, jvalue value) {
    ENTER_VM(env);
    store_value(field_address((Field *)field, deref(object)), letter, from_jvalue(letter, &value));
}

#define ACCESSORS(Name, Type, letter, member)                                                                          \
    Type jni_Get##Name##Field(JNIEnv *env, jobject object, jfieldID field) {                                           \
        return get_field(env, object, field, letter).member;                                                           \
    }                                                                                                                  \
    void jni_Set##Name##Field(JNIEnv *env, jobject object, jfieldID field, Type value) {                               \
        set_field(env, object, field, letter, (jvalue){.member = value});                                              \
    }
#define PRIMITIVE(Name, Type, letter, member)                                                                          \
    ACCESSORS(Name, Type, letter, member) ACCESSORS(Static##Name, Type, letter, member)

#include "vm/jni/types.def"
PRIMITIVE(Object, jobject, 'L', l)
