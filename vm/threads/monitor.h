/* Monitors (JVMS 2.11.10) and identity hashes, which share an object's header word. An odd word is the number of a
 * Monitor, which the object has only while it is owned or waited for. An even word is the hash, or 0 for none yet. */
#pragma once

#include "vm/threads/thread.h"

typedef struct Monitor {
    Thread *owner;
    Thread *heir;   /* the next owner: a thread that was woken to enter and came too late, and must not starve */
    uint32_t count; /* the owner's entries */
    uint32_t users; /* threads that wait to enter, or for a notification */
    uint32_t displaced_word, own_word;
    WaitQueue entering, waiting;
    struct Monitor *next_spare;
} Monitor;

typedef struct {
    VEC(Monitor *) all;
    Monitor *spare; /* those that no object has */
    uint32_t hash_state;
} Monitors;

/* Never collects. */
int32_t identity_hash(Object *object);

/* `frame` and `for_method` are as in HeldLock. May collect. */
void monitor_enter(Thread *thread, Object *object, Frame *frame, bool for_method);

/* Undoes the latest entry that `frame` made on the object. Returns false if there is none. Never collects. */
bool monitor_exit(Thread *thread, Object *object, const Frame *frame);

/* Undoes the entry at `index` of thread->locks. */
void monitor_release(Thread *thread, size_t index);

bool monitor_is_held(const Thread *thread, const Object *object);

/* Object.wait, notify and notifyAll, with their exceptions. May collect. */
void monitor_wait(Thread *thread, Handle object, int64_t millis);
void monitor_notify(Thread *thread, Object *object, bool all);
