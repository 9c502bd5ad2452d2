#include "vm/threads/carrier.h"

static _Thread_local Thread *own_thread;

/* The pthread can change across any call, so no caller may keep the address of a thread-local variable. */
__attribute__((noinline)) Thread *current_thread(void) { return own_thread ? own_thread->guest : NULL; }

__attribute__((noinline)) void set_own_thread(Thread *thread) {
    own_thread = thread;
    if (thread) thread->guest = thread;
}

static void resume(Thread *host, ucontext_t *from, Thread *next) {
    host->guest = next;
    next->host = host;
    swapcontext(from, &next->context);
}

void switch_thread(Thread *thread, Thread *next) {
    Thread *host = thread->host;
    thread->host = NULL;
    resume(host, &thread->context, next);
}

/* Runs on a small stack of its own, since another pthread may be using the thread's. */
static void idle(void) {
    for (Thread *own = own_thread;; resume(own, &own->idle_context, own)) own->await(own);
}

void shelve_thread(Thread *thread, void (*await)(Thread *own)) {
    Thread *host = thread->host;
    if (!host->await) {
        getcontext(&host->idle_context);
        host->idle_context.uc_stack = (stack_t){.ss_sp = host->idle_stack, .ss_size = IDLE_STACK_SIZE};
        makecontext(&host->idle_context, idle, 0);
    }
    host->await = await;
    thread->host = NULL;
    swapcontext(&thread->context, &host->idle_context);
}
