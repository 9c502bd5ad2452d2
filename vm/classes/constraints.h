/* Loading constraints (JVMS 5.3.4): two loaders that share a descriptor must agree on the classes that it names. */
#pragma once

#include "vm/classes/loader.h"

/* Whether loaders could disagree on some class in the descriptor. Only the JDK can define those of java.*. */
bool descriptor_needs_constraints(const char *descriptor);

/* Makes the loaders of `user` and `owner` agree on a member's descriptor. Returns false with LinkageError pending. */
bool constrain_member(Thread *thread, const Class *user, const Class *owner, const char *name, const char *descriptor);

/* Called as a loader comes to know a class by its name. Returns false with LinkageError pending. */
bool meet_constraints(Thread *thread, Loader *loader, Class *klass);

/* Forgets the loaders and classes whose objects are dead. */
void prune_constraints(bool (*is_dead)(void *context, const Object *object), void *context);
