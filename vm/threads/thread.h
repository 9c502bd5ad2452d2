/* A Java thread. Each has a pthread, but only the one that has the turn touches the VM; see scheduler.h. */
#pragma once

#include "vm/base/vector.h"
#include "vm/heap/object.h"

#include <pthread.h>
#include <ucontext.h>

typedef struct Frame Frame;
typedef struct Insn Insn;
typedef struct Derivation Derivation;

/* One monitorenter that has not been undone. */
typedef struct {
    Object *object;
    Frame *frame;    /* NULL for JNI's MonitorEnter and the VM's own */
    bool for_method; /* taken by a synchronized method's entry */
} HeldLock;

/* Threads that wait for one thing, oldest first. A zeroed queue is empty. */
typedef struct {
    Thread *first, *last;
} WaitQueue;

typedef enum {
    TURN_HELD,    /* or lent, in native code that is expected back soon */
    TURN_WANTED,  /* in the ready queue */
    TURN_BLOCKED, /* until woken */
    TURN_AWAY,    /* in native code, while others run */
} TurnState;

/* Values of java.lang.Thread.threadStatus, which are JVMTI's bits. */
typedef enum {
    STATUS_TERMINATED = 0x002,
    STATUS_RUNNABLE = 0x005,
    STATUS_SLEEPING = 0x0e1,
    STATUS_WAITING = 0x191,
    STATUS_TIMED_WAITING = 0x1a1,
    STATUS_PARKED = 0x291,
    STATUS_TIMED_PARKED = 0x2a1,
    STATUS_BLOCKED = 0x401,
} ThreadStatus;

enum { NORMAL_PRIORITY = 5 };

struct Thread {
    JNIEnv jni;     /* first, so that a JNIEnv * is the Thread */
    int32_t budget; /* calls and taken branches left until the scheduler looks in */
    char *stack_limit;
    Frame *frame; /* the innermost frame and its instruction, valid whenever C code runs; NULL without one */
    const Insn *pc;
    Object *exception;       /* pending */
    Object *async_exception; /* from Thread.stop */
    Object *peer;            /* the java.lang.Thread */
    Object **handles, **handle_top, **handle_end;
    VEC(HeldLock) locks;
    char *stack_base;
    size_t stack_size;
    char *native_stack_limit;
    const Derivation *deriving; /* the classes whose supertypes this thread is loading */
    uint32_t throw_depth;       /* exceptions under construction by the VM */

    /* Kept by vm/jni. */
    bool in_native;              /* native code runs, without the turn unless `critical_depth` */
    uint32_t critical_depth;     /* open critical regions */
    VEC(Object **) local_frames; /* handle_top at each PushLocalFrame */
    VEC(Object **) free_locals;  /* deleted local handles, some of them since reused or gone */
    Object **native_floor;       /* handle_top when the innermost native method began */

    TurnState turn;
    uint64_t loan;        /* the scheduler's count when this thread last lent the turn */
    int32_t slices;       /* left of the quantum, beyond the budget */
    uint32_t fingerprint; /* of the innermost frames after the last slice */
    pthread_cond_t wakeup;
    Thread *next_ready, *next_waiting;
    WaitQueue *waiting_in;
    bool daemon, permit, notified, suspended;
    ThreadStatus status;

    /* Kept by carrier.c. */
    Thread *host;  /* the thread whose pthread runs this one; NULL while it is shelved */
    Thread *guest; /* what this thread's pthread runs */
    void (*await)(Thread *own);
    char *idle_stack;
    ucontext_t context, idle_context;
};

static inline Thread *thread_of(JNIEnv *env) { return (Thread *)env; }

static inline bool is_parked(const Thread *thread) {
    return thread->status == STATUS_PARKED || thread->status == STATUS_TIMED_PARKED;
}

/* Whether Thread.suspend or Thread.stop waits for the thread to take notice. */
static inline bool has_request(const Thread *thread) { return thread->suspended || thread->async_exception; }
