/* Lets a tracer or a fuzzer follow the methods of some classes. Set vm.observer before those are first called. */
#pragma once

#include "vm/interp/code.h"
#include "vm/interp/stack.h"

typedef enum {
    WATCH_NOTHING,
    WATCH_FRAMES, /* entries, exits and catches, in whichever mode the VM runs */
    WATCH_STEPS,  /* EVENT_INSTRUCTION too; the class runs in plain mode */
    WATCH_CALLS,  /* EVENT_CALL too; a call is linked anew each time that it runs */
} Watch;

typedef enum {
    EVENT_ENTRY,       /* the method has been called, and a synchronized one is locked */
    EVENT_INSTRUCTION, /* the instruction at activation_offset is about to run */
    EVENT_CALL,        /* the instruction has resolved a method that is not signature polymorphic */
    EVENT_RETURN,      /* the method is about to return */
    EVENT_CATCH,       /* thread->exception, thrown at activation_offset, goes to the handler in `row` */
    EVENT_UNWIND,      /* thread->exception leaves the method */
} EventKind;

typedef struct {
    EventKind kind;
    Activation at;
    uint32_t row;                      /* of the exception table */
    const Method *resolved, *selected; /* of a call; `selected` is NULL if it throws instead */
} Event;

/* No function may collect or throw. Only methods with bytecode are watched. While there is an observer,
 * each thread stays on its own pthread. */
struct Observer {
    Watch (*watch)(const Class *klass);
    void (*notify)(Thread *thread, Event event);
    /* NULL, or gives the handler that an instruction gets in place of `handler`, which runs so many steps. */
    Handler *(*wrap)(const Routine *routine, uint32_t index, Handler *handler, uint32_t steps);
};
