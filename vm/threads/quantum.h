/* How long a thread keeps the turn. Its quantum is handed out as `budget`, a slice at a time. */
#pragma once

#include "vm/threads/thread.h"

/* The next of the numbers that the seed stands for. */
uint32_t next_random(void);

/* Refills the budget, unless the thread has a request to honour first. */
void begin_quantum(Thread *thread);

/* Makes the thread yield at its next call or loop. */
static inline void end_quantum(Thread *thread) { thread->budget = thread->slices = 0; }

/* Hands out the next slice. Returns false if the quantum is over. */
bool renew_budget(Thread *thread);

/* Whether a thread that has used up a slice in Java code did nothing with it but wait for another that could run. */
bool only_spins(Thread *thread);
