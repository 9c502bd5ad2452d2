#include "vm/classes/select.h"

#include "vm/classes/access.h"
#include "vm/classes/defaults.h"
#include "vm/classes/names.h"
#include "vm/interp/throw.h"
#include "vm/vm.h"

/* Before this version, a method overrides only what its direct superclass would run. */
enum { TRANSITIVE_OVERRIDING_VERSION = 51 };

static bool is_open_to(const Method *method, const Class *klass) {
    return method_is(method, ACC_PUBLIC | ACC_PROTECTED) || same_runtime_package(klass, method->owner);
}

/* `methods` has those of one signature from the receiver's class up to the one that is overridden. Every method that
 * has overridden it so far can be overridden in its place (JVMS 5.4.5). */
static Method *last_overrider(Method **methods, size_t count) {
    size_t first = count - 1;
    for (size_t i = first; i--;) {
        const Class *klass = methods[i]->owner;
        size_t end = klass->file->major_version < TRANSITIVE_OVERRIDING_VERSION ? first + 1 : count, at = first;
        while (at < end && !is_open_to(methods[at], klass)) at++;
        if (at < end) methods[--first] = methods[i];
    }
    return methods[first];
}

static Method *find_overrider(const Class *receiver, Method *resolved) {
    VEC(Method *) methods = {0};
    for (const Class *klass = receiver; klass && klass != resolved->owner; klass = klass->super) {
        Method *method = inheritable_method(klass, resolved->info->name, resolved->info->descriptor);
        if (!method) continue;
        if (!methods.count && is_open_to(resolved, klass) &&
            klass->file->major_version >= TRANSITIVE_OVERRIDING_VERSION)
            return method;
        VEC_PUSH(methods, method);
    }
    if (!methods.count) return resolved;
    VEC_PUSH(methods, resolved);
    Method *selected = last_overrider(methods.items, methods.count);
    VEC_FREE(methods);
    return selected;
}

Method *method_closed_by(const Method *method) {
    if (!method_is(method, ACC_FINAL) || method_is(method, ACC_PUBLIC | ACC_PROTECTED | ACC_PRIVATE)) return NULL;
    const MethodInfo *info = method->info;
    for (const Class *klass = method->owner->super; klass; klass = klass->super) {
        Method *above = inheritable_method(klass, info->name, info->descriptor);
        if (above && is_open_to(above, method->owner))
            return method_is(above, ACC_PUBLIC | ACC_PROTECTED) ? above : NULL;
    }
    return inheritance_of(method->owner->super, info->name, info->descriptor).nearest;
}

/* The lookup of invokeinterface and of a call to a superclass. It starts afresh above a static method, and sees a
 * stand-in only where it starts. */
static Method *find_instance_method(const Class *klass, const MethodInfo *wanted, bool sees_private) {
    const Class *start = klass;
    for (const Class *holder = klass; holder; holder = holder->super) {
        Method *method = declared_method(holder, wanted->name, wanted->descriptor);
        if (!method || (!sees_private && method_is(method, ACC_PRIVATE))) continue;
        if (!method_is(method, ACC_PRIVATE | ACC_STATIC)) return method;
        Method *own = holder == start ? NULL : inheritance_of(start, wanted->name, wanted->descriptor).own;
        if (is_stand_in(own)) return own;
        if (!method_is(method, ACC_STATIC)) return method;
        start = holder->super;
    }
    Method *own = start && start != klass ? inheritance_of(start, wanted->name, wanted->descriptor).own : NULL;
    return is_stand_in(own) ? own : inheritance_of(klass, wanted->name, wanted->descriptor).own;
}

Method *find_selected_method(const Class *receiver, Method *resolved, bool through_interface) {
    if (method_is_monomorphic(resolved) || receiver == resolved->owner) return resolved;
    if (!class_is_interface(resolved->owner)) return find_overrider(receiver, resolved);
    if (through_interface) return find_instance_method(receiver, resolved->info, false);
    Method *overrider = find_overrider(receiver, resolved);
    if (overrider != resolved) return overrider;
    return inheritance_of(receiver, resolved->info->name, resolved->info->descriptor).nearest;
}

static void throw_unimplemented(Thread *thread, const Class *receiver, const Method *resolved, const Method *selected) {
    SCRATCH_ARENA(scratch);
    const Class *owner = resolved->owner;
    const char *kind = class_is_interface(owner)      ? "interface"
                       : owner->access & ACC_ABSTRACT ? "abstract class"
                                                      : "class";
    const char *selection = "";
    if (selected && selected != resolved && !is_stand_in(selected))
        selection = arena_format(&scratch, " Selected method is 'abstract %s'.", method_name(&scratch, selected));
    throw_new(
        thread, "java/lang/AbstractMethodError",
        "Receiver class %s does not define or inherit an implementation of the resolved method '%s%s' of %s %s.%s",
        class_name(&scratch, receiver), method_is(resolved, ACC_ABSTRACT) ? "abstract " : "",
        method_signature(&scratch, NULL, resolved->info->name, resolved->info->descriptor), kind,
        class_name(&scratch, owner), selection);
}

static bool check_public(Thread *thread, const Class *receiver, const Method *resolved, const Method *selected) {
    if (!selected || method_is(selected, ACC_PUBLIC | ACC_PRIVATE) || !class_is_interface(resolved->owner)) return true;
    SCRATCH_ARENA(scratch);
    throw_new(thread, "java/lang/IllegalAccessError", "'%s'",
              method_signature(&scratch, receiver, resolved->info->name, resolved->info->descriptor));
    return false;
}

bool check_interface_handle(Thread *thread, const Class *interface, Method *resolved) {
    return check_public(thread, interface, resolved, find_selected_method(interface, resolved, true));
}

Method *select_method(Thread *thread, const Class *receiver, Method *resolved, const Class *interface) {
    if (interface && !is_subtype(receiver, interface)) {
        SCRATCH_ARENA(scratch);
        throw_new(thread, "java/lang/IncompatibleClassChangeError",
                  "Class %s does not implement the requested interface %s", class_name(&scratch, receiver),
                  class_name(&scratch, interface));
        return NULL;
    }
    Method *selected = find_selected_method(receiver, resolved, interface);
    if (interface && !check_public(thread, receiver, resolved, selected)) return NULL;
    Method *closed = method_closed_by(resolved), *reopened = closed ? find_overrider(receiver, closed) : NULL;
    if (reopened && method_is(reopened, ACC_ABSTRACT)) selected = reopened;
    /* Through an interface, HotSpot reports even clashing defaults as a missing method. */
    if (selected && !method_is(selected, ACC_ABSTRACT) && !(interface && is_stand_in(selected))) return selected;
    throw_unimplemented(thread, receiver, resolved, selected);
    return NULL;
}

static bool check_direct_superinterface(Thread *thread, const Class *from, const Class *referenced,
                                        const Method *resolved) {
    bool allowed = !class_is_interface(referenced) || referenced == from || from->loader->reflective;
    for (uint32_t i = 0; !allowed && i < from->interface_count; i++) allowed = from->interfaces[i] == referenced;
    if (allowed) return true;
    SCRATCH_ARENA(scratch);
    throw_new(thread, "java/lang/IncompatibleClassChangeError",
              "Interface method reference: '%s', is in an indirect superinterface of %s",
              method_name(&scratch, resolved), class_name(&scratch, from));
    return false;
}

Method *select_special(Thread *thread, const Class *from, const Class *referenced, Method *resolved) {
    if (!check_direct_superinterface(thread, from, referenced, resolved)) return NULL;
    if (method_is_constructor(resolved)) return resolved;
    const MethodInfo *info = resolved->info;
    Method *selected = resolved;
    if (from != referenced && !class_is_interface(referenced) && is_subtype(from, referenced)) {
        selected = find_instance_method(from->super, info, true);
    } else if (resolved->owner != referenced && class_is_interface(resolved->owner)) {
        Method *own = inheritance_of(referenced, info->name, info->descriptor).own;
        if (own) selected = own;
    }
    if (selected && !method_is(selected, ACC_ABSTRACT)) return selected;
    SCRATCH_ARENA(scratch);
    throw_new(thread, "java/lang/AbstractMethodError", "'%s'",
              method_signature(&scratch, referenced, info->name, info->descriptor));
    return NULL;
}

const Selector *selector_for(Class *interface, Method *method) {
    for (const Selector *selector = interface->selectors; selector; selector = selector->next)
        if (selector->method == method) return selector;
    Selector *selector = ARENA_NEW(&interface->arena, Selector, 1);
    *selector = (Selector){interface, method, vm.classes.selector_count++, interface->selectors};
    return interface->selectors = selector;
}
