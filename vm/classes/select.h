/* Which method a call runs (JVMS 5.4.5, 5.4.6 and 6.5.invokespecial). */
#pragma once

#include "vm/classes/class.h"

/* The method that a call through a class or an interface selects, or NULL. It may be abstract, or a stand-in (see
 * defaults.h). Never collects. */
Method *find_selected_method(const Class *receiver, Method *resolved, bool through_interface);

/* The public or protected method that a final package-private one overrides, or NULL. Another package may still
 * override that one, and if it does so with an abstract method, HotSpot refuses calls of the final one too. */
Method *method_closed_by(const Method *method);

/* Picks the method that a call to `resolved` runs on an instance of `receiver`. `interface` is the referenced interface
 * of an invokeinterface, and NULL for invokevirtual. Returns NULL with an exception pending. */
Method *select_method(Thread *thread, const Class *receiver, Method *resolved, const Class *interface);

/* HotSpot tries a handle's selection on the interface itself, where Object's clone and finalize hide inherited methods.
 * Returns false with IllegalAccessError pending. */
bool check_interface_handle(Thread *thread, const Class *interface, Method *resolved);

/* Picks the method that invokespecial in `from` runs. Returns NULL with an exception pending. */
Method *select_special(Thread *thread, const Class *from, const Class *referenced, Method *resolved);

/* Whether every call to the method runs that very method. */
static inline bool method_is_monomorphic(const Method *method) {
    return method_is(method, ACC_PRIVATE | ACC_STATIC | ACC_FINAL) || (method->owner->access & ACC_FINAL);
}

/* The one Selector for this pair. */
const Selector *selector_for(Class *interface, Method *method);
