/* embed LIBJVM OPTION ENDING: runs Endings.main through the invocation API, and prints what each step returns. */
#include <dlfcn.h>
#include <jni.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SHOW(...) (printf("%s: %d\n", #__VA_ARGS__, (int)(__VA_ARGS__)), fflush(stdout))
#define IMPORT(name) __typeof__(JNI_##name) *name = dlsym(library, "JNI_" #name)

static void on_exit_hook(jint status) { SHOW(status); }

static void run_main(JNIEnv *env, const char *ending) {
    jclass endings = (*env)->FindClass(env, "Endings");
    jmethodID main = (*env)->GetStaticMethodID(env, endings, "main", "([Ljava/lang/String;)V");
    jstring argument = (*env)->NewStringUTF(env, ending);
    (*env)->CallStaticVoidMethod(env, endings, main,
                                 (*env)->NewObjectArray(env, 1, (*env)->GetObjectClass(env, argument), argument));
}

int main(int argc, char **argv) {
    void *library = argc == 4 ? dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL) : NULL;
    if (!library) return EXIT_FAILURE;
    IMPORT(GetDefaultJavaVMInitArgs);
    IMPORT(CreateJavaVM);
    IMPORT(GetCreatedJavaVMs);
    JavaVMOption options[] = {{"exit", on_exit_hook}, {"-Xunheard-of", NULL}, {argv[2], NULL}};
    JavaVMInitArgs arguments = {JNI_VERSION_10, 3, options, .ignoreUnrecognized = JNI_TRUE};
    JavaVM *jvm, *other;
    void *env;
    jsize count;
    SHOW(GetDefaultJavaVMInitArgs(&(JavaVMInitArgs){.version = JNI_VERSION_1_8}));
    SHOW(GetDefaultJavaVMInitArgs(&(JavaVMInitArgs){.version = 0x7f0000}));
    SHOW((GetCreatedJavaVMs(&other, 1, &count), count));
    SHOW(CreateJavaVM(&jvm, &env, &arguments));
    SHOW((GetCreatedJavaVMs(&other, 1, &count), count == 1 && other == jvm));
    SHOW(CreateJavaVM(&other, &(void *){0}, &arguments));
    run_main(env, argv[3]);
    (*jvm)->DetachCurrentThread(jvm);
    SHOW((*jvm)->DestroyJavaVM(jvm));
    SHOW((GetCreatedJavaVMs(&other, 1, &count), count));
    SHOW(gettid() == getpid());
    SHOW((*jvm)->AttachCurrentThread(jvm, &env, NULL));
    return 0;
}
