/* Run-time modules (JVMS 5.3.6). A NULL Module is a loader's unnamed module. Nothing here collects. */
#pragma once

#include "vm/base/vector.h"
#include "vm/classes/class.h"

/* Modules name each other by number, which stays harmless after the other one is unloaded. */
typedef VEC(uint64_t) ModuleSet;

struct Module {
    const char *name;
    const char *version, *location; /* or NULL */
    uint64_t number;
    Loader *loader;
    Object **object; /* the java.lang.Module; NULL for java.base until the class library defines it */
    bool open, reads_all_unnamed;
    ModuleSet reads;
};

struct Package {
    const char *name; /* with slashes */
    Module *module;
    bool exported, exported_to_all_unnamed, has_classes;
    ModuleSet exported_to;
};

Module *module_create(Loader *loader, const char *name);

/* Returns the package, which may be there already. */
Package *module_add_package(Module *module, const char *name, size_t length);

/* Adds a module of `loader`, which may be its unnamed one. */
void module_set_add(ModuleSet *set, const Loader *loader, const Module *module);

/* Ties a module to its java.lang.Module, and gives that to the mirrors that were made without it. */
void module_bind(Module *module, Object *object);

static inline Module *class_module(const Class *klass) { return klass->package ? klass->package->module : NULL; }

/* The java.lang.Module of a class, or NULL early in the boot. */
Object *class_module_object(const Class *klass);

/* Whether the module of `from` reads that of `target`, and whether that exports the package of `target` to it. */
bool module_reads(const Class *from, const Class *target);
bool module_exports(const Class *from, const Class *target);

void free_modules(Loader *loader);
