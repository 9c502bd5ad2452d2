/* Class data sharing. This VM has no archive, and the class library then builds everything itself. */
#include "vm/jdk/objects.h"

JVM_FUNCTION(jboolean, JVM_IsSharingEnabled, JNIEnv *env) { return false; }
JVM_FUNCTION(jboolean, JVM_IsCDSDumpingEnabled, JNIEnv *env) { return false; }
JVM_FUNCTION(jboolean, JVM_IsDumpingClassList, JNIEnv *env) { return false; }
JVM_FUNCTION(void, JVM_InitializeFromArchive, JNIEnv *env, jclass klass) {}

/* Salts the order of Set.of and Map.of. Given 0, the class library would take the clock, and no run would replay. */
JVM_FUNCTION(jlong, JVM_GetRandomSeedForDumping, void) { return (jlong)(vm.options.seed << 1 | 1); }

/* The class library calls these only when one of the above says yes, or at a tool's request. */
#define NEEDS_ARCHIVE(name)                                                                                            \
    JVM_FUNCTION(jobject, name, JNIEnv *env) {                                                                         \
        ENTER_VM(env);                                                                                                 \
        throw_unsupported(thread, "class data sharing is not supported");                                              \
        return NULL;                                                                                                   \
    }

NEEDS_ARCHIVE(JVM_DefineArchivedModules)
NEEDS_ARCHIVE(JVM_DumpClassListToFile)
NEEDS_ARCHIVE(JVM_DumpDynamicArchive)
NEEDS_ARCHIVE(JVM_LogLambdaFormInvoker)
NEEDS_ARCHIVE(JVM_LookupLambdaProxyClassFromArchive)
NEEDS_ARCHIVE(JVM_RegisterLambdaProxyClassForArchiving)
