/* Numbers objects in the order in which a trace first shows them. It keeps none alive, and takes no identity hash. */
#pragma once

#include "vm/heap/object.h"

#include <stdio.h>

/* Writes null, Point#1, int[3]#2, "text"#3 or Point.class#4. */
void print_object(FILE *out, Object *object);

/* Has to come before print_object whenever a collection may have run. Adds a record for each object that is gone. */
void record_collected_objects(void);
