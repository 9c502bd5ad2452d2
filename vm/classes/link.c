#include "vm/classes/link.h"

#include "vm/classes/access.h"
#include "vm/classes/constraints.h"
#include "vm/classes/defaults.h"
#include "vm/classes/define.h"
#include "vm/classes/pool.h"
#include "vm/classes/select.h"
#include "vm/flow/verify.h"
#include "vm/interp/invoke.h"
#include "vm/interp/routine.h"
#include "vm/vm.h"

typedef struct {
    Hierarchy hierarchy;
    Thread *thread;
} LiveHierarchy;

static const void *load_for_verifier(Hierarchy *self, const char *name) {
    const Class *current = self->current;
    if (strcmp(name, current->file->name) == 0) return current;
    return load_class_for(((LiveHierarchy *)self)->thread, current, name);
}

static const ClassFile *file_of(Hierarchy *self, const void *klass) { return ((const Class *)klass)->file; }
static const void *super_of(Hierarchy *self, const void *klass) { return ((const Class *)klass)->super; }
static const void *interface_of(Hierarchy *self, const void *klass, uint32_t index) {
    return ((const Class *)klass)->interfaces[index];
}
static bool share_package(Hierarchy *self, const void *a, const void *b) { return same_runtime_package(a, b); }

static bool verify(Thread *thread, Class *klass) {
    if (klass->trusted || vm.options.verify_none) return true;
    LiveHierarchy live = {{klass, load_for_verifier, file_of, super_of, interface_of, share_package}, thread};
    ClassError error;
    if (verify_class(&live.hierarchy, &error)) return true;
    if (error.exception) throw_class_error(thread, &error);
    return false;
}

/* A method and the one that the class runs in its place must mean the same classes by their descriptor (JVMS 5.4.2). */
static bool constrain_overriders(Thread *thread, const Class *klass, const Class *supertype) {
    for (uint32_t i = 0; i < supertype->method_count; i++) {
        Method *method = &supertype->methods[i];
        const MethodInfo *info = method->info;
        if (method_is(method, ACC_PRIVATE | ACC_STATIC) || info->name[0] == '<') continue;
        if (!descriptor_needs_constraints(info->descriptor)) continue;
        const Method *selected = find_selected_method(klass, method, true);
        if (selected && !is_stand_in(selected) &&
            !constrain_member(thread, selected->owner, supertype, info->name, info->descriptor))
            return false;
    }
    return true;
}

/* The classes of the JDK agree with each other, and most other classes have no foreign supertypes but those. */
static bool impose_constraints(Thread *thread, const Class *klass) {
    if (klass->trusted || class_is_interface(klass)) return true;
    bool inherits_foreign_code = false;
    for (const Class *super = klass->super; super; super = super->super) {
        if (super->loader == klass->loader || super == vm.known.Object) continue;
        inherits_foreign_code = true;
        if (!constrain_overriders(thread, klass, super)) return false;
    }
    for (uint32_t i = 0; i < klass->all_interface_count; i++) {
        const Class *interface = klass->all_interfaces[i];
        if (interface->loader == klass->loader && !inherits_foreign_code) continue;
        if (!constrain_overriders(thread, klass, interface)) return false;
    }
    return true;
}

/* Constructors are translated without the call to Object's, until some instance needs it to become finalizable. */
static void expect_finalizers(Class *klass) {
    for (; klass && !klass->constructs_finalizable; klass = klass->super) {
        klass->constructs_finalizable = true;
        for (uint32_t i = 0; i < klass->method_count; i++)
            if (method_is_constructor(&klass->methods[i])) retire_routine(&klass->methods[i]);
    }
}

/* The specification leaves this to initialisation. HotSpot does it earlier, and a VarHandle can tell. */
static bool assign_constants(Thread *thread, Class *klass) {
    for (uint32_t i = 0; i < klass->field_count; i++) {
        const Field *field = &klass->fields[i];
        uint16_t index = field->info->constant_value;
        if (!index) continue;
        Slot value = {.bits = klass->file->constants[index].bits};
        if (pool_tag(klass->file, index) == CONSTANT_String) {
            Object **string = pool_object(thread, klass, index);
            if (!string) return false;
            value.ref = *string;
        }
        store_value(field_address(field, NULL), field->info->descriptor[0], value);
    }
    return true;
}

bool link_class(Thread *thread, Class *klass) {
    if (klass->state >= CLASS_LINKED) return true;
    if (!check_native_stack(thread) || (klass->super && !link_class(thread, klass->super))) return false;
    for (uint32_t i = 0; i < klass->interface_count; i++)
        if (!link_class(thread, klass->interfaces[i])) return false;
    if (!verify(thread, klass) || !impose_constraints(thread, klass)) return false;
    if (klass->has_finalizer) expect_finalizers(klass);
    /* Verifying runs class loaders, which may have taken the class further meanwhile. */
    if (klass->state >= CLASS_LINKED) return true;
    if (!assign_constants(thread, klass)) return false;
    klass->state = CLASS_LINKED;
    return true;
}
