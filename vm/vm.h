/* The state of the one VM that a process can have. Only the thread with the turn may touch it. */
#pragma once

#include "vm/classes/known.h"
#include "vm/classes/loader.h"
#include "vm/heap/handles.h"
#include "vm/heap/heap.h"
#include "vm/heap/strings.h"
#include "vm/launch/options.h"
#include "vm/threads/monitor.h"
#include "vm/threads/scheduler.h"

/* A call site that remembers a receiver class, and has to forget it if that class is unloaded. */
typedef struct {
    Insn *site;
    Class *owner;
} CachingSite;

typedef struct Observer Observer;

typedef struct {
    Heap heap;
    Known known;
    Monitors monitors;
    Scheduler scheduler;
    ClassRegistry classes;
    StringTable strings;
    GlobalHandles globals;
    VEC(CachingSite) caching_sites;
    const Observer *observer; /* or NULL */
    Options options;
    void *libjava;       /* from dlopen */
    bool can_throw;      /* the class library is far enough along to construct exceptions */
    bool modules_ready;  /* the boot layer exists */
    int64_t start_nanos; /* on the monotonic clock */
} Vm;

extern Vm vm __attribute__((visibility("hidden")));
