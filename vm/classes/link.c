#include "vm/classes/link.h"

#include "vm/classes/access.h"
#include "vm/classes/define.h"
#include "vm/classes/overriders.h"
#include "vm/classes/pool.h"
#include "vm/flow/verify.h"
#include "vm/interp/invoke.h"
#include "vm/interp/routine.h"
#include "vm/vm.h"

typedef struct {
    Hierarchy hierarchy;
    Thread *thread;
} LiveHierarchy;

static const void *load_for_verifier(Hierarchy *self, const char *name) {
    return load_class_for(((LiveHierarchy *)self)->thread, self->current, name);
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
    if (!verify(thread, klass) || !constrain_overriders(thread, klass)) return false;
    if (klass->has_finalizer) expect_finalizers(klass);
    /* Verifying runs class loaders, which may have taken the class further meanwhile. */
    if (klass->state >= CLASS_LINKED) return true;
    if (!assign_constants(thread, klass)) return false;
    klass->state = CLASS_LINKED;
    return true;
}
