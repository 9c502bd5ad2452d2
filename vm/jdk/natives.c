#include "vm/jdk/natives.h"

#include "vm/classes/loader.h"

void do_nothing(void) {}

static const struct {
    const char *class_name;
    const VmNative *natives;
} tables[] = {
    {"java/lang/Object", object_natives},
    {"jdk/internal/misc/Unsafe", unsafe_natives},
    {"java/lang/invoke/MethodHandleNatives", method_handle_natives},
    {"java/lang/invoke/MethodHandle", reflected_invoker_natives},
    {"jdk/internal/misc/ScopedMemoryAccess", scoped_memory_natives},
    {"jdk/internal/perf/Perf", perf_natives},
    {"jdk/internal/vm/vector/VectorSupport", vector_natives},
    {"jdk/internal/foreign/abi/ProgrammableInvoker", foreign_linker_natives},
    {"jdk/internal/foreign/abi/ProgrammableUpcallHandler", foreign_linker_natives},
    {"sun/management/VMManagementImpl", vm_management_natives},
    {"sun/management/MemoryImpl", memory_management_natives},
    {"sun/management/MemoryPoolImpl", memory_management_natives},
    {"sun/management/MemoryManagerImpl", memory_management_natives},
    {"sun/management/GarbageCollectorImpl", memory_management_natives},
    {"sun/management/ThreadImpl", thread_management_natives},
};

static void *find_in(const VmNative *natives, const char *name) {
    while (natives->name && strcmp(natives->name, name) != 0) natives++;
    return natives->function;
}

void *find_vm_native(const Method *method) {
    if (method->owner->loader->object) return NULL;
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (strcmp(tables[i].class_name, method->owner->name) == 0)
            return find_in(tables[i].natives, method->info->name);
    return NULL;
}
