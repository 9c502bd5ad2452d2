#include "vm/classes/names.h"

#include "vm/classes/arrays.h"
#include "vm/classes/module.h"
#include "vm/heap/allocate.h"

static char *replace_all(char *text, char old, char new) {
    for (char *at = text; (at = strchr(at, old));) *at = new;
    return text;
}

char *dotted_name(Arena *arena, const char *name) {
    return replace_all(arena_string(arena, name, strlen(name)), '/', '.');
}

char *slashed_name(Arena *arena, const char *name) {
    return replace_all(arena_string(arena, name, strlen(name)), '.', '/');
}

const char *class_name(Arena *arena, const Class *klass) {
    char *name = dotted_name(arena, klass->name);
    if (class_element(klass)->hidden) *strrchr(name, '+') = '/';
    return name;
}

const char *type_name(Arena *arena, const char *descriptor) {
    if (*descriptor == '[') return arena_format(arena, "%s[]", type_name(arena, descriptor + 1));
    if (*descriptor != 'L') return primitive_class(*descriptor)->name;
    return replace_all(arena_string(arena, descriptor + 1, strcspn(descriptor + 1, ";")), '/', '.');
}

const char *method_signature(Arena *arena, const Class *owner, const char *name, const char *descriptor) {
    const char *parameters = "";
    for (const char *type = descriptor + 1; *type != ')'; type = descriptor_skip(type))
        parameters = arena_format(arena, "%s%s%s", parameters, *parameters ? ", " : "", type_name(arena, type));
    return arena_format(arena, "%s %s%s%s(%s)", type_name(arena, descriptor_result(descriptor)),
                        owner ? class_name(arena, owner) : "", owner ? "." : "", name, parameters);
}

const char *method_name(Arena *arena, const Method *method) {
    return method_signature(arena, method->owner, method->info->name, method->info->descriptor);
}

const char *loader_name(Arena *arena, const Loader *loader) {
    if (!loader->object) return "'bootstrap'";
    char *text = string_text(get_ref(loader->object, vm.known.ClassLoader_nameAndId));
    const char *name = text ? arena_string(arena, text, strlen(text)) : class_name(arena, loader->object->klass);
    free(text);
    return name;
}

static const char *location(Arena *arena, const Class *klass) {
    const Module *module = class_module(klass);
    const char *loader = loader_name(arena, klass->loader);
    if (!module) return arena_format(arena, "unnamed module of loader %s", loader);
    bool from_jdk = module->location && starts_with(module->location, "jrt:/");
    bool versioned = module->version && !from_jdk;
    return arena_format(arena, "module %s%s%s of loader %s", module->name, versioned ? "@" : "",
                        versioned ? module->version : "", loader);
}

const char *class_locations(Arena *arena, const Class *a, const Class *b) {
    const char *first = class_name(arena, a), *second = class_name(arena, b);
    if (a == b) return arena_format(arena, "%s is in %s", first, location(arena, a));
    if (a->loader == b->loader && class_module(a) == class_module(b))
        return arena_format(arena, "%s and %s are in %s", first, second, location(arena, a));
    return arena_format(arena, "%s is in %s; %s is in %s", first, location(arena, a), second, location(arena, b));
}
