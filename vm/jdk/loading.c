/* Class loaders' natives: finding and defining classes, and the bootstrap loader's packages. */
#include "vm/classes/access.h"
#include "vm/classes/define.h"
#include "vm/classes/link.h"
#include "vm/classes/module.h"
#include "vm/classes/package_access.h"
#include "vm/jdk/objects.h"

/* The flags of ClassLoader.defineClass0. */
enum { DEFINE_NESTMATE = 1, DEFINE_HIDDEN = 2, DEFINE_STRONG = 4 };

JVM_FUNCTION(jclass, JVM_FindClassFromBootLoader, JNIEnv *env, const char *name) {
    ENTER_VM(env);
    return hold(thread, mirror_of(find_class(thread, &vm.classes.boot, name)));
}

JVM_FUNCTION(jclass, JVM_FindClassFromCaller, JNIEnv *env, const char *name, jboolean initialize, jobject loader,
             jclass caller) {
    ENTER_VM(env);
    Loader *finder = loader_of(deref(loader));
    Class *klass = find_class(thread, finder, name);
    if (caller) klass = check_package_access(thread, finder, class_of_handle(caller)->protection_domain, klass);
    if (!klass && !thread->exception) throw_new(thread, "java/lang/ClassNotFoundException", "%s", name);
    Handle mirror = hold(thread, mirror_of(klass));
    return klass && (!initialize || initialize_class(thread, klass)) ? mirror : NULL;
}

JVM_FUNCTION(jclass, JVM_FindLoadedClass, JNIEnv *env, jobject loader, jstring name) {
    ENTER_VM(env);
    if (!name) return NULL;
    SCRATCH_ARENA(scratch);
    const char *internal = slashed_name(&scratch, text_in(&scratch, deref(name)));
    return hold(thread, mirror_of(find_loaded_class(loader_of(deref(loader)), internal)));
}

JVM_FUNCTION(jclass, JVM_DefineClassWithSource, JNIEnv *env, const char *name, jobject loader, const jbyte *bytes,
             jsize length, jobject domain, const char *source) {
    ENTER_VM(env);
    Definition definition = {.loader = loader_of(deref(loader)),
                             .name = name,
                             .bytes = {(const uint8_t *)bytes, (size_t)length},
                             .source = source,
                             .protection_domain = domain};
    return hold(thread, mirror_of(define_class(thread, &definition)));
}

JVM_FUNCTION(jclass, JVM_LookupDefineClass, JNIEnv *env, jclass lookup_mirror, const char *name, const jbyte *bytes,
             jsize length, jobject domain, jboolean initialize, int flags, jobject class_data) {
    ENTER_VM(env);
    Class *lookup = class_of_handle(lookup_mirror);
    Definition definition = {.loader = lookup->loader,
                             .name = name,
                             .bytes = {(const uint8_t *)bytes, (size_t)length},
                             .protection_domain = domain,
                             .hidden = flags & DEFINE_HIDDEN,
                             .strong = flags & DEFINE_STRONG,
                             .nest_host = flags & DEFINE_NESTMATE ? nest_host_of(thread, lookup) : NULL,
                             .class_data = class_data};
    Class *klass = thread->exception ? NULL : define_class(thread, &definition);
    if (!klass) return NULL;
    Handle mirror = hold(thread, klass->mirror);
    return (initialize ? initialize_class(thread, klass) : link_class(thread, klass)) ? mirror : NULL;
}

/* A class of each package that the bootstrap loader has read a class from, by the package's name. */
static Map boot_packages(void) {
    Map packages = {0};
    MAP_FOREACH (entry, vm.classes.boot.classes) {
        Class *klass = entry->value;
        if (klass && klass->package_length && (!klass->package || klass->package->module->location))
            map_put(&packages, klass->name, klass->package_length, klass);
    }
    return packages;
}

static const char *boot_package_location(const char *name) {
    const Package *package = map_get(&vm.classes.boot.packages, name, strlen(name));
    if (package) return package->has_classes ? package->module->location : NULL;
    if (!vm.options.boot_append) return NULL;
    Map packages = boot_packages();
    const Class *klass = map_get(&packages, name, strlen(name));
    map_free(&packages);
    return klass ? klass->source : NULL;
}

JVM_FUNCTION(jstring, JVM_GetSystemPackage, JNIEnv *env, jstring name) {
    ENTER_VM(env);
    SCRATCH_ARENA(scratch);
    return hold(thread, new_string(thread, boot_package_location(text_in(&scratch, deref(name)))));
}

JVM_FUNCTION(jobjectArray, JVM_GetSystemPackages, JNIEnv *env) {
    ENTER_VM(env);
    SCRATCH_ARENA(scratch);
    Map packages = boot_packages();
    const char **names = ARENA_NEW(&scratch, const char *, packages.count);
    size_t count = 0;
    MAP_FOREACH (entry, packages) names[count++] = arena_string(&scratch, entry->key, entry->length);
    map_free(&packages);
    return hold_strings(thread, names, count);
}
