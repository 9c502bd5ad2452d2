#include "vm/classes/select.h"

#include "vm/classes/access.h"
#include "vm/classes/names.h"
#include "vm/interp/throw.h"
#include "vm/vm.h"

static Method *inheritable_method(const Class *klass, const char *name, const char *descriptor) {
    Method *method = declared_method(klass, name, descriptor);
    return method && !method_is(method, ACC_PRIVATE | ACC_STATIC) ? method : NULL;
}

static bool is_overridden(const Class *klass, const Method *method) {
    for (uint32_t i = 0; i < klass->all_interface_count; i++) {
        const Class *other = klass->all_interfaces[i];
        if (other != method->owner && is_subtype(other, method->owner) &&
            inheritable_method(other, method->info->name, method->info->descriptor))
            return true;
    }
    return false;
}

Method *find_default_method(const Class *klass, const char *name, const char *descriptor, int *candidates) {
    Method *found = NULL;
    *candidates = 0;
    for (uint32_t i = 0; i < klass->all_interface_count; i++) {
        Method *method = inheritable_method(klass->all_interfaces[i], name, descriptor);
        if (!method || method_is(method, ACC_ABSTRACT) || is_overridden(klass, method)) continue;
        found = method;
        ++*candidates;
    }
    return *candidates == 1 ? found : NULL;
}

/* A package-private method is overridden from its own package, and from anywhere once one of those has opened it up. */
static Method *find_overrider(const Class *receiver, const Method *resolved) {
    Method *lowest = NULL, *lowest_in_package = NULL;
    for (const Class *klass = receiver; klass; klass = klass->super) {
        Method *method = inheritable_method(klass, resolved->info->name, resolved->info->descriptor);
        if (!method) continue;
        if (!lowest) lowest = method;
        if (method_is(resolved, ACC_PUBLIC | ACC_PROTECTED)) return lowest;
        if (!same_runtime_package(klass, resolved->owner)) continue;
        if (method_is(method, ACC_PUBLIC | ACC_PROTECTED)) return lowest;
        if (!lowest_in_package) lowest_in_package = method;
        if (method == resolved) break;
    }
    return lowest_in_package;
}

static bool names_interface_with(const Class *klass, const char *name, const char *descriptor) {
    for (uint32_t i = 0; i < klass->interface_count; i++) {
        const Class *interface = klass->interfaces[i];
        if (inheritable_method(interface, name, descriptor)) return true;
        for (uint32_t j = 0; j < interface->all_interface_count; j++)
            if (inheritable_method(interface->all_interfaces[j], name, descriptor)) return true;
    }
    return false;
}

/* HotSpot departs from JVMS 5.4.6 here. Below a private method of the same name and type, invokeinterface finds a
 * default method only through an interface that the receiver's class itself names. */
static bool loses_default_method(const Class *receiver, const char *name, const char *descriptor) {
    for (const Class *klass = receiver; klass; klass = klass->super) {
        const Method *method = declared_method(klass, name, descriptor);
        if (method) return !method_is(method, ACC_STATIC) && !names_interface_with(receiver, name, descriptor);
    }
    return false;
}

Method *find_selected_method(const Class *receiver, Method *resolved) {
    if (method_is_monomorphic(resolved) || receiver == resolved->owner) return resolved;
    Method *method = find_overrider(receiver, resolved);
    int candidates = 0;
    return method ? method
                  : find_default_method(receiver, resolved->info->name, resolved->info->descriptor, &candidates);
}

static void throw_unimplemented(Thread *thread, const Class *receiver, const Method *resolved) {
    SCRATCH_ARENA(scratch);
    const Class *owner = resolved->owner;
    throw_new(thread, "java/lang/AbstractMethodError",
              "Receiver class %s does not define or inherit an implementation of the resolved method '%s%s' of %s %s.",
              class_name(&scratch, receiver), method_is(resolved, ACC_ABSTRACT) ? "abstract " : "",
              method_signature(&scratch, NULL, resolved->info->name, resolved->info->descriptor),
              class_is_interface(owner)      ? "interface"
              : owner->access & ACC_ABSTRACT ? "abstract class"
                                             : "class",
              class_name(&scratch, owner));
}

/* Through invokeinterface HotSpot reports clashing defaults as a missing method. */
static Method *refuse_selection(Thread *thread, const Class *klass, const Method *resolved, const Method *selected,
                                bool reports_clash) {
    int candidates = 0;
    if (!selected && reports_clash)
        find_default_method(klass, resolved->info->name, resolved->info->descriptor, &candidates);
    if (candidates > 1)
        throw_new(thread, "java/lang/IncompatibleClassChangeError", "Conflicting default methods for %s%s",
                  resolved->info->name, resolved->info->descriptor);
    else
        throw_unimplemented(thread, klass, resolved);
    return NULL;
}

Method *select_method(Thread *thread, const Class *receiver, Method *resolved, const Class *interface) {
    SCRATCH_ARENA(scratch);
    if (interface && !is_subtype(receiver, interface)) {
        throw_new(thread, "java/lang/IncompatibleClassChangeError",
                  "Class %s does not implement the requested interface %s", class_name(&scratch, receiver),
                  class_name(&scratch, interface));
        return NULL;
    }
    Method *selected = find_selected_method(receiver, resolved);
    if (interface && selected && !method_is(selected, ACC_PUBLIC | ACC_PRIVATE) &&
        class_is_interface(resolved->owner)) {
        throw_new(thread, "java/lang/IllegalAccessError", "'%s'",
                  method_signature(&scratch, receiver, resolved->info->name, resolved->info->descriptor));
        return NULL;
    }
    if (interface && selected && class_is_interface(selected->owner) && !method_is(selected, ACC_PRIVATE) &&
        loses_default_method(receiver, resolved->info->name, resolved->info->descriptor))
        selected = NULL;
    if (selected && !method_is(selected, ACC_ABSTRACT)) return selected;
    return refuse_selection(thread, receiver, resolved, selected, !interface);
}

static Method *find_special(const Class *klass, const char *name, const char *descriptor) {
    for (const Class *holder = klass; holder; holder = holder->super) {
        Method *method = declared_method(holder, name, descriptor);
        if (!method || method_is(method, ACC_STATIC)) continue;
        if (holder == klass || !class_is_interface(klass) || method_is(method, ACC_PUBLIC)) return method;
    }
    int candidates = 0;
    return find_default_method(klass, name, descriptor, &candidates);
}

Method *select_special(Thread *thread, const Class *from, const Class *referenced, Method *resolved) {
    if (method_is_constructor(resolved)) return resolved;
    bool calls_super = from != referenced && !class_is_interface(referenced) && is_subtype(from, referenced);
    const Class *start = calls_super ? from->super : referenced;
    Method *selected = find_special(start, resolved->info->name, resolved->info->descriptor);
    if (selected && !method_is(selected, ACC_ABSTRACT)) return selected;
    return refuse_selection(thread, start, resolved, selected, true);
}

const Selector *selector_for(Class *interface, Method *method) {
    for (const Selector *selector = interface->selectors; selector; selector = selector->next)
        if (selector->method == method) return selector;
    Selector *selector = ARENA_NEW(&interface->arena, Selector, 1);
    *selector = (Selector){interface, method, vm.classes.selector_count++, interface->selectors};
    return interface->selectors = selector;
}
