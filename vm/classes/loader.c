#include "vm/classes/loader.h"

#include "vm/classes/arrays.h"
#include "vm/classes/bootstrap.h"
#include "vm/classes/constraints.h"
#include "vm/classes/derivation.h"
#include "vm/classes/link.h"
#include "vm/classes/module.h"
#include "vm/classes/names.h"
#include "vm/classes/package_access.h"
#include "vm/heap/allocate.h"
#include "vm/interp/invoke.h"
#include "vm/interp/throw.h"

Loader *loader_of(Object *object) {
    if (!object) return &vm.classes.boot;
    if (PEER(Loader, object)) return PEER(Loader, object);
    Loader *loader = xcalloc(1, sizeof *loader);
    store_metadata_ref(&loader->object, object);
    loader->unnamed_module = ++vm.classes.module_count;
    loader->privileged = is_boot_class(object->klass, "jdk/internal/loader/ClassLoaders$PlatformClassLoader");
    loader->built_in =
        loader->privileged || is_boot_class(object->klass, "jdk/internal/loader/ClassLoaders$AppClassLoader");
    loader->reflective = is_boot_class(object->klass, "jdk/internal/reflect/DelegatingClassLoader");
    VEC_PUSH(vm.classes.loaders, loader);
    return PEER(Loader, object) = loader;
}

Loader *resolving_loader(Loader *loader) {
    return loader->reflective ? loader_of(get_ref(loader->object, vm.known.ClassLoader_parent)) : loader;
}

bool loader_needs_lock(const Loader *loader) {
    return loader->object && !get_ref(loader->object, vm.known.ClassLoader_parallelLockMap);
}

void loader_free(Loader *loader) {
    free_modules(loader);
    map_free(&loader->classes);
    map_free(&loader->agreements);
    VEC_FREE(loader->strong_hidden_classes);
    arena_free(&loader->arena);
    free(loader);
}

Class *find_loaded_class(const Loader *loader, const char *name) {
    return map_get(&loader->classes, name, strlen(name));
}

static const char *parent_clause(Arena *arena, const Loader *loader) {
    if (!loader->object || loader->built_in) return "";
    const Loader *parent = loader_of(get_ref(loader->object, vm.known.ClassLoader_parent));
    return arena_format(arena, ", parent loader %s", loader_name(arena, parent));
}

bool record_class(Thread *thread, Loader *loader, Class *klass) {
    const Class *recorded = find_loaded_class(loader, klass->name);
    if (recorded == klass) return true;
    if (recorded) {
        SCRATCH_ARENA(scratch);
        throw_new(thread, "java/lang/LinkageError", "loader %s attempted duplicate %s definition for %s. (%s%s)",
                  loader_name(&scratch, loader), class_is_interface(klass) ? "interface" : "class",
                  class_name(&scratch, klass), class_locations(&scratch, recorded, recorded),
                  parent_clause(&scratch, recorded->loader));
        return false;
    }
    if (!meet_constraints(thread, loader, klass)) return false;
    map_put(&loader->classes, klass->name, strlen(klass->name), klass);
    return true;
}

static Class *call_load_class(Thread *thread, Loader *loader, Handle object, const char *name) {
    SCRATCH_ARENA(scratch);
    Handle text = hold(thread, new_string(thread, dotted_name(&scratch, name)));
    if (!text) return NULL;
    Object *mirror =
        call_virtual(thread, object, vm.known.ClassLoader, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;", text)
            .ref;
    Class *klass = class_of_mirror(mirror);
    if (!klass || !klass->file || strcmp(klass->name, name) != 0) return NULL;
    hold(thread, mirror);
    return record_class(thread, loader, klass) ? klass : NULL;
}

/* While a loader is locked, it is not asked for the same class again. */
static Class *ask_loader(Thread *thread, Loader *loader, const char *name) {
    HANDLE_SCOPE(thread);
    Handle object = hold(thread, loader->object);
    if (!loader_needs_lock(loader)) return call_load_class(thread, loader, object, name);
    monitor_enter(thread, loader->object, NULL, false);
    Class *klass = find_loaded_class(loader, name);
    Derivation derivation = {thread->deriving, loader, name, .has_bytes = false};
    thread->deriving = &derivation;
    if (!klass) klass = call_load_class(thread, loader, object, name);
    thread->deriving = derivation.outer;
    monitor_exit(thread, loader->object, NULL);
    return klass;
}

static Class *find_named_class(Thread *thread, Loader *loader, const char *name) {
    Class *klass = find_loaded_class(loader, name);
    if (klass) return klass;
    if (loader->reflective) return find_named_class(thread, resolving_loader(loader), name);
    if (!check_not_circular(thread, loader, name, false)) return NULL;
    return loader->object ? ask_loader(thread, loader, name) : load_boot_class(thread, name);
}

static Class *find_array_class(Thread *thread, Loader *loader, const char *name) {
    size_t dimensions = strspn(name, "["), length = strlen(name + dimensions);
    const char *element = name + dimensions;
    if (dimensions > MAX_ARRAY_DIMENSIONS) return NULL;
    Class *klass = length == 1 && *element != 'V' ? primitive_class(*element) : NULL;
    if (length > 2 && *element == 'L' && element[length - 1] == ';') {
        SCRATCH_ARENA(scratch);
        klass = find_named_class(thread, loader, arena_string(&scratch, element + 1, length - 2));
    }
    while (klass && dimensions--) klass = array_class_of(thread, klass);
    return klass;
}

Class *find_class(Thread *thread, Loader *loader, const char *name) {
    /* No constant could hold a longer name, and HotSpot asks no loader for one. */
    if (strlen(name) > UINT16_MAX) return NULL;
    return *name == '[' ? find_array_class(thread, loader, name) : find_named_class(thread, loader, name);
}

Class *load_class(Thread *thread, Loader *loader, const char *name) {
    Class *klass = find_class(thread, loader, name);
    if (klass) return klass;
    if (!thread->exception || exception_is(thread, vm.known.ClassNotFoundException))
        throw_wrapped(thread, "java/lang/NoClassDefFoundError", "%s", name);
    return NULL;
}

Class *load_class_for(Thread *thread, const Class *from, const char *name) {
    Class *klass = load_class(thread, from->loader, name);
    return check_package_access(thread, from->loader, from->protection_domain, klass);
}

Class *load_type(Thread *thread, const Class *from, const char *descriptor) {
    if (!type_is_reference(*descriptor)) return primitive_class(*descriptor);
    size_t length = (size_t)(descriptor_skip(descriptor) - descriptor);
    if (*descriptor == 'L') {
        descriptor++;
        length -= 2;
    }
    Class *klass = map_get(&from->loader->classes, descriptor, length);
    if (klass) return check_package_access(thread, from->loader, from->protection_domain, klass);
    SCRATCH_ARENA(scratch);
    return load_class_for(thread, from, arena_string(&scratch, descriptor, length));
}

Object *load_parameter_types(Thread *thread, const Class *from, const char *descriptor) {
    int32_t count = 0;
    for (const char *type = descriptor + 1; *type != ')'; type = descriptor_skip(type)) count++;
    HANDLE_SCOPE(thread);
    Handle types = hold(thread, new_array_of(thread, vm.known.Class, count));
    const char *type = descriptor + 1;
    for (int32_t i = 0; types && i < count; i++, type = descriptor_skip(type)) {
        const Class *klass = load_type(thread, from, type);
        if (!klass) return NULL;
        set_element(deref(types), i, klass->mirror);
    }
    return deref(types);
}

Class *system_class(Thread *thread, const char *name) {
    Class *klass = load_class(thread, &vm.classes.boot, name);
    return klass && initialize_class(thread, klass) ? klass : NULL;
}
