#include "fuzz/class_path.h"

#include "vm/base/jdk.h"

#include <stdio.h>
#include <string.h>

struct PathClass {
    ClassPath *path; /* that defines it */
    const char *name;
    Bytes bytes;
    enum { OFFERED, LOADING, LOADED, LINKED } state;
    const ClassFile *file;
    PathClass *super, **interfaces;
};

ClassPath class_path_of_jdk(void) {
    const Image *image = image_open(jdk_home());
    if (!image) fatal("cannot read the runtime image of %s", jdk_home());
    return (ClassPath){.image = image};
}

static PathClass *offer(ClassPath *path, const char *name, Bytes bytes) {
    PathClass *klass = ARENA_NEW(&path->arena, PathClass, 1);
    *klass = (PathClass){.path = path, .name = name, .bytes = bytes};
    map_put(&path->classes, name, strlen(name), klass);
    return klass;
}

void class_path_add(ClassPath *path, const char *name, Bytes bytes) { offer(path, name, bytes); }

static PathClass *refuse(ClassError *error, const char *exception, const char *rule, const char *name) {
    *error = (ClassError){.exception = exception, .rule = rule};
    snprintf(error->message, sizeof error->message, "%s", name);
    return NULL;
}

static bool load_interfaces(PathClass *klass, const ClassFile *file, ClassError *error) {
    klass->interfaces = ARENA_NEW(&klass->path->arena, PathClass *, file->interfaces.count);
    for (uint32_t i = 0; i < file->interfaces.count; i++)
        if (!(klass->interfaces[i] = class_path_load(klass->path, pool_text(file, file->interfaces.items[i]), error)))
            return false;
    return true;
}

static bool define(PathClass *klass, ClassError *error) {
    const ClassFile *file = klass->file = classfile_parse_as(&klass->path->arena, klass->bytes, klass->name, 0, error);
    if (!file && error->partial) load_interfaces(klass, error->partial, error);
    return file && load_interfaces(klass, file, error) &&
           (!file->super_name || (klass->super = class_path_load(klass->path, file->super_name, error)));
}

static PathClass *find_in_image(ClassPath *path, const char *name) {
    const char *module = image_module_of(path->image, name);
    Bytes bytes = module ? image_read_class(path->image, &path->arena, module, name) : (Bytes){0};
    return bytes.data ? offer(path, arena_string(&path->arena, name, strlen(name)), bytes) : NULL;
}

static PathClass *load(ClassPath *path, const char *name, bool is_delegated, ClassError *error) {
    PathClass *klass = map_get(&path->classes, name, strlen(name));
    if (klass && klass->state >= LOADED) return klass;
    if (klass && klass->state == LOADING) return refuse(error, "java/lang/ClassCircularityError", "circular", name);
    if (!is_delegated) VEC_PUSH(path->requests, arena_string(&path->arena, name, strlen(name)));
    if (!klass && path->parent) {
        klass = load(path->parent, name, true, error);
        if (klass) map_put(&path->classes, klass->name, strlen(name), klass);
        return klass;
    }
    if (!klass && !(klass = find_in_image(path, name)))
        return refuse(error, "java/lang/NoClassDefFoundError", "missing_class", name);
    if (path->loading > DEEPEST_HIERARCHY) return refuse(error, "java/lang/StackOverflowError", "too_deep", name);
    klass->state = LOADING;
    path->loading++;
    klass->state = define(klass, error) ? LOADED : OFFERED;
    path->loading--;
    return klass->state == LOADED ? klass : NULL;
}

PathClass *class_path_load(ClassPath *path, const char *name, ClassError *error) {
    return load(path, name, false, error);
}

const ClassFile *class_path_file(const PathClass *klass) { return klass->file; }

static const void *load_for_verifier(Hierarchy *self, const char *name) {
    return class_path_load(((const PathClass *)self->current)->path, name, &((PathHierarchy *)self)->load_error);
}

static const ClassFile *file_of(Hierarchy *self, const void *klass) { return class_path_file(klass); }
static const void *super_of(Hierarchy *self, const void *klass) { return ((const PathClass *)klass)->super; }

static const void *interface_of(Hierarchy *self, const void *klass, uint32_t index) {
    return ((const PathClass *)klass)->interfaces[index];
}

static size_t package_length(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash ? (size_t)(slash - name) : 0;
}

static bool same_runtime_package(Hierarchy *self, const void *first, const void *second) {
    const PathClass *a = first, *b = second;
    size_t length = package_length(a->name);
    return a->path == b->path && length == package_length(b->name) && memcmp(a->name, b->name, length) == 0;
}

void class_path_hierarchy(const PathClass *klass, PathHierarchy *hierarchy) {
    hierarchy->base = (Hierarchy){klass, load_for_verifier, file_of, super_of, interface_of, same_runtime_package};
}

/* Returns false. */
static bool explain_failure(const PathHierarchy *hierarchy, ClassError *error) {
    if (!error->exception) *error = hierarchy->load_error;
    return false;
}

static bool verify(PathClass *klass, ClassError *error) {
    PathHierarchy hierarchy;
    class_path_hierarchy(klass, &hierarchy);
    return verify_class(&hierarchy.base, error) || explain_failure(&hierarchy, error);
}

bool class_path_link(PathClass *klass, ClassError *error) {
    if (klass->state == LINKED) return true;
    if (klass->super && !class_path_link(klass->super, error)) return false;
    for (uint32_t i = 0; i < klass->file->interfaces.count; i++)
        if (!class_path_link(klass->interfaces[i], error)) return false;
    if (verify(klass, error)) klass->state = LINKED;
    return klass->state == LINKED;
}

bool class_path_verify_method(PathClass *klass, uint32_t index, FlowMode mode, ClassError *error) {
    PathHierarchy hierarchy;
    class_path_hierarchy(klass, &hierarchy);
    return verify_one_method(&hierarchy.base, index, mode, error) || explain_failure(&hierarchy, error);
}

void class_path_free(ClassPath *path) {
    map_free(&path->classes);
    VEC_FREE(path->requests);
    arena_free(&path->arena);
}
