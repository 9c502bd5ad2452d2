#include "vm/classes/unload.h"

#include "vm/classes/constraints.h"
#include "vm/interp/caches.h"
#include "vm/vm.h"

size_t unload_dead_classes(bool (*is_dead)(void *context, const Object *object), void *context) {
    ClassRegistry *registry = &vm.classes;
    prune_constraints(is_dead, context);
    prune_call_caches(is_dead, context);

    size_t left = 0, live_size = 0;
    VEC_FOREACH (item, registry->classes) {
        Class *klass = *item;
        if (is_dead(context, klass->mirror)) {
            class_free(klass);
            continue;
        }
        registry->classes.items[left++] = klass;
        if (klass->loader != &registry->boot) live_size += klass->arena.size;
    }
    registry->unloaded_count += registry->classes.count - left;
    registry->classes.count = left;

    left = 0;
    VEC_FOREACH (loader, registry->loaders) {
        if (is_dead(context, (*loader)->object))
            loader_free(*loader);
        else
            registry->loaders.items[left++] = *loader;
    }
    registry->loaders.count = left;
    return live_size;
}
