/* Where a class's fields lie. */
#pragma once

#include "vm/classes/class.h"

/* Gives each instance field its offset, and the class its size, its shape and its runs of references. */
void lay_out_instance(Class *klass);

/* Gives each static field its offset in the mirror, whose own fields end at `start`. */
void lay_out_statics(Class *klass, uint32_t start);
