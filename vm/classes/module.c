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

static uint64_t number_of(const Loader *loader, const Module *module) {
    return module ? module->number : loader->unnamed_module;
}

static bool module_set_has(const ModuleSet *set, const Loader *loader, const Module *module) {
    VEC_FOREACH (number, *set)
        if (*number == number_of(loader, module)) return true;
    return false;
}

void module_set_add(ModuleSet *set, const Loader *loader, const Module *module) {
    if (!module_set_has(set, loader, module)) VEC_PUSH(*set, number_of(loader, module));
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

bool module_reads(const Class *from, const Class *target) {
    const Module *reader = class_module(from), *other = class_module(target);
    if (!reader || reader == other || other == vm.classes.java_base) return true;
    return (!other && reader->reads_all_unnamed) || module_set_has(&reader->reads, target->loader, other);
}

bool module_exports(const Class *from, const Class *target) {
    const Package *package = target->package;
    const Module *to = class_module(from);
    if (!package || package->exported || package->module->open || package->module == to) return true;
    return (!to && package->exported_to_all_unnamed) || module_set_has(&package->exported_to, from->loader, to);
}

void free_modules(Loader *loader) {
    MAP_FOREACH (entry, loader->packages) VEC_FREE(((Package *)entry->value)->exported_to);
    VEC_FOREACH (module, loader->modules) VEC_FREE((*module)->reads);
    map_free(&loader->packages);
    VEC_FREE(loader->modules);
}
