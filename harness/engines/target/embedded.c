#include "harness/engines/target/embedded.h"

#include "oracle/drive/driver.h"
#include "oracle/drive/edges.h"
#include "oracle/run/support.h"
#include "vm/classfile/descriptor.h"

#define LOADER_CLASS "jvmdiff/CaseLoader"

/* The VM makes room for more as they come. */
enum { LOCAL_REFERENCES = 64 };

static struct {
    JNIEnv *env;
    jclass loader, classes;
    jmethodID new_loader, add, for_name;
} java;

static void expect_no_exception(const char *what) {
    JNIEnv *env = java.env;
    if (!(*env)->ExceptionCheck(env)) return;
    (*env)->ExceptionDescribe(env);
    fatal("the fuzz target cannot %s", what);
}

static void define_loader(JNIEnv *env) {
    jclass loaders = (*env)->FindClass(env, "java/lang/ClassLoader");
    jmethodID get_loader = (*env)->GetStaticMethodID(env, loaders, "getSystemClassLoader", "()Ljava/lang/ClassLoader;");
    jobject parent = (*env)->CallStaticObjectMethod(env, loaders, get_loader);
    Case support = {0};
    support_add(&support, SUPPORT_RUNNER);
    Bytes file = case_find(&support, LOADER_CLASS)->bytes;
    java.loader = (*env)->DefineClass(env, LOADER_CLASS, parent, (const jbyte *)file.data, (jsize)file.length);
    expect_no_exception("define the runner's class loader");
    case_free(&support);
}

static void find_members(JNIEnv *env) {
    java.new_loader = (*env)->GetMethodID(env, java.loader, "<init>", "()V");
    java.add = (*env)->GetMethodID(env, java.loader, "add", "(Ljava/lang/String;[B)V");
    java.classes = (*env)->GetObjectClass(env, java.loader);
    java.for_name = (*env)->GetStaticMethodID(env, java.classes, "forName",
                                              "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;");
    expect_no_exception("find the class loader's members");
}

JNIEnv *embedded_vm(void) {
    if (java.env) return java.env;
    JavaVMOption options[] = {{.optionString = "-Xmx64m"}, {.optionString = "-Xss8m"}};
    JavaVMInitArgs arguments = {.version = JNI_VERSION_10, .nOptions = COUNT_OF(options), .options = options};
    JavaVM *jvm;
    if (JNI_CreateJavaVM(&jvm, (void **)&java.env, &arguments) != JNI_OK) fatal("the fuzz target cannot start the VM");
    define_loader(java.env);
    find_members(java.env);
    return java.env;
}

static jstring java_name(JNIEnv *env, const char *internal_name) {
    g_autofree char *name = binary_name(internal_name);
    return (*env)->NewStringUTF(env, name);
}

static jobject new_loader(JNIEnv *env, const Case *classes) {
    jobject loader = (*env)->NewObject(env, java.loader, java.new_loader);
    VEC_FOREACH (member, classes->classes) {
        jbyteArray file = (*env)->NewByteArray(env, (jsize)member->bytes.length);
        expect_no_exception("pass a class");
        (*env)->SetByteArrayRegion(env, file, 0, (jsize)member->bytes.length, (const jbyte *)member->bytes.data);
        (*env)->CallVoidMethod(env, loader, java.add, java_name(env, member->name), file);
    }
    return loader;
}

static jvalue edge_argument(JNIEnv *env, const char *type, unsigned index);

static jarray edge_array(JNIEnv *env, const char *element, unsigned index, jsize length) {
    jarray array = NULL;
    switch (*element) {
#define PRIMITIVE(Name, Type, letter, member)                                                                          \
    case letter:                                                                                                       \
        array = (*env)->New##Name##Array(env, length);                                                                 \
        for (jsize at = 0; array && at < length; at++) {                                                               \
            jvalue value = edge_argument(env, element, edge_element(index, (unsigned)at));                             \
            (*env)->Set##Name##ArrayRegion(env, array, at, 1, &value.member);                                          \
        }                                                                                                              \
        return array;
#include "vm/jni/types.def"
    default: return NULL;
    }
}

/* The narrower members of a jvalue share the low bytes of the widest. */
static jvalue edge_argument(JNIEnv *env, const char *type, unsigned index) {
    EdgeValue value = edge_value(type, index);
    switch (value.kind) {
    case EDGE_NUMBER: return (jvalue){.j = (jlong)value.bits};
    case EDGE_ARRAY: return (jvalue){.l = edge_array(env, type + 1, index, (jsize)value.length)};
    case EDGE_STRING: return (jvalue){.l = (*env)->NewStringUTF(env, value.string)};
    default: return (jvalue){.l = NULL};
    }
}

/* This VM lets a method of any result be called as a void one. */
static void call(JNIEnv *env, jclass owner, const Step *step) {
    jvalue arguments[UINT8_MAX];
    unsigned count = 0;
    for (const char *type = step->method->descriptor + 1; *type != ')'; type = descriptor_skip(type), count++)
        arguments[count] = edge_argument(env, type, step_argument(step, count));
    jmethodID method = (*env)->GetStaticMethodID(env, owner, step->method->name, step->method->descriptor);
    if (method) (*env)->CallStaticVoidMethodA(env, owner, method, arguments);
}

void embedded_run(const Case *classes, const Plan *plan) {
    JNIEnv *env = embedded_vm();
    (*env)->PushLocalFrame(env, LOCAL_REFERENCES);
    jobject loader = new_loader(env, classes);
    g_autofree jclass *loaded = g_new0(jclass, classes->classes.count);
    VEC_FOREACH (step, plan->steps) {
        jclass *owner = &loaded[step->class_index];
        if (step->kind == STEP_LOAD)
            *owner = (*env)->CallStaticObjectMethod(env, java.classes, java.for_name, java_name(env, step->class_name),
                                                    JNI_TRUE, loader);
        if (step->kind == STEP_CALL && *owner) call(env, *owner, step);
        (*env)->ExceptionClear(env);
    }
    (*env)->PopLocalFrame(env, NULL);
}
