/* Starts, attaches and ends threads. */
#pragma once

#include "vm/threads/carrier.h"

/* Gives the calling pthread a Thread, as yet without a peer, and takes the turn. Returns NULL if memory is short. */
Thread *thread_attach(bool daemon);

/* Gives an attached thread its java.lang.Thread. `name` may be NULL. A NULL `group` means the main group. Returns false
 * with an exception pending. */
bool thread_create_peer(Thread *thread, const char *name, Handle group);

/* Thread.start0. */
void thread_start(Thread *thread, Handle peer);

/* Reports a pending exception as uncaught, runs Thread.exit, wakes joiners, gives up the turn and frees the Thread. */
void thread_detach(Thread *thread);

/* The Thread behind a java.lang.Thread, or NULL if it is not alive. */
Thread *thread_of_peer(const Object *peer);

void thread_set_status(Thread *thread, ThreadStatus status);

/* Blocks until no other non-daemon thread is left. */
void thread_await_others(Thread *thread);
