#include "vm/interp/caches.h"

#include "vm/vm.h"

/* A table is at most half full, and the empty one is shared. */
static void grow_itable(Class *klass) {
    const InterfaceEntry *old = klass->itable;
    uint32_t old_size = klass->itable_mask + 1, size = old_size < 4 ? 4 : 2 * old_size;
    klass->itable = ARENA_NEW(&klass->arena, InterfaceEntry, size);
    klass->itable_mask = size - 1;
    for (uint32_t i = 0; i < old_size; i++)
        if (old[i].selector) *itable_entry(klass, old[i].selector) = old[i];
}

void remember_selection(Class *receiver, const Method *resolved, const Selector *selector, Routine *routine) {
    if (!selector) {
        receiver->vtable[resolved->vtable_index] = routine;
    } else if (!itable_entry(receiver, selector)->selector) {
        if (2 * ++receiver->itable_count > receiver->itable_mask + 1) grow_itable(receiver);
        *itable_entry(receiver, selector) = (InterfaceEntry){selector, routine};
    }
}

static bool outlives(const Class *klass, const Class *other) {
    const Loader *loader = klass->loader;
    return !class_element(klass)->hidden && (!loader->object || loader->built_in || loader == other->loader);
}

void cache_receiver(CallInsn *site, Class *owner, const Class *receiver) {
    bool listed = site->receiver && !outlives(site->receiver, owner);
    site->receiver = receiver;
    if (!listed && !outlives(receiver, owner)) VEC_PUSH(vm.caching_sites, (CachingSite){(Insn *)site, owner});
}

void prune_call_caches(bool (*is_dead)(void *context, const Object *object), void *context) {
    size_t left = 0;
    VEC_FOREACH (entry, vm.caching_sites) {
        if (is_dead(context, entry->owner->mirror)) continue;
        CallInsn *site = (CallInsn *)entry->site;
        if (site->receiver && is_dead(context, site->receiver->mirror)) site->receiver = NULL;
        if (site->receiver) vm.caching_sites.items[left++] = *entry;
    }
    vm.caching_sites.count = left;
}
