/* Gives classes their java.lang.Class, which makes them known to the collector. */
#pragma once

#include "vm/classes/class.h"

/* Returns false, with the class freed and an exception pending, if the heap is full. May collect. */
bool class_register(Thread *thread, Class *klass);

/* Registers the classes that were loaded before java.lang.Class could be instantiated. */
bool start_making_mirrors(Thread *thread);
