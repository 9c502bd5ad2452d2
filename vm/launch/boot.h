/* Brings the VM up and down. */
#pragma once

#include "vm/threads/thread.h"

/* Boots the class library under vm.options. Returns the main thread, holding the turn, or NULL after reporting why. */
Thread *boot_vm(void);

/* Waits for the other non-daemon threads, runs the shutdown hooks, and keeps the turn for ever. */
void shut_down_vm(Thread *thread);

/* Ends the process, as Runtime.halt does. */
_Noreturn void halt_vm(int status);
