#include "vm/jni/invocation.h"

#include "vm/jni/enter.h"
#include "vm/jni/functions.h"
#include "vm/launch/boot.h"
#include "vm/threads/lifecycle.h"
#include "vm/vm.h"

#include <stdatomic.h>

/* A VM that has failed to boot or has been destroyed cannot be made again. */
typedef enum { VM_ABSENT, VM_BOOTING, VM_RUNNING, VM_GONE } VmState;

static _Atomic VmState state;

bool is_supported_jni_version(jint version) {
    static const jint versions[] = {JNI_VERSION_1_1, JNI_VERSION_1_2, JNI_VERSION_1_4, JNI_VERSION_1_6,
                                    JNI_VERSION_1_8, JNI_VERSION_9,   JNI_VERSION_10};
    for (size_t i = 0; i < COUNT_OF(versions); i++)
        if (version == versions[i]) return true;
    return false;
}

jint jni_GetVersion(JNIEnv *env) { return JNI_VERSION_10; }

jint jni_GetJavaVM(JNIEnv *env, JavaVM **result) {
    *result = &java_vm;
    return JNI_OK;
}

static void return_to_native(Thread *thread, void **env) {
    *env = (void *)&thread->jni;
    leave_vm(&(VmEntry){thread, .from_native = true});
}

static jint attach(void **env, const JavaVMAttachArgs *arguments, bool daemon) {
    if (state == VM_GONE) return JNI_ERR;
    Thread *thread = current_thread();
    if (thread) {
        *env = (void *)&thread->jni;
        return JNI_OK;
    }
    if (!(thread = thread_attach(daemon))) return JNI_ENOMEM;
    bool described = arguments && is_supported_jni_version(arguments->version);
    if (thread_create_peer(thread, described ? arguments->name : NULL, described ? arguments->group : NULL)) {
        return_to_native(thread, env);
        return JNI_OK;
    }
    thread->exception = NULL;
    thread_detach(thread);
    return JNI_ERR;
}

static jint attach_user(JavaVM *jvm, void **env, void *arguments) { return attach(env, arguments, false); }
static jint attach_daemon(JavaVM *jvm, void **env, void *arguments) { return attach(env, arguments, true); }

static jint detach(JavaVM *jvm) {
    Thread *thread = current_thread();
    if (!thread || state == VM_GONE) return JNI_OK;
    if (thread->frame) return JNI_ERR;
    enter_vm(thread);
    thread_detach(thread);
    return JNI_OK;
}

static jint get_env(JavaVM *jvm, void **env, jint version) {
    Thread *thread = state == VM_GONE ? NULL : current_thread();
    *env = thread && is_supported_jni_version(version) ? (void *)&thread->jni : NULL;
    return *env ? JNI_OK : thread ? JNI_EVERSION : JNI_EDETACHED;
}

static jint destroy(JavaVM *jvm) {
    void *env;
    jint status = attach(&env, &(JavaVMAttachArgs){JNI_VERSION_10, "DestroyJavaVM", NULL}, false);
    if (status != JNI_OK) return status;
    Thread *thread = thread_of(env);
    if (thread->frame) return JNI_ERR;
    enter_vm(thread);
    thread->exception = NULL;
    shut_down_vm(thread);
    state = VM_GONE;
    return JNI_OK;
}

JavaVM java_vm = &(const struct JNIInvokeInterface_){
    .DestroyJavaVM = destroy,
    .AttachCurrentThread = attach_user,
    .AttachCurrentThreadAsDaemon = attach_daemon,
    .DetachCurrentThread = detach,
    .GetEnv = get_env,
};

static bool takes_init_arguments(const JavaVMInitArgs *arguments) {
    return arguments->version != JNI_VERSION_1_1 && is_supported_jni_version(arguments->version);
}

JNIEXPORT jint JNI_GetDefaultJavaVMInitArgs(void *args) { return takes_init_arguments(args) ? JNI_OK : JNI_ERR; }

JNIEXPORT jint JNI_CreateJavaVM(JavaVM **pvm, void **penv, void *args) {
    if (!takes_init_arguments(args)) return JNI_EVERSION;
    VmState found = VM_ABSENT;
    if (!atomic_compare_exchange_strong(&state, &found, VM_BOOTING)) return found == VM_GONE ? JNI_ERR : JNI_EEXIST;
    *pvm = NULL;
    *penv = NULL;
    if (!parse_options(args)) {
        state = VM_ABSENT;
        return JNI_EINVAL;
    }
    Thread *thread = boot_vm();
    state = thread ? VM_RUNNING : VM_GONE;
    if (!thread) return JNI_ERR;
    *pvm = &java_vm;
    return_to_native(thread, penv);
    return JNI_OK;
}

JNIEXPORT jint JNI_GetCreatedJavaVMs(JavaVM **vms, jsize capacity, jsize *count) {
    bool exists = state == VM_BOOTING || state == VM_RUNNING;
    if (count) *count = exists;
    if (exists && capacity > 0) *vms = &java_vm;
    return JNI_OK;
}
