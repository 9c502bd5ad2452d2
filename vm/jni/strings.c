/* The JNI functions on strings. Native code always gets a copy, as most strings are stored a byte to the character. */
#include "vm/classfile/utf8.h"
#include "vm/interp/throw.h"
#include "vm/jni/functions.h"
#include "vm/jni/references.h"
#include "vm/vm.h"

jstring jni_NewString(JNIEnv *env, const jchar *characters, jsize length) {
    ENTER_JNI(env);
    return new_local(thread, new_string_utf16(thread, characters, length));
}

jstring jni_NewStringUTF(JNIEnv *env, const char *text) {
    ENTER_JNI(env);
    return new_local(thread, new_string(thread, text));
}

jsize jni_GetStringLength(JNIEnv *env, jstring string) {
    ENTER_VM(env);
    return string_length(deref(string));
}

/* With a zero after them, for the caller to free. */
static jchar *copy_characters(const Object *string, jsize start, jsize count) {
    jchar *characters = xcalloc((size_t)count + 1, sizeof *characters);
    string_characters(string, start, count, characters);
    return characters;
}

const jchar *jni_GetStringChars(JNIEnv *env, jstring string, jboolean *is_copy) {
    ENTER_VM(env);
    if (is_copy) *is_copy = JNI_TRUE;
    return copy_characters(deref(string), 0, string_length(deref(string)));
}

void jni_ReleaseStringChars(JNIEnv *env, jstring string, const jchar *characters) { free((void *)characters); }

const jchar *jni_GetStringCritical(JNIEnv *env, jstring string, jboolean *is_copy) {
    return jni_GetStringChars(env, string, is_copy);
}

void jni_ReleaseStringCritical(JNIEnv *env, jstring string, const jchar *characters) { free((void *)characters); }

const char *jni_GetStringUTFChars(JNIEnv *env, jstring string, jboolean *is_copy) {
    ENTER_VM(env);
    if (is_copy) *is_copy = JNI_TRUE;
    return string_text(deref(string));
}

void jni_ReleaseStringUTFChars(JNIEnv *env, jstring string, const char *text) { free((void *)text); }

jsize jni_GetStringUTFLength(JNIEnv *env, jstring string) {
    ENTER_VM(env);
    char *text = string_text(deref(string));
    size_t length = strlen(text);
    free(text);
    return (jsize)length;
}

static bool check_region(Thread *thread, jstring string, jsize start, jsize count) {
    if (start >= 0 && count >= 0 && start <= string_length(deref(string)) - count) return true;
    throw_new(thread, "java/lang/StringIndexOutOfBoundsException", NULL);
    return false;
}

void jni_GetStringRegion(JNIEnv *env, jstring string, jsize start, jsize count, jchar *characters) {
    ENTER_JNI(env);
    if (check_region(thread, string, start, count) && count) string_characters(deref(string), start, count, characters);
}

void jni_GetStringUTFRegion(JNIEnv *env, jstring string, jsize start, jsize count, char *text) {
    ENTER_JNI(env);
    if (!check_region(thread, string, start, count) || !text) return;
    jchar *characters = copy_characters(deref(string), start, count);
    utf8_encode(characters, (size_t)count, text);
    free(characters);
}
