#include "vm/classes/overriders.h"

#include "vm/classes/constraints.h"
#include "vm/classes/defaults.h"
#include "vm/classes/select.h"
#include "vm/vm.h"

/* Ties what the class selects for an inherited method to what its superclass does, if that is another. */
static bool constrain_replacement(Thread *thread, const Class *klass, Method *inherited) {
    if (!inherited) return true;
    const Method *selected = find_selected_method(klass, inherited, false);
    const Method *replaced = find_selected_method(klass->super, inherited, false);
    if (!replaced) replaced = inherited;
    return !selected || is_stand_in(selected) ||
           constrain_member(thread, selected->owner, replaced->owner, inherited->info->name,
                            inherited->info->descriptor);
}

/* HotSpot ties a method to an interface only if invokeinterface would run it. */
static bool constrain_implementation(Thread *thread, const Class *klass, Method *declared) {
    const Method *selected = declared ? find_selected_method(klass, declared, true) : NULL;
    if (!selected || !method_is(selected, ACC_PUBLIC) || method_is(selected, ACC_ABSTRACT) || is_stand_in(selected))
        return true;
    return constrain_member(thread, selected->owner, declared->owner, declared->info->name, declared->info->descriptor);
}

/* An interface's method counts as a superclass's if it is the highest of its signature. */
static bool constrain_signature(Thread *thread, const Class *klass, const char *name, const char *descriptor) {
    Method *highest = NULL;
    for (const Class *super = klass->super; super; super = super->super) {
        Method *declared = inheritable_method(super, name, descriptor);
        Method *own = declared ? declared : own_interface_method(super, name, descriptor);
        if (!constrain_replacement(thread, klass, declared)) return false;
        if (own) highest = own;
    }
    if (!constrain_replacement(thread, klass, highest)) return false;
    for (uint32_t i = 0; i < klass->all_interface_count; i++)
        if (!constrain_implementation(thread, klass, inheritable_method(klass->all_interfaces[i], name, descriptor)))
            return false;
    return true;
}

static bool constrain_signatures_of(Thread *thread, const Class *klass, const Class *supertype) {
    for (uint32_t i = 0; i < supertype->method_count; i++) {
        const MethodInfo *info = supertype->methods[i].info;
        if ((info->access & (ACC_PRIVATE | ACC_STATIC)) || info->name[0] == '<') continue;
        if (descriptor_needs_constraints(info->descriptor) &&
            !constrain_signature(thread, klass, info->name, info->descriptor))
            return false;
    }
    return true;
}

/* Only a signature that a type of another loader has can lead to a constraint. The JDK agrees with itself. */
bool constrain_overriders(Thread *thread, const Class *klass) {
    if (klass->trusted || class_is_interface(klass)) return true;
    bool has_foreign_superclass = false;
    for (const Class *super = klass->super; super; super = super->super) {
        if (super->loader == klass->loader || super == vm.known.Object) continue;
        has_foreign_superclass = true;
        if (!constrain_signatures_of(thread, klass, super)) return false;
    }
    for (uint32_t i = 0; i < klass->all_interface_count; i++) {
        const Class *interface = klass->all_interfaces[i];
        if (interface->loader == klass->loader && !has_foreign_superclass) continue;
        if (!constrain_signatures_of(thread, klass, interface)) return false;
    }
    return true;
}
