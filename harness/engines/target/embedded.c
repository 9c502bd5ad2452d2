#include "harness/engines/target/embedded.h"

#include "fuzz/model/builder.h"
#include "fuzz/model/reader.h"
#include "fuzz/model/writer.h"
#include "oracle/drive/driver.h"
#include "oracle/run/support.h"

static struct {
    JNIEnv *env;
    jclass loader, driver;
    jmethodID new_loader, add, load_class, take_steps, set_length;
    jobject observation;
} java;

static void expect_no_exception(const char *what) {
    JNIEnv *env = java.env;
    if (!(*env)->ExceptionCheck(env)) return;
    (*env)->ExceptionDescribe(env);
    fatal("the fuzz target cannot %s", what);
}

/* Nobody reads the observation here, and writing it takes as long as a small case does. */
static void mute(Case *support) {
    Arena arena = {0};
    CaseModel model = model_read(&arena, support);
    VEC_FOREACH (klass, model.classes) {
        VEC_FOREACH (method, (*klass)->methods) {
            if (!g_str_equal((*method)->name, "result") && !g_str_has_prefix((*method)->name, "describe")) continue;
            *(*method)->code = (CodeModel){0};
            code_recompute((*method)->code);
            emit_return(&(Builder){&arena, (*method)->code}, 'V');
        }
    }
    Case muted = {0};
    if (!model_write(&model, NULL, &muted, NULL)) fatal("the fuzz target cannot rewrite the runner");
    arena_free(&arena);
    case_free(support);
    *support = muted;
}

static void define_support(JNIEnv *env) {
    jclass loaders = (*env)->FindClass(env, "java/lang/ClassLoader");
    jmethodID get_loader = (*env)->GetStaticMethodID(env, loaders, "getSystemClassLoader", "()Ljava/lang/ClassLoader;");
    jobject loader = (*env)->CallStaticObjectMethod(env, loaders, get_loader);
    Case support = {0};
    support_add(&support, SUPPORT_RUNNER);
    mute(&support);
    VEC_FOREACH (member, support.classes) {
        if (!g_str_has_prefix(member->name, "jvmdiff/")) continue;
        jclass defined = (*env)->DefineClass(env, member->name, loader, (const jbyte *)member->bytes.data,
                                             (jsize)member->bytes.length);
        expect_no_exception("define the runner");
        if (g_str_equal(member->name, "jvmdiff/Driver")) java.driver = defined;
        if (g_str_equal(member->name, "jvmdiff/CaseLoader")) java.loader = defined;
    }
    case_free(&support);
}

static void find_members(JNIEnv *env) {
    java.new_loader = (*env)->GetMethodID(env, java.loader, "<init>", "()V");
    java.add = (*env)->GetMethodID(env, java.loader, "add", "(Ljava/lang/String;[B)V");
    java.load_class = (*env)->GetMethodID(env, java.loader, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;");
    java.take_steps = (*env)->GetMethodID(env, java.driver, "takeSteps", "()V");
    jfieldID observation = (*env)->GetStaticFieldID(env, java.driver, "observation", "Ljava/lang/StringBuilder;");
    expect_no_exception("find the runner's members");
    java.observation = (*env)->GetStaticObjectField(env, java.driver, observation);
    java.set_length = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, java.observation), "setLength", "(I)V");
}

JNIEnv *embedded_vm(void) {
    if (java.env) return java.env;
    JavaVMOption options[] = {{.optionString = "-Xmx64m"}, {.optionString = "-Xss8m"}};
    JavaVMInitArgs arguments = {.version = JNI_VERSION_10, .nOptions = COUNT_OF(options), .options = options};
    JavaVM *jvm;
    if (JNI_CreateJavaVM(&jvm, (void **)&java.env, &arguments) != JNI_OK) fatal("the fuzz target cannot start the VM");
    define_support(java.env);
    find_members(java.env);
    return java.env;
}

static jstring java_name(JNIEnv *env, const char *internal_name) {
    g_autofree char *name = binary_name(internal_name);
    return (*env)->NewStringUTF(env, name);
}

static void add_classes(JNIEnv *env, jobject loader, const Case *classes) {
    VEC_FOREACH (member, classes->classes) {
        jbyteArray file = (*env)->NewByteArray(env, (jsize)member->bytes.length);
        expect_no_exception("pass a class");
        (*env)->SetByteArrayRegion(env, file, 0, (jsize)member->bytes.length, (const jbyte *)member->bytes.data);
        (*env)->CallVoidMethod(env, loader, java.add, java_name(env, member->name), file);
    }
}

void embedded_run(const Case *classes, const Case *drivers) {
    JNIEnv *env = embedded_vm();
    (*env)->PushLocalFrame(env, (jint)(2 * (classes->classes.count + drivers->classes.count) + 4));
    jobject loader = (*env)->NewObject(env, java.loader, java.new_loader);
    add_classes(env, loader, classes);
    add_classes(env, loader, drivers);
    jclass driver =
        (*env)->CallObjectMethod(env, loader, java.load_class, java_name(env, drivers->classes.items[0].name));
    /* A driver can fail to link for a defect of its case, and can run out of heap with it. The comparison judges that.
     */
    jmethodID constructor = driver ? (*env)->GetMethodID(env, driver, "<init>", "()V") : NULL;
    jobject instance = constructor ? (*env)->NewObject(env, driver, constructor) : NULL;
    if (instance) (*env)->CallVoidMethod(env, instance, java.take_steps);
    (*env)->ExceptionClear(env);
    (*env)->CallVoidMethod(env, java.observation, java.set_length, 0);
    (*env)->PopLocalFrame(env, NULL);
}
