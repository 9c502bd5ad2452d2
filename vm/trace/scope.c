#include "vm/trace/scope.h"

#include "vm/vm.h"

/* Whether the name starts with the pattern's first `length` characters, in which a dot stands for a slash too. */
static bool starts_like(const char *name, const char *pattern, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (name[i] != pattern[i] && (name[i] != '/' || pattern[i] != '.')) return false;
    return true;
}

/* A package takes in those below it, and a class its nested classes. */
static bool is_listed(const Class *klass, const TraceNames *names) {
    VEC_FOREACH (name, *names) {
        size_t length = strlen(*name);
        if (starts_like(klass->name, *name, length) && strchr("/$", klass->name[length])) return true;
    }
    return false;
}

bool is_excepted(const Class *klass) { return is_listed(klass, &vm.options.trace.excepted); }

bool is_own_class(const Class *klass) {
    const Loader *loader = klass->loader;
    bool is_from_jdk = !loader->object || loader->privileged || klass->trusted;
    return !is_from_jdk && !(klass->hidden && strstr(klass->name, "$$Lambda$")) && !is_excepted(klass);
}

bool is_traced_class(const Class *klass) { return is_own_class(klass) || is_listed(klass, &vm.options.trace.included); }

/* The pattern is a method's name, perhaps after a dot and its class's, which may be without the package. */
static bool is_named(const Method *method, const char *pattern) {
    const char *dot = strrchr(pattern, '.'), *owner = method->owner->name;
    if (strcmp(method->info->name, dot ? dot + 1 : pattern) != 0) return false;
    if (!dot) return true;
    size_t length = (size_t)(dot - pattern);
    if (strlen(owner) < length) return false;
    const char *tail = owner + strlen(owner) - length;
    return starts_like(tail, pattern, length) && (tail == owner || strchr("/$", tail[-1]));
}

bool is_trace_root(const Method *method) {
    VEC_FOREACH (name, vm.options.trace.methods)
        if (is_named(method, *name)) return true;
    return !vm.options.trace.methods.count && is_own_class(method->owner);
}
