/* The native methods that the VM itself provides, as opposed to those of the JDK's libraries. */
#pragma once

#include "vm/classes/class.h"

/* Defines a JVM_* function. The JDK's libraries declare these for themselves, so no header here does. */
#define JVM_FUNCTION(Result, name, ...)                                                                                \
    JNIEXPORT Result name(__VA_ARGS__);                                                                                \
    JNIEXPORT Result name(__VA_ARGS__)

/* A JNI-style function. It is called with the turn held, and so needs no ENTER_VM. */
typedef struct {
    const char *name; /* NULL in a table's last entry, whose function, if any, serves the class's other natives */
    void *function;
} VmNative;

extern const VmNative object_natives[], unsafe_natives[], method_handle_natives[], reflected_invoker_natives[],
    scoped_memory_natives[], perf_natives[], vector_natives[], foreign_linker_natives[], vm_management_natives[],
    memory_management_natives[], thread_management_natives[];

/* For a void native method that asks for something that this VM has no need of. */
void do_nothing(void);

/* The VM's own function for a native method, or NULL. */
void *find_vm_native(const Method *method);
