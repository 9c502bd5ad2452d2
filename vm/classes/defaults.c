#include "vm/classes/defaults.h"

#include "vm/base/vector.h"
#include "vm/interp/throw.h"

struct StandIn {
    Method method;
    MethodInfo info;
    StandIn *next;
};

Method *inheritable_method(const Class *klass, const char *name, const char *descriptor) {
    Method *method = declared_method(klass, name, descriptor);
    return method && !method_is(method, ACC_PRIVATE | ACC_STATIC) ? method : NULL;
}

bool declares_default_method(const Class *interface) {
    for (uint32_t i = 0; i < interface->method_count; i++)
        if (!method_is(&interface->methods[i], ACC_ABSTRACT | ACC_STATIC)) return true;
    return false;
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

/* The method of the class's `index`th interface, if it has code and is maximally specific. */
static Method *candidate_at(const Class *klass, uint32_t index, const char *name, const char *descriptor) {
    Method *method = inheritable_method(klass->all_interfaces[index], name, descriptor);
    return method && !method_is(method, ACC_ABSTRACT) && !is_overridden(klass, method) ? method : NULL;
}

Method *find_default_method(const Class *klass, const char *name, const char *descriptor) {
    Method *found = NULL;
    for (uint32_t i = 0; i < klass->all_interface_count; i++) {
        Method *method = candidate_at(klass, i, name, descriptor);
        if (method && found) return NULL;
        if (method) found = method;
    }
    return found;
}

static Method *find_among(Class *const *interfaces, uint32_t count, const char *name, const char *descriptor) {
    Method *method = NULL;
    for (uint32_t i = 0; !method && i < count; i++) method = inheritable_method(interfaces[i], name, descriptor);
    return method;
}

Method *own_interface_method(const Class *klass, const char *name, const char *descriptor) {
    Method *method = NULL;
    for (uint32_t i = 0; !method && i < klass->interface_count; i++) {
        const Class *interface = klass->interfaces[i];
        method = inheritable_method(interface, name, descriptor);
        if (!method) method = find_among(interface->all_interfaces, interface->all_interface_count, name, descriptor);
    }
    return method;
}

static bool has_interface_with_code(const Class *klass) {
    for (uint32_t i = 0; i < klass->all_interface_count; i++)
        if (declares_default_method(klass->all_interfaces[i])) return true;
    return class_is_interface(klass) && declares_default_method(klass);
}

static Method *stand_in_for(Class *klass, const MethodInfo *model) {
    for (StandIn *known = klass->stand_ins; known; known = known->next)
        if (strcmp(known->info.name, model->name) == 0 && strcmp(known->info.descriptor, model->descriptor) == 0)
            return &known->method;
    StandIn *made = ARENA_NEW(&klass->arena, StandIn, 1);
    made->info = synthetic_method_info(model->name, model->descriptor, ACC_PUBLIC | ACC_BRIDGE);
    made->method = (Method){
        .owner = klass, .info = &made->info, .vtable_index = NO_VTABLE_INDEX, .traits = TRAITS_KNOWN | TRAIT_STAND_IN};
    made->next = klass->stand_ins;
    klass->stand_ins = made;
    return &made->method;
}

static Method *settle(const Class *klass, const char *name, const char *descriptor) {
    const Method *any = find_among(klass->all_interfaces, klass->all_interface_count, name, descriptor);
    if (!any || !has_interface_with_code(klass)) return NULL;
    Method *chosen = find_default_method(klass, name, descriptor);
    return chosen ? chosen : stand_in_for((Class *)klass, any->info);
}

/* An interface does not see Object's protected methods. */
static const Method *visible_method(const Class *klass, const Class *holder, const char *name, const char *descriptor) {
    const Method *method = declared_method(holder, name, descriptor);
    return method && holder != klass && class_is_interface(klass) && !method_is(method, ACC_PUBLIC) ? NULL : method;
}

static Inheritance settle_from_the_top(const Class *klass, const char *name, const char *descriptor) {
    VEC(const Class *) lineage = {0};
    for (const Class *holder = klass; holder; holder = holder->super) VEC_PUSH(lineage, holder);
    Inheritance result = {0};
    bool below_private = false, below_static = false, below_stand_in = false;
    while (lineage.count) {
        const Class *holder = VEC_POP(lineage);
        const Method *declared = visible_method(klass, holder, name, descriptor);
        if (declared) below_private = !method_is(declared, ACC_STATIC);
        bool reopens = ((result.nearest || below_static) && !below_private) ||
                       (!below_stand_in && own_interface_method(holder, name, descriptor));
        result.own = reopens ? settle(holder, name, descriptor) : NULL;
        if (result.own) result.nearest = result.own;
        below_static |= declared && method_is(declared, ACC_STATIC);
        below_stand_in |= is_stand_in(result.own);
    }
    VEC_FREE(lineage);
    return result;
}

Inheritance inheritance_of(const Class *klass, const char *name, const char *descriptor) {
    bool is_shadowed = false;
    const Class *holder = klass;
    do {
        const Method *declared = visible_method(klass, holder, name, descriptor);
        if (declared && !method_is(declared, ACC_PRIVATE | ACC_STATIC)) return (Inheritance){0};
        is_shadowed |= declared != NULL;
    } while ((holder = holder->super));
    Method *usual = is_shadowed ? NULL : find_default_method(klass, name, descriptor);
    return usual ? (Inheritance){usual, usual} : settle_from_the_top(klass, name, descriptor);
}

void throw_from_stand_in(Thread *thread, const Method *stand_in) {
    SCRATCH_ARENA(scratch);
    const Class *klass = stand_in->owner;
    const char *name = stand_in->info->name, *descriptor = stand_in->info->descriptor, *clash = "";
    for (uint32_t i = 0; i < klass->all_interface_count; i++)
        if (candidate_at(klass, i, name, descriptor))
            clash = arena_format(&scratch, "%s %s.%s", clash, klass->all_interfaces[i]->name, name);
    if (*clash)
        throw_new(thread, "java/lang/IncompatibleClassChangeError", "Conflicting default methods:%s", clash);
    else
        throw_new(thread, "java/lang/AbstractMethodError", "Method %s.%s%s is abstract", klass->name, name, descriptor);
}
