#include "vm/classes/supertypes.h"

#include "vm/classes/access.h"
#include "vm/classes/derivation.h"
#include "vm/classes/module.h"
#include "vm/classes/names.h"
#include "vm/classes/package_access.h"
#include "vm/flow/hierarchy.h"
#include "vm/interp/invoke.h"
#include "vm/interp/throw.h"

#define INCOMPATIBLE "java/lang/IncompatibleClassChangeError"

static Class *load_supertype(Thread *thread, const Definition *definition, const char *name) {
    Class *klass = load_class(thread, definition->loader, name);
    return check_package_access(thread, definition->loader, deref(definition->protection_domain), klass);
}

static bool load_interfaces(Thread *thread, const Definition *definition, const ClassFile *file, Class **interfaces) {
    for (uint32_t i = 0; i < file->interfaces.count; i++) {
        Class *interface = interfaces[i] =
            load_supertype(thread, definition, pool_text(file, file->interfaces.items[i]));
        if (!interface) return false;
        if (class_is_interface(interface)) continue;
        SCRATCH_ARENA(scratch);
        throw_new(thread, INCOMPATIBLE, "class %s can not implement %s, because it is not an interface (%s)",
                  dotted_name(&scratch, file->name), class_name(&scratch, interface),
                  class_locations(&scratch, interface, interface));
        return false;
    }
    return true;
}

bool load_supertypes(Thread *thread, const Definition *definition, const ClassFile *file, Class **interfaces,
                     Class **super) {
    if (!check_not_circular(thread, definition->loader, file->name, true) || !check_native_stack(thread)) return false;
    Derivation derivation = {thread->deriving, definition->loader, file->name, .has_bytes = true};
    thread->deriving = &derivation;
    bool loaded = load_interfaces(thread, definition, file, interfaces);
    if (loaded && super && file->super_name) {
        *super = load_supertype(thread, definition, file->super_name);
        loaded = *super;
    }
    thread->deriving = derivation.outer;
    return loaded;
}

static bool permits(const Class *sealed, const Class *klass) {
    if (!sealed->file->permitted_subclasses.items) return true;
    bool same_module = class_module(sealed) == class_module(klass) && sealed->loader == klass->loader;
    return same_module && ((klass->access & ACC_PUBLIC) || same_runtime_package(sealed, klass)) &&
           lists_class(sealed->file, sealed->file->permitted_subclasses, klass->name);
}

static bool refuse(Thread *thread, const char *error, const Class *klass, const char *reason, const Class *super) {
    SCRATCH_ARENA(scratch);
    throw_new(thread, error, "class %s %s %s", class_name(&scratch, klass), reason, class_name(&scratch, super));
    return false;
}

static bool check_accessible(Thread *thread, const Class *klass, const Class *super, const char *role) {
    if (can_access_class(klass, super)) return true;
    SCRATCH_ARENA(scratch);
    if (super->access & ACC_PUBLIC) {
        throw_new(thread, "java/lang/IllegalAccessError", "%s %s failed: %s", role,
                  class_is_interface(super) ? "check" : "access check", module_refusal(&scratch, klass, super));
        return false;
    }
    throw_new(thread, "java/lang/IllegalAccessError", "class %s cannot access its %s%s %s (%s)",
              class_name(&scratch, klass),
              !class_is_interface(super) && (super->access & ACC_ABSTRACT) ? "abstract " : "", role,
              class_name(&scratch, super), class_locations(&scratch, klass, super));
    return false;
}

static bool check_superclass(Thread *thread, const Class *klass, const Class *super) {
    if (class_is_interface(super)) {
        SCRATCH_ARENA(scratch);
        throw_new(thread, INCOMPATIBLE, "class %s has interface %s as super class", class_name(&scratch, klass),
                  class_name(&scratch, super));
        return false;
    }
    if (klass->loader->object && !klass->loader->reflective && !super->loader->object &&
        starts_with(super->name, "jdk/internal/reflect/")) {
        SCRATCH_ARENA(scratch);
        const char *reason = arena_format(&scratch, "loaded by %s cannot access jdk/internal/reflect superclass",
                                          loader_name(&scratch, klass->loader));
        return refuse(thread, "java/lang/IllegalAccessError", klass, reason, super);
    }
    if (super->access & ACC_FINAL) return refuse(thread, INCOMPATIBLE, klass, "cannot inherit from final class", super);
    if (!permits(super, klass)) return refuse(thread, INCOMPATIBLE, klass, "cannot inherit from sealed class", super);
    return check_accessible(thread, klass, super, "superclass");
}

static bool check_interface(Thread *thread, const Class *klass, const Class *interface) {
    if (permits(interface, klass)) return check_accessible(thread, klass, interface, "superinterface");
    return refuse(thread, INCOMPATIBLE, klass,
                  class_is_interface(klass) ? "cannot extend sealed interface" : "cannot implement sealed interface",
                  interface);
}

static bool check_final_methods(Thread *thread, const Class *klass, const Class *super) {
    for (uint32_t i = 0; i < super->method_count; i++) {
        const Method *final = &super->methods[i];
        if (!method_is(final, ACC_FINAL) || method_is(final, ACC_PRIVATE | ACC_STATIC)) continue;
        const Method *own = declared_method(klass, final->info->name, final->info->descriptor);
        if (!own || method_is(own, ACC_PRIVATE | ACC_STATIC)) continue;
        if (!method_is(final, ACC_PUBLIC | ACC_PROTECTED) && !same_runtime_package(klass, super)) continue;
        SCRATCH_ARENA(scratch);
        throw_new(thread, INCOMPATIBLE, "class %s overrides final method %s.%s%s", class_name(&scratch, klass),
                  class_name(&scratch, super), final->info->name, final->info->descriptor);
        return false;
    }
    return true;
}

static void add_interfaces(Class *klass, Class *const *interfaces, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!interfaces[i]->listed) klass->all_interfaces[klass->all_interface_count++] = interfaces[i];
        interfaces[i]->listed = true;
    }
}

/* Depth first, which is the order in which field lookup visits them, and then the superclass's. */
static void list_all_interfaces(Class *klass) {
    const Class *super = klass->super;
    if (!klass->interface_count) {
        klass->all_interfaces = super->all_interfaces;
        klass->all_interface_count = super->all_interface_count;
        return;
    }
    size_t most = super->all_interface_count;
    for (uint32_t i = 0; i < klass->interface_count; i++) most += 1 + klass->interfaces[i]->all_interface_count;
    klass->all_interfaces = ARENA_NEW(&klass->arena, Class *, most);
    for (uint32_t i = 0; i < klass->interface_count; i++) {
        add_interfaces(klass, &klass->interfaces[i], 1);
        add_interfaces(klass, klass->interfaces[i]->all_interfaces, klass->interfaces[i]->all_interface_count);
    }
    add_interfaces(klass, super->all_interfaces, super->all_interface_count);
    for (uint32_t i = 0; i < klass->all_interface_count; i++) klass->all_interfaces[i]->listed = false;
}

static bool check_height(Thread *thread, Class *klass) {
    uint16_t above = klass->super->height;
    for (uint32_t i = 0; i < klass->interface_count; i++)
        if (klass->interfaces[i]->height > above) above = klass->interfaces[i]->height;
    klass->height = above + 1;
    if (klass->height <= DEEPEST_HIERARCHY) return true;
    throw_new(thread, "java/lang/StackOverflowError", "%s has a chain of more than %d supertypes", klass->name,
              DEEPEST_HIERARCHY);
    return false;
}

bool adopt_supertypes(Thread *thread, Class *klass) {
    if (!klass->super) return true;
    if (!check_height(thread, klass) || !check_superclass(thread, klass, klass->super)) return false;
    for (uint32_t i = klass->interface_count; i--;)
        if (!check_interface(thread, klass, klass->interfaces[i])) return false;
    for (const Class *super = klass->super; super && !klass->trusted; super = super->super)
        if (!check_final_methods(thread, klass, super)) return false;
    list_all_interfaces(klass);
    return true;
}
