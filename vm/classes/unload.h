/* Class unloading (JLS 12.7). */
#pragma once

#include "vm/heap/object.h"

/* Frees the classes and loaders whose objects are dead, and returns the bytes of class data that could be freed later.
 * The collector calls it between marking and moving. */
size_t unload_dead_classes(bool (*is_dead)(void *context, const Object *object), void *context);
