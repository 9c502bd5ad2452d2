/* java.lang.Module tells the VM of modules, and of what they read and export. It has checked its arguments. */
#include "vm/classes/module.h"
#include "vm/jdk/objects.h"

#define STATE_ERROR "java/lang/IllegalStateException"

/* NULL for an unnamed module. */
static Module *module_of(jobject module) { return module ? PEER(Module, deref(module)) : NULL; }

static Loader *loader_of_module(jobject module) { return loader_of(get_ref(deref(module), vm.known.Module_loader)); }

static const char *package_name(Arena *arena, const Object *dotted) {
    return slashed_name(arena, text_in(arena, dotted));
}

static bool has_unnamed_package(const Loader *loader, const char *name) {
    size_t length = strlen(name);
    MAP_FOREACH (entry, loader->classes) {
        const Class *klass = entry->value;
        if (klass && klass->loader == loader && klass->package_length == length &&
            memcmp(klass->name, name, length) == 0)
            return true;
    }
    return false;
}

static bool check_package_is_free(Thread *thread, const Loader *loader, const char *module, const char *name) {
    const Package *other = map_get(&loader->packages, name, strlen(name));
    if (other)
        throw_new(thread, STATE_ERROR,
                  "Package %s for module %s is already in another module, %s, defined to the class loader", name,
                  module, other->module->name);
    else if (has_unnamed_package(loader, name))
        throw_new(thread, STATE_ERROR,
                  "Package %s for module %s is already in the unnamed module defined to the class loader", name,
                  module);
    return !thread->exception;
}

static bool check_package_is_allowed(Thread *thread, const Loader *loader, const char *name) {
    if (loader->privileged || (strcmp(name, "java") != 0 && !starts_with(name, "java/"))) return true;
    SCRATCH_ARENA(scratch);
    throw_illegal_argument(thread, "Class loader (instance of): %s tried to define prohibited package name: %s",
                           loader_name(&scratch, loader), dotted_name(&scratch, name));
    return false;
}

static bool check_no_clash(Thread *thread, const Loader *loader, const char *name, const char **packages, int count) {
    VEC_FOREACH (other, loader->modules)
        if (strcmp((*other)->name, name) == 0) {
            throw_new(thread, STATE_ERROR, "Module %s is already defined", name);
            return false;
        }
    for (int i = 0; i < count; i++)
        if (!check_package_is_allowed(thread, loader, packages[i]) ||
            !check_package_is_free(thread, loader, name, packages[i]))
            return false;
    return true;
}

JVM_FUNCTION(void, JVM_DefineModule, JNIEnv *env, jobject object, jboolean open, jstring version, jstring location,
             jobjectArray package_names) {
    ENTER_VM(env);
    SCRATCH_ARENA(scratch);
    Loader *loader = loader_of_module(object);
    const char *name = text_in(&scratch, get_ref(deref(object), vm.known.Module_name));
    int count = package_names ? deref(package_names)->length : 0;
    const char **packages = ARENA_NEW(&scratch, const char *, count);
    for (int i = 0; i < count; i++) packages[i] = package_name(&scratch, ELEMENTS(Object *, deref(package_names))[i]);
    /* The boot layer has been checked as a whole, and its classes load before their modules are defined. */
    if (vm.modules_ready && !check_no_clash(thread, loader, name, packages, count)) return;

    bool is_base = loader == &vm.classes.boot && strcmp(name, "java.base") == 0;
    Module *module = is_base ? vm.classes.java_base : module_create(loader, name);
    module->open = open;
    module->version = text_in(&loader->arena, deref(version));
    module->location = text_in(&loader->arena, deref(location));
    for (int i = 0; i < count; i++) module_add_package(module, packages[i], strlen(packages[i]));
    module_bind(module, deref(object));
}

JVM_FUNCTION(void, JVM_SetBootLoaderUnnamedModule, JNIEnv *env, jobject module) {
    ENTER_VM(env);
    vm.classes.boot_unnamed_module = deref(module);
}

JVM_FUNCTION(void, JVM_AddReadsModule, JNIEnv *env, jobject from, jobject to) {
    ENTER_VM(env);
    Module *reader = module_of(from);
    if (!reader) return;
    if (to)
        module_set_add(&reader->reads, loader_of_module(to), module_of(to));
    else
        reader->reads_all_unnamed = true;
}

/* NULL for the unnamed module, which exports everything, or with an exception pending. */
static Package *package_of(Thread *thread, jobject object, jstring dotted) {
    const Module *module = module_of(object);
    if (!module) return NULL;
    SCRATCH_ARENA(scratch);
    const char *name = package_name(&scratch, deref(dotted));
    Package *package = map_get(&module->loader->packages, name, strlen(name));
    if (package && package->module == module) return package;
    throw_illegal_argument(thread, "Package %s not found in from_module %s", name, module->name);
    return NULL;
}

JVM_FUNCTION(void, JVM_AddModuleExports, JNIEnv *env, jobject from, jstring name, jobject to) {
    ENTER_VM(env);
    Package *package = package_of(thread, from, name);
    if (!package) return;
    if (to)
        module_set_add(&package->exported_to, loader_of_module(to), module_of(to));
    else
        package->exported_to_all_unnamed = true;
}

JVM_FUNCTION(void, JVM_AddModuleExportsToAllUnnamed, JNIEnv *env, jobject from, jstring name) {
    JVM_AddModuleExports(env, from, name, NULL);
}

JVM_FUNCTION(void, JVM_AddModuleExportsToAll, JNIEnv *env, jobject from, jstring name) {
    ENTER_VM(env);
    Package *package = package_of(thread, from, name);
    if (package) package->exported = true;
}
