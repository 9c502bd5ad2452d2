#include "vm/interp/leaves/leaves.h"

#include "vm/interp/leaves/leaf.h"

static const struct {
    const char *name;
    size_t length;
    const LeafEntry *entries;
} classes[] = {
#define LEAF_CLASS(table, name) {name, sizeof name - 1, table##_leaves},
#include "vm/interp/leaves/classes.def"
};

Leaf *find_leaf(const Method *method, bool plain) {
    const MethodInfo *info = method->info;
    size_t length = strlen(method->owner->name);
    for (size_t i = 0; method->owner->loader == &vm.classes.boot && i < COUNT_OF(classes); i++) {
        if (classes[i].length != length || strcmp(classes[i].name, method->owner->name) != 0) continue;
        /* The inexact leaves round otherwise than the bytecode, and a result must not depend on the mode. */
        if (classes[i].entries != inexact_leaves && plain && info->code) continue;
        for (const LeafEntry *entry = classes[i].entries; entry->name; entry++)
            if (strcmp(entry->name, info->name) == 0 &&
                strncmp(entry->descriptor, info->descriptor, strlen(entry->descriptor)) == 0)
                return entry->leaf;
    }
    return NULL;
}
