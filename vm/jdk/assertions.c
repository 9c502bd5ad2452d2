/* The -ea and -da options, as the class library asks for them. */
#include "vm/jdk/objects.h"

/* How closely a directive matches a class: 0 for not at all, and most for the class's own name. */
static size_t specificity(const AssertionDirective *directive, const char *name) {
    if (!directive->is_package) return strcmp(directive->name, name) == 0 ? SIZE_MAX : 0;
    size_t length = strlen(directive->name);
    if (length == 0) return strchr(name, '.') ? 0 : 1;
    return strncmp(directive->name, name, length) == 0 && name[length] == '.' ? length : 0;
}

JVM_FUNCTION(jboolean, JVM_DesiredAssertionStatus, JNIEnv *env, jclass unused, jclass mirror) {
    ENTER_VM(env);
    const Class *klass = class_of_handle(mirror);
    if (!klass->file) return false;
    SCRATCH_ARENA(scratch);
    bool enabled = klass->loader->object ? vm.options.assert_by_default : vm.options.assert_in_system;
    size_t best = 1;
    VEC_FOREACH (directive, vm.options.assertions) {
        size_t match = specificity(directive, class_name(&scratch, klass));
        if (match < best) continue;
        best = match;
        enabled = directive->enabled;
    }
    return enabled;
}

static bool list_directives(Thread *thread, Handle result, bool packages, const char *names_field,
                            const char *enabled_field) {
    SCRATCH_ARENA(scratch);
    const char **names = ARENA_NEW(&scratch, const char *, vm.options.assertions.count);
    uint8_t *enabled = ARENA_NEW(&scratch, uint8_t, vm.options.assertions.count);
    size_t count = 0;
    VEC_FOREACH (directive, vm.options.assertions) {
        if (directive->is_package != packages) continue;
        names[count] = directive->name;
        enabled[count++] = directive->enabled;
    }
    const Class *klass = deref(result)->klass;
    return put_field(thread, result, field_offset(klass, enabled_field),
                     deref(hold_primitives(thread, 'Z', enabled, count))) &&
           put_field(thread, result, field_offset(klass, names_field), deref(hold_strings(thread, names, count)));
}

JVM_FUNCTION(jobject, JVM_AssertionStatusDirectives, JNIEnv *env, jclass unused) {
    ENTER_VM(env);
    Handle result = hold_new(thread, "java/lang/AssertionStatusDirectives");
    if (!result) return NULL;
    FIELD(uint8_t, deref(result), deflt) = vm.options.assert_by_default;
    bool listed = list_directives(thread, result, false, "classes", "classEnabled") &&
                  list_directives(thread, result, true, "packages", "packageEnabled");
    return listed ? result : NULL;
}
