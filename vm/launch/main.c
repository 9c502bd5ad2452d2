/* jvmdiff-java: the JDK's own launcher, libjli, on this project's libjvm.so. Running it in this process saves an exec,
 * and lets a sanitizer's runtime, which has to be in the executable, serve the library. */
#include "vm/base/jdk.h"
#include "vm/base/memory.h"

#include <dlfcn.h>
#include <jni.h>
#include <libgen.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The JDK installs no header for libjli. */
typedef struct {
    char **elements;
    size_t size, capacity;
} JliList;

JliList *JLI_List_new(size_t capacity);
void JLI_List_add(JliList *list, char *element);
void JLI_InitArgProcessing(jboolean is_tool, jboolean disable_argument_files);
jboolean JLI_AddArgsFromEnvVar(JliList *arguments, const char *variable);
JliList *JLI_PreprocessArg(const char *argument, jboolean expand_source_option);
int JLI_GetAppArgIndex(void);
int JLI_Launch(int argc, char **argv, int tool_argc, const char **tool_argv, int class_path_count,
               const char **class_path, const char *full_version, const char *dot_version, const char *program,
               const char *launcher, jboolean is_tool, jboolean expand_wildcards, jboolean windowed, jint unused);

/* It is opened by hand, because the dynamic linker would not say what to install. */
static void *launcher;
#define JLI(name) ((__typeof__(JLI_##name) *)dlsym(launcher, "JLI_" #name))

#define ALTERNATE_VM "-XXaltjvm="

static char *alternate_vm_option(void) {
    char *folder = program_folder();
    char *option = xformat(ALTERNATE_VM "%s/lib/jvmdiff", dirname(folder));
    free(folder);
    return option;
}

/* Puts in JDK_JAVA_OPTIONS and the contents of argument files. */
static JliList *expand_arguments(char **argv, char *own_vm) {
    JLI(InitArgProcessing)(JNI_FALSE, JNI_FALSE);
    JliList *arguments = JLI(List_new)(1);
    JLI(List_add)(arguments, argv[0]);
    JLI(PreprocessArg)(own_vm, JNI_FALSE); /* which counts it towards the index of the main class */
    JLI(List_add)(arguments, own_vm);
    JLI(AddArgsFromEnvVar)(arguments, "JDK_JAVA_OPTIONS");
    for (char **argument = argv + 1; *argument; argument++) {
        const JliList *expansion = JLI(PreprocessArg)(*argument, JNI_TRUE);
        if (!expansion) JLI(List_add)(arguments, *argument);
        for (size_t i = 0; expansion && i < expansion->size; i++) JLI(List_add)(arguments, expansion->elements[i]);
    }
    return arguments;
}

/* The launcher obeys the last choice of a VM, so a later one would quietly run HotSpot in our name. */
static bool keep_own_vm(JliList *arguments, char *own_vm) {
    int main_index = JLI(GetAppArgIndex)();
    size_t end = main_index > 0 ? (size_t)main_index : arguments->size;
    for (char **option = arguments->elements + 1; option < arguments->elements + end; option++) {
        if (strcmp(*option, "-server") == 0 || strcmp(*option, "-client") == 0) *option = own_vm;
        bool is_other_vm = strcmp(*option, "-zero") == 0 || strcmp(*option, "-dcevm") == 0 ||
                           (strncmp(*option, ALTERNATE_VM, strlen(ALTERNATE_VM)) == 0 && strcmp(*option, own_vm) != 0);
        if (!is_other_vm) continue;
        fprintf(stderr, "Unsupported option: %s: it selects another VM\n", *option);
        return false;
    }
    return true;
}

int main(int argc, char **argv) {
    /* One thread at a time runs in the VM, and a thread's own heap would grow by a system call for each page. */
    mallopt(M_ARENA_MAX, 1);
    if (!(launcher = dlopen(JDK_LAUNCHER_LIBRARY, RTLD_LAZY | RTLD_GLOBAL))) {
        fprintf(stderr, "Error: " JDK_IS_MISSING ".\n%s\n", dlerror());
        return EXIT_FAILURE;
    }
    char *own_vm = alternate_vm_option();
    JliList *arguments = expand_arguments(argv, own_vm);
    if (!keep_own_vm(arguments, own_vm)) return EXIT_FAILURE;
    int count = (int)arguments->size;
    JLI(List_add)(arguments, NULL);
    return JLI(Launch)(count, arguments->elements, 0, NULL, 0, NULL, "17", "17", "jvmdiff-java", "jvmdiff", JNI_FALSE,
                       JNI_TRUE, JNI_FALSE, 0);
}
