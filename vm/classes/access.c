#include "vm/classes/access.h"

#include "vm/classes/module.h"
#include "vm/classes/names.h"
#include "vm/classes/pool.h"
#include "vm/interp/throw.h"
#include "vm/vm.h"

bool same_runtime_package(const Class *a, const Class *b) {
    a = class_element(a);
    b = class_element(b);
    return a->loader == b->loader && a->package_length == b->package_length &&
           memcmp(a->name, b->name, a->package_length) == 0;
}

bool can_access_class(const Class *from, const Class *target) {
    target = class_element(target);
    if (from == target || !target->file || from->loader->reflective) return true;
    if (!(target->access & ACC_PUBLIC)) return same_runtime_package(from, target);
    return !vm.modules_ready || (module_reads(from, target) && module_exports(from, target));
}

static const char *module_text(Arena *arena, const Class *klass) {
    const Module *module = class_module(klass);
    if (module) return arena_format(arena, "module %s", module->name);
    Object *object = class_module_object(klass);
    return arena_format(arena, "unnamed module @0x%x", object ? identity_hash(object) : 0);
}

const char *module_refusal(Arena *arena, const Class *from, const Class *target) {
    const char *user = class_name(arena, from), *used = class_name(arena, target);
    const char *here = module_text(arena, from), *there = module_text(arena, target);
    const char *reason = module_reads(from, target) ? arena_format(arena, "%s does not export %.*s to %s", there,
                                                                   target->package_length, used, here)
                                                    : arena_format(arena, "%s does not read %s", here, there);
    return arena_format(arena, "class %s (in %s) cannot access class %s (in %s) because %s", user, here, used, there,
                        reason);
}

bool check_class_access(Thread *thread, const Class *from, const Class *target) {
    if (can_access_class(from, target)) return true;
    target = class_element(target);
    SCRATCH_ARENA(scratch);
    if (target->access & ACC_PUBLIC)
        throw_new(thread, "java/lang/IllegalAccessError", "%s", module_refusal(&scratch, from, target));
    else
        throw_new(thread, "java/lang/IllegalAccessError", "failed to access class %s from class %s (%s)",
                  class_name(&scratch, target), class_name(&scratch, from), class_locations(&scratch, target, from));
    return false;
}

static bool is_subclass(const Class *klass, const Class *super) {
    while (klass && klass != super) klass = klass->super;
    return klass;
}

bool can_access_member(Thread *thread, Class *from, const Class *referenced, Class *owner, uint16_t access) {
    if ((access & ACC_PUBLIC) || from == owner || from->loader->reflective) return true;
    if (access & ACC_PRIVATE) {
        const Class *host = nest_host_of(thread, from);
        return host && host == nest_host_of(thread, owner);
    }
    if ((access & ACC_PROTECTED) && !class_is_interface(from) && is_subclass(from, owner) &&
        ((access & ACC_STATIC) || is_subclass(from, referenced) || is_subclass(referenced, from)))
        return true;
    return same_runtime_package(from, owner);
}

Class *nest_host_of(Thread *thread, Class *klass) {
    if (klass->nest_host) return klass->nest_host;
    if (!klass->file || !klass->file->nest_host) return klass;
    Class *host = pool_class(thread, klass, klass->file->nest_host);
    if (exception_is(thread, vm.known.VirtualMachineError)) return NULL;
    take_exception(thread);
    bool valid = host && host->file && same_runtime_package(host, klass) &&
                 lists_class(host->file, host->file->nest_members, klass->name);
    return klass->nest_host = valid ? host : klass;
}

bool lists_class(const ClassFile *file, IndexList list, const char *name) {
    for (uint32_t i = 0; i < list.count; i++)
        if (strcmp(pool_text(file, list.items[i]), name) == 0) return true;
    return false;
}
