/* What calls remember of method selection: each class's vtable and itable, and the one receiver of a call site. */
#pragma once

#include "vm/interp/code.h"

/* The entry for the selector, or the empty one where it would go. */
static inline InterfaceEntry *itable_entry(const Class *receiver, const Selector *selector) {
    for (uint32_t at = selector->hash;; at++) {
        InterfaceEntry *entry = &receiver->itable[at & receiver->itable_mask];
        if (LIKELY(entry->selector == selector) || !entry->selector) return entry;
    }
}

/* What a method handle's call of `method` runs on the receiver, or NULL if that has not been selected yet. */
static inline Routine *tabled_routine(const Class *receiver, const Method *method) {
    if (method->vtable_index != NO_VTABLE_INDEX) return receiver->vtable[method->vtable_index];
    return method->selector ? itable_entry(receiver, method->selector)->routine : NULL;
}

/* Notes the routine in the receiver's itable, or with no selector in its vtable. */
void remember_selection(Class *receiver, const Method *resolved, const Selector *selector, Routine *routine);

/* Makes a call site of `owner` expect this class. */
void cache_receiver(CallInsn *site, Class *owner, const Class *receiver);

/* Makes call sites forget the receivers that are about to be unloaded. */
void prune_call_caches(bool (*is_dead)(void *context, const Object *object), void *context);
