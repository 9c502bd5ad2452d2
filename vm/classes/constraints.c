#include "vm/classes/constraints.h"

#include "vm/classes/names.h"
#include "vm/interp/throw.h"
#include "vm/vm.h"

/* Loaders that must give one class for a name. Each finds it under that name in its `agreements`. */
struct Agreement {
    Class *klass; /* NULL until one of them has loaded it */
    VEC(Loader *) loaders;
};

/* The start of the next class name that needs a constraint, or NULL. */
static const char *next_name(const char *descriptor) {
    for (const char *at = descriptor; (at = strchr(at, 'L')); at = strchr(at, ';'))
        if (!starts_with(at + 1, "java/")) return at + 1;
    return NULL;
}

bool descriptor_needs_constraints(const char *descriptor) { return next_name(descriptor); }

static void join(Agreement *agreement, Loader *loader, const char *name, size_t length) {
    VEC_PUSH(agreement->loaders, loader);
    map_put(&loader->agreements, arena_string(&loader->arena, name, length), length, agreement);
}

static bool constrain_name(Loader *a, Loader *b, const char *name, size_t length) {
    /* Loaders that have both made up their minds need no record. */
    Class *in_a = map_get(&a->classes, name, length), *in_b = map_get(&b->classes, name, length);
    if (in_a && in_b) return in_a == in_b;
    Agreement *of_a = map_get(&a->agreements, name, length), *of_b = map_get(&b->agreements, name, length);
    if (of_a && of_a == of_b) return true;
    if (of_a && !in_a) in_a = of_a->klass;
    if (of_b && !in_b) in_b = of_b->klass;
    if (in_a && in_b && in_a != in_b) return false;

    Agreement *kept = !of_b || (of_a && of_a->loaders.count > of_b->loaders.count) ? of_a : of_b;
    Agreement *merged = kept == of_a ? of_b : of_a;
    if (!kept) {
        kept = xcalloc(1, sizeof *kept);
        VEC_PUSH(vm.classes.agreements, kept);
    }
    kept->klass = in_a ? in_a : in_b;
    if (!of_a) join(kept, a, name, length);
    if (!of_b) join(kept, b, name, length);
    while (merged && merged->loaders.count) join(kept, VEC_POP(merged->loaders), name, length);
    return true;
}

bool constrain_member(Thread *thread, const Class *user, const Class *owner, const char *name, const char *descriptor) {
    if (user->loader == owner->loader) return true;
    for (const char *type = next_name(descriptor); type; type = next_name(strchr(type, ';'))) {
        size_t length = strcspn(type, ";");
        if (constrain_name(user->loader, owner->loader, type, length)) continue;
        SCRATCH_ARENA(scratch);
        throw_new(thread, "java/lang/LinkageError",
                  "loader constraint violation: the class loader %s of %s and the class loader %s of %s have different "
                  "Class objects for the type %s used in the signature of %s (%s)",
                  loader_name(&scratch, user->loader), class_name(&scratch, user), loader_name(&scratch, owner->loader),
                  class_name(&scratch, owner), type_name(&scratch, type - 1), name,
                  class_locations(&scratch, user, owner));
        return false;
    }
    return true;
}

bool meet_constraints(Thread *thread, Loader *loader, Class *klass) {
    Agreement *agreement = map_get(&loader->agreements, klass->name, strlen(klass->name));
    if (!agreement) return true;
    if (!agreement->klass) agreement->klass = klass;
    if (agreement->klass == klass) return true;
    SCRATCH_ARENA(scratch);
    throw_new(thread, "java/lang/LinkageError",
              "loader constraint violation: loader %s wants to load class %s. A different class with the same name was "
              "previously loaded by %s. (%s)",
              loader_name(&scratch, loader), class_name(&scratch, klass),
              loader_name(&scratch, agreement->klass->loader),
              class_locations(&scratch, agreement->klass, agreement->klass));
    return false;
}

/* Returns whether the agreement still has a member. */
static bool prune_agreement(Agreement *agreement, bool (*is_dead)(void *, const Object *), void *context) {
    size_t left = 0;
    VEC_FOREACH (loader, agreement->loaders)
        if (!is_dead(context, (*loader)->object)) agreement->loaders.items[left++] = *loader;
    agreement->loaders.count = left;
    if (agreement->klass && is_dead(context, agreement->klass->mirror)) agreement->klass = NULL;
    return left > 0;
}

void prune_constraints(bool (*is_dead)(void *context, const Object *object), void *context) {
    size_t left = 0;
    VEC_FOREACH (agreement, vm.classes.agreements) {
        if (prune_agreement(*agreement, is_dead, context)) {
            vm.classes.agreements.items[left++] = *agreement;
            continue;
        }
        VEC_FREE((*agreement)->loaders);
        free(*agreement);
    }
    vm.classes.agreements.count = left;
}
