#include "vm/classes/mirror.h"

#include "vm/classes/layout.h"
#include "vm/classes/module.h"
#include "vm/heap/allocate.h"

bool class_register(Thread *thread, Class *klass) {
    if (!vm.classes.makes_mirrors) {
        VEC_PUSH(vm.classes.awaiting_mirror, klass);
        return true;
    }
    lay_out_statics(klass, vm.known.Class->instance_size);
    Object *mirror = allocate(thread, vm.known.Class, klass->mirror_size);
    if (!mirror) {
        class_free(klass);
        return false;
    }
    PEER(Class, mirror) = klass;
    store_metadata_ref(&klass->mirror, mirror);
    set_ref(mirror, vm.known.Class_classLoader, klass->loader->object);
    set_ref(mirror, vm.known.Class_module, class_module_object(klass));
    if (klass->component) set_ref(mirror, vm.known.Class_componentType, klass->component->mirror);
    VEC_PUSH(vm.classes.classes, klass);
    if (klass->loader != &vm.classes.boot || klass->hidden) heap_charge_metadata(klass->arena.size);
    return true;
}

bool start_making_mirrors(Thread *thread) {
    vm.classes.makes_mirrors = true;
    VEC_FOREACH (klass, vm.classes.awaiting_mirror)
        if (!class_register(thread, *klass)) return false;
    VEC_FREE(vm.classes.awaiting_mirror);
    return true;
}
