/* References that C code holds across a collection. */
#pragma once

#include "vm/base/arena.h"
#include "vm/base/vector.h"
#include "vm/threads/thread.h"

/* Makes a local handle, which lasts until the enclosing HANDLE_SCOPE or native method ends. Never collects. */
static inline Handle hold(Thread *thread, Object *object) {
    if (!object) return NULL;
    if (UNLIKELY(thread->handle_top == thread->handle_end)) fatal("too many local references");
    *thread->handle_top = object;
    return (Handle)thread->handle_top++;
}

typedef struct {
    Thread *thread;
    Object **top;
} HandleScope;

static inline void leave_handle_scope(HandleScope *scope) { scope->thread->handle_top = scope->top; }

/* Frees, at the end of the block, the local handles made after this line. */
#define HANDLE_SCOPE(thread)                                                                                           \
    __attribute__((cleanup(leave_handle_scope), unused)) HandleScope handle_scope = {(thread), (thread)->handle_top}

typedef enum { GLOBAL_FREE, GLOBAL_STRONG, GLOBAL_WEAK } GlobalKind;

/* A global handle points at one of these. */
typedef struct {
    Object *object;
    GlobalKind kind;
} GlobalHandle;

typedef struct {
    Arena arena;
    VEC(GlobalHandle *) all, free;
} GlobalHandles;

/* A weak handle is cleared when its object can no longer be reached, not even by a finalizer. Never collects. */
Handle hold_globally(Object *object, GlobalKind kind);
void release_global(Handle handle);
