/* What JNI's array functions share with the rest of the VM. */
#pragma once

#include "vm/heap/object.h"

/* Returns false with ArrayIndexOutOfBoundsException pending. */
bool check_array_region(Thread *thread, jarray array, jsize start, jsize count);
