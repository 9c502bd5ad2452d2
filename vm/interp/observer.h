/* Lets a tracer or a fuzzer follow the methods of some classes. Set vm.observer before those are first called. */
#pragma once

#include "vm/interp/stack.h"

typedef enum {
    WATCH_NOTHING,
    WATCH_FRAMES, /* every event but EVENT_INSTRUCTION, in whichever mode the VM runs */
    WATCH_STEPS,  /* every event; the class runs in plain mode */
} Watch;

typedef enum {
    EVENT_ENTRY,       /* the method has been called, and a synchronized one is locked */
    EVENT_INSTRUCTION, /* the instruction at activation_offset is about to run */
    EVENT_RETURN,      /* the method is about to return */
    EVENT_CATCH,       /* thread->exception, thrown at activation_offset, goes to the handler in `row` */
    EVENT_UNWIND,      /* thread->exception leaves the method */
} EventKind;

typedef struct {
    EventKind kind;
    Activation at;
    uint32_t row; /* of the exception table */
} Event;

/* Neither function may collect or throw. Only methods with bytecode are watched. */
struct Observer {
    Watch (*watch)(const Class *klass);
    void (*notify)(Thread *thread, Event event);
};
