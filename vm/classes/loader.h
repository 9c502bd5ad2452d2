/* Class loaders, and finding a class by name (JVMS 5.3). Names are in internal form. Whatever takes a Thread may
 * collect, and returns NULL with an exception pending unless it says otherwise. */
#pragma once

#include "vm/base/map.h"
#include "vm/base/vector.h"
#include "vm/classes/class.h"
#include "vm/classfile/image.h"
#include "vm/threads/thread.h"

typedef struct Agreement Agreement;

/* It lives as long as its java.lang.ClassLoader. */
struct Loader {
    Object *object; /* NULL for the bootstrap loader */
    Map classes;    /* each class that it has defined or initiated, by name */
    Map packages;   /* the packages of its named modules */
    Map agreements; /* its loading constraints, by class name */
    VEC(Module *) modules;
    VEC(Class *) strong_hidden_classes;
    uint64_t unnamed_module; /* its number; see module.h */
    KeptObject *kept;
    bool privileged; /* the bootstrap or platform loader */
    bool built_in;   /* the platform or application loader */
    bool reflective; /* holds the JDK's generated reflection accessors */
    Arena arena;
};

typedef struct {
    Loader boot;
    VEC(Loader *) loaders;        /* the others */
    VEC(Class *) classes;         /* every class with a mirror */
    VEC(Class *) awaiting_mirror; /* loaded before mirrors could be made */
    bool makes_mirrors;
    Class *primitives['Z' - 'A' + 1];
    VEC(Agreement *) agreements;
    WaitQueue awaiting_initialization;
    uint64_t hidden_count, unloaded_count, module_count;
    uint32_t selector_count;
    const Image *image;
    Module *java_base;
    Object *boot_unnamed_module;
    Map synthetic_methods; /* see polymorphic.h */
} ClassRegistry;

/* The Loader of a java.lang.ClassLoader, or of null. Never collects. */
Loader *loader_of(Object *object);
void loader_free(Loader *loader);

/* The loader itself, but for a reflection accessor's: that means by a name what its parent does. Never collects. */
Loader *resolving_loader(Loader *loader);

/* A loader that has not registered as parallel capable relies on being locked while it loads or defines a class. */
bool loader_needs_lock(const Loader *loader);

/* The class that the loader has already recorded under a name that is not an array's, or NULL. Never collects. */
Class *find_loaded_class(const Loader *loader, const char *name);

/* Loads a class or an array class. If it does not exist, the bootstrap loader returns NULL with nothing thrown, and the
 * ClassNotFoundException of another loader is left pending. */
Class *find_class(Thread *thread, Loader *loader, const char *name);

/* As find_class, but a missing class is a NoClassDefFoundError. */
Class *load_class(Thread *thread, Loader *loader, const char *name);

/* Loads the class that `from` means by a name, if a security manager lets it. */
Class *load_class_for(Thread *thread, const Class *from, const char *name);

/* Likewise the class, or primitive type, of the field descriptor that starts at `descriptor`. V is allowed. */
Class *load_type(Thread *thread, const Class *from, const char *descriptor);

/* The parameter types of a method descriptor, as a Class[]. */
Object *load_parameter_types(Thread *thread, const Class *from, const char *descriptor);

/* Loads and initialises a class of the JDK. */
Class *system_class(Thread *thread, const char *name);

/* Records the loader as an initiating loader of the class, under the loading constraints. */
bool record_class(Thread *thread, Loader *loader, Class *klass);
