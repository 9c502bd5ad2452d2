/* Finds the C function of a native method. Private to vm/jni. */
#pragma once

#include "vm/classes/class.h"

#include <ffi.h>

/* How a native method is called. It lives as long as the method's class. */
struct NativeBinding {
    void *function;    /* NULL while unbound */
    bool keeps_turn;   /* the function cannot block, or gives up the turn by itself */
    char result;       /* a descriptor letter, with L for every reference */
    ffi_cif *cif;      /* NULL if all arguments fit in registers */
    char parameters[]; /* likewise, without the receiver */
};

/* What x86-64 and AArch64 both have for arguments. */
enum { INTEGER_REGISTERS = 6, FLOAT_REGISTERS = 8 };

/* Gives method->native a function. Returns false with an exception pending. May collect. */
bool bind_native(Thread *thread, Method *method);
