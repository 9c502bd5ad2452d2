/* How native code gets into the VM. */
#pragma once

#include "vm/threads/scheduler.h"

typedef struct {
    Thread *thread;
    bool from_native;
} VmEntry;

static inline VmEntry enter_vm(Thread *thread) {
    VmEntry entry = {thread, thread->in_native};
    if (entry.from_native && !thread->critical_depth) take_turn(thread);
    thread->in_native = false;
    return entry;
}

static inline void leave_vm(VmEntry *entry) {
    Thread *thread = entry->thread;
    thread->in_native = entry->from_native;
    if (entry->from_native && !thread->critical_depth) lend_turn(thread);
}

/* Opens a JNI or JVM_* function: declares `thread`, and holds the turn until the block ends. */
#define ENTER_VM(env)                                                                                                  \
    Thread *thread = thread_of(env);                                                                                   \
    __attribute__((cleanup(leave_vm), unused)) VmEntry vm_entry = enter_vm(thread)
