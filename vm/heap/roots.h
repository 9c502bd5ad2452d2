/* The references that lie outside the heap. Each function visits each of its slots once. */
#pragma once

#include "vm/heap/collector.h"

/* The threads' slots and the strong global handles. `keep`, unless NULL, gets the class of each running method. */
void visit_roots(void *context, SlotVisitor *visit, void (*keep)(void *context, Class *klass));

/* Roughly the bytes that visit_roots goes through. */
size_t size_of_roots(void);

void visit_global_handles(void *context, GlobalKind kind, SlotVisitor *visit);

/* The objects that a class or a loader keeps, not counting its own mirror or java.lang.ClassLoader. */
void visit_class_objects(void *context, Class *klass, SlotVisitor *visit);
void visit_loader_objects(void *context, Loader *loader, SlotVisitor *visit);
