#include "vm/classes/module.h"

#include "vm/heap/allocate.h"

Module *module_create(Loader *loader, const char *name) {
    Module *module = ARENA_NEW(&loader->arena, Module, 1);
    module->name = arena_string(&loader->arena, name, strlen(name));
    module->number = ++vm.classes.module_count;
    module->loader = loader;
    VEC_PUSH(loader->modules, module);
    return module;
}

Package *module_add_package(Module *module, const char *name, size_t length) {
    Loader *loader = module->loader;
    Package *package = map_get(&loader->packages, name, length);
    if (package) return package;
    package = ARENA_NEW(&loader->arena, Package, 1);
    package->name = arena_string(&loader->arena, name, length);
    package->module = module;
    map_put(&loader->packages, package->name, length, package);
    return package;
}

static bool module_set_has(const ModuleSet *set, const Module *module) {
    VEC_FOREACH (number, *set)
        if (*number == module->number) return true;
    return false;
}

void module_set_add(ModuleSet *set, const Module *module) {
    if (!module_set_has(set, module)) VEC_PUSH(*set, module->number);
}

void module_bind(Module *module, Object *object) {
    module->object = keep_object(&module->loader->arena, &module->loader->kept, object);
    PEER(Module, object) = module;
    if (module != vm.classes.java_base) return;
    VEC_FOREACH (klass, vm.classes.classes)
        if (class_module(*klass) == module) set_ref((*klass)->mirror, vm.known.Class_module, object);
}

Object *class_module_object(const Class *klass) {
    const Module *module = class_module(klass);
    if (module) return module->object ? *module->object : NULL;
    const Object *loader = klass->loader->object;
    return loader ? get_ref(loader, vm.known.ClassLoader_unnamedModule) : vm.classes.boot_unnamed_module;
}

bool module_reads(const Module *reader, const Module *other) {
    if (!reader || reader == other || other == vm.classes.java_base) return true;
    return other ? module_set_has(&reader->reads, other) : reader->reads_all_unnamed;
}

bool package_is_exported(const Package *package, const Module *to) {
    if (!package || package->exported || package->module->open || package->module == to) return true;
    return to ? module_set_has(&package->exported_to, to) : package->exported_to_unnamed;
}

void free_modules(Loader *loader) {
    MAP_FOREACH (entry, loader->packages) VEC_FREE(((Package *)entry->value)->exported_to);
    VEC_FOREACH (module, loader->modules) VEC_FREE((*module)->reads);
    map_free(&loader->packages);
    VEC_FREE(loader->modules);
}
