#include "vm/jdk/nesting.h"

#include "vm/classes/access.h"
#include "vm/classes/arrays.h"
#include "vm/classes/pool.h"
#include "vm/jdk/objects.h"

static bool names_class(const ClassFile *file, uint16_t index, const Class *klass) {
    return index && strcmp(pool_text(file, index), klass->name) == 0;
}

const InnerClass *own_inner_class_entry(const Class *klass) {
    const ClassFile *file = klass->file;
    for (uint32_t i = 0; file && i < file->inner_class_count; i++)
        if (names_class(file, file->inner_classes[i].inner_class, klass)) return &file->inner_classes[i];
    return NULL;
}

enum {
    ACCESS_LEVELS = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED,
    /* The flags of a type without a class file, apart from its access level. */
    BUILT_IN_TYPE = ACC_ABSTRACT | ACC_FINAL,
};

int class_modifiers(const Class *klass) {
    if (klass->component) return (class_modifiers(class_element(klass)) & ACCESS_LEVELS) | BUILT_IN_TYPE;
    if (!klass->file) return ACC_PUBLIC | BUILT_IN_TYPE;
    const InnerClass *entry = own_inner_class_entry(klass);
    return (entry ? entry->access : klass->access) & ~(ACC_SUPER | ACC_MODULE);
}

/* The outer class has to confirm the relation. */
static bool check_inner_class(Thread *thread, Class *outer, const Class *inner, bool is_member) {
    const ClassFile *file = outer->file;
    for (uint32_t i = 0; file && i < file->inner_class_count; i++) {
        const InnerClass *entry = &file->inner_classes[i];
        bool placed = is_member ? names_class(file, entry->outer_class, outer) : !entry->outer_class;
        if (!placed || !names_class(file, entry->inner_class, inner)) continue;
        if (pool_class(thread, outer, entry->inner_class) == inner) return true;
        if (thread->exception) return false;
    }
    SCRATCH_ARENA(scratch);
    throw_new(thread, "java/lang/IncompatibleClassChangeError", "%s and %s disagree on InnerClasses attribute",
              class_name(&scratch, outer), class_name(&scratch, inner));
    return false;
}

JVM_FUNCTION(jobjectArray, JVM_GetDeclaredClasses, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Class *klass = class_of_handle(mirror);
    size_t entries = klass->file ? klass->file->inner_class_count : 0, count = 0;
    Handle array = hold_new_array(thread, vm.known.Class, entries);
    if (!array) return NULL;
    for (size_t i = 0; i < entries; i++) {
        const InnerClass *entry = &klass->file->inner_classes[i];
        if (!entry->inner_class || !names_class(klass->file, entry->outer_class, klass)) continue;
        const Class *inner = pool_class(thread, klass, entry->inner_class);
        if (!inner || !check_inner_class(thread, klass, inner, true)) return NULL;
        put_element(thread, array, count++, inner->mirror);
    }
    return hold(thread, array_prefix(thread, array, count));
}

JVM_FUNCTION(jclass, JVM_GetDeclaringClass, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Class *klass = class_of_handle(mirror);
    const InnerClass *entry = own_inner_class_entry(klass);
    if (!entry) return NULL;
    bool is_member = entry->outer_class != 0;
    uint16_t index = is_member ? entry->outer_class : klass->file->enclosing_class;
    Class *outer = index ? pool_class(thread, klass, index) : NULL;
    return outer && check_inner_class(thread, outer, klass, is_member) && is_member ? hold(thread, outer->mirror)
                                                                                    : NULL;
}

JVM_FUNCTION(jstring, JVM_GetSimpleBinaryName, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    const Class *klass = class_of_handle(mirror);
    const InnerClass *entry = own_inner_class_entry(klass);
    if (!entry || !entry->inner_name) return NULL;
    return hold(thread, new_interned_string(thread, pool_utf8(klass->file, entry->inner_name)));
}

/* The enclosing class, and the name and descriptor of the enclosing method if there is one. */
JVM_FUNCTION(jobjectArray, JVM_GetEnclosingMethodInfo, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Class *klass = class_of_handle(mirror);
    const ClassFile *file = klass->file;
    /* HotSpot forgets EnclosingMethod in a class without InnerClasses. */
    Handle info =
        file && file->enclosing_class && file->inner_classes ? hold_new_array(thread, vm.known.Object, 3) : NULL;
    if (!info || !put_element(thread, info, 0, mirror_of(pool_class(thread, klass, file->enclosing_class))))
        return NULL;
    Constant method = file->constants[file->enclosing_method];
    if (file->enclosing_method && put_element(thread, info, 1, new_string(thread, pool_utf8(file, method.first))))
        put_element(thread, info, 2, new_string(thread, pool_utf8(file, method.second)));
    return info;
}

JVM_FUNCTION(jclass, JVM_GetNestHost, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return hold(thread, mirror_of(nest_host_of(thread, class_of_handle(mirror))));
}

JVM_FUNCTION(jboolean, JVM_AreNestMates, JNIEnv *env, jclass first, jclass second) {
    ENTER_VM(env);
    const Class *host = nest_host_of(thread, class_of_handle(first));
    return host && host == nest_host_of(thread, class_of_handle(second));
}

/* Fills a Class[] from `start` on with those classes of the list that load, and that belong to `host` unless that is
 * NULL. Returns as much of the array as is filled. */
static Handle gather_loadable(Thread *thread, Class *klass, IndexList list, Handle array, size_t start,
                              const Class *host) {
    size_t count = start;
    for (uint32_t i = 0; i < list.count; i++) {
        Class *listed = pool_class(thread, klass, list.items[i]);
        if (listed && listed->file && (!host || nest_host_of(thread, listed) == host))
            put_element(thread, array, count++, listed->mirror);
        if (exception_is(thread, vm.known.VirtualMachineError)) return NULL;
        take_exception(thread);
    }
    return hold(thread, array_prefix(thread, array, count));
}

JVM_FUNCTION(jobjectArray, JVM_GetNestMembers, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Class *host = nest_host_of(thread, class_of_handle(mirror));
    Handle array = host ? hold_new_array(thread, vm.known.Class, host->file->nest_members.count + 1) : NULL;
    if (!array) return NULL;
    put_element(thread, array, 0, host->mirror);
    return gather_loadable(thread, host, host->file->nest_members, array, 1, host);
}

JVM_FUNCTION(jobjectArray, JVM_GetPermittedSubclasses, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Class *klass = class_of_handle(mirror);
    if (!klass->file || !klass->file->permitted_subclasses.items) return NULL;
    Handle array = hold_new_array(thread, vm.known.Class, klass->file->permitted_subclasses.count);
    return array ? gather_loadable(thread, klass, klass->file->permitted_subclasses, array, 0, NULL) : NULL;
}
