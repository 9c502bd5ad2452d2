/* Takes an exception to its handler (JVMS 2.10). */
#pragma once

#include "vm/threads/thread.h"

/* Pops frames until one catches the pending exception, and sets thread->frame and thread->pc to its handler. Returns
 * false, with the exception still pending, on getting to a frame that C code called from. May collect. */
bool unwind(Thread *thread);
