#include "vm/classes/constraints.h"

#include "vm/classes/names.h"
#include "vm/interp/throw.h"
#include "vm/vm.h"

/* Loaders that must give one class for a name. */
typedef struct Agreement {
    struct Agreement *next;
    Class *klass; /* NULL until one of them has loaded it */
    VEC(Loader *) loaders;
} Agreement;

struct Constraint {
    Agreement *agreements;
    char name[];
};

static bool is_reserved(const char *name) { return strncmp(name, "java/", strlen("java/")) == 0; }

/* The start of the next class name that needs a constraint, or NULL. */
static const char *next_name(const char *descriptor) {
    for (const char *at = descriptor; (at = strchr(at, 'L')); at = strchr(at, ';'))
        if (!is_reserved(at + 1)) return at + 1;
    return NULL;
}

bool descriptor_needs_constraints(const char *descriptor) { return next_name(descriptor); }

static Agreement *find_agreement(const Constraint *constraint, const Loader *loader) {
    for (Agreement *agreement = constraint ? constraint->agreements : NULL; agreement; agreement = agreement->next)
        VEC_FOREACH (member, agreement->loaders)
            if (*member == loader) return agreement;
    return NULL;
}

static Agreement *agreement_of(Constraint *constraint, Loader *loader) {
    Agreement *agreement = find_agreement(constraint, loader);
    if (agreement) return agreement;
    agreement = xcalloc(1, sizeof *agreement);
    *agreement = (Agreement){.next = constraint->agreements, .klass = find_loaded_class(loader, constraint->name)};
    VEC_PUSH(agreement->loaders, loader);
    return constraint->agreements = agreement;
}

static bool constrain_name(Loader *a, Loader *b, const char *name, size_t length) {
    /* Loaders that have both made up their minds need no record. */
    const Class *in_a = map_get(&a->classes, name, length), *in_b = map_get(&b->classes, name, length);
    if (in_a && in_b) return in_a == in_b;
    Constraint *constraint = map_get(&vm.classes.constraints, name, length);
    if (!constraint) {
        constraint = xcalloc(1, sizeof *constraint + length + 1);
        memcpy(constraint->name, name, length);
        map_put(&vm.classes.constraints, constraint->name, length, constraint);
    }
    Agreement *kept = agreement_of(constraint, a), *merged = agreement_of(constraint, b);
    if (kept == merged) return true;
    if (kept->klass && merged->klass && kept->klass != merged->klass) return false;
    if (!kept->klass) kept->klass = merged->klass;
    while (merged->loaders.count) {
        Loader *moved = VEC_POP(merged->loaders);
        VEC_PUSH(kept->loaders, moved);
    }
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
    Agreement *agreement = find_agreement(map_get(&vm.classes.constraints, klass->name, strlen(klass->name)), loader);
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

/* Returns whether the agreement still binds anyone. */
static bool prune_agreement(Agreement *agreement, bool (*is_dead)(void *, const Object *), void *context) {
    size_t left = 0;
    VEC_FOREACH (loader, agreement->loaders)
        if (!is_dead(context, (*loader)->object)) agreement->loaders.items[left++] = *loader;
    agreement->loaders.count = left;
    if (agreement->klass && is_dead(context, agreement->klass->mirror)) agreement->klass = NULL;
    return left > 1;
}

void prune_constraints(bool (*is_dead)(void *context, const Object *object), void *context) {
    Map kept = {0};
    MAP_FOREACH (entry, vm.classes.constraints) {
        Constraint *constraint = entry->value;
        for (Agreement **link = &constraint->agreements, *agreement; (agreement = *link);) {
            if (prune_agreement(agreement, is_dead, context)) {
                link = &agreement->next;
                continue;
            }
            *link = agreement->next;
            VEC_FREE(agreement->loaders);
            free(agreement);
        }
        if (constraint->agreements)
            map_put(&kept, entry->key, entry->length, constraint);
        else
            free(constraint);
    }
    map_free(&vm.classes.constraints);
    vm.classes.constraints = kept;
}
