#include "vm/classes/polymorphic.h"

#include "vm/vm.h"

static const char *const names[] = {
    [POLYMORPHIC_INVOKE_BASIC] = "invokeBasic",          [POLYMORPHIC_LINK_TO_STATIC] = "linkToStatic",
    [POLYMORPHIC_LINK_TO_SPECIAL] = "linkToSpecial",     [POLYMORPHIC_LINK_TO_VIRTUAL] = "linkToVirtual",
    [POLYMORPHIC_LINK_TO_INTERFACE] = "linkToInterface",
};

static PolymorphicKind kind_named(const char *name) {
    for (PolymorphicKind kind = POLYMORPHIC_INVOKE_BASIC; kind < COUNT_OF(names); kind++)
        if (strcmp(name, names[kind]) == 0) return kind;
    return POLYMORPHIC_NONE;
}

PolymorphicKind polymorphic_kind(const Method *method) {
    bool candidate = method->owner == vm.known.MethodHandle && method_is(method, ACC_NATIVE);
    return candidate ? kind_named(method->info->name) : POLYMORPHIC_NONE;
}

Method *polymorphic_intrinsic(const char *name, const char *descriptor) {
    PolymorphicKind kind = kind_named(name);
    if (!kind) return NULL;
    SCRATCH_ARENA(scratch);
    const char *key = arena_format(&scratch, "%s%s", name, descriptor);
    Method *method = map_get(&vm.classes.synthetic_methods, key, strlen(key));
    if (method) return method;

    Arena *arena = &vm.known.MethodHandle->arena;
    key = arena_string(arena, key, strlen(key));
    bool has_receiver = kind == POLYMORPHIC_INVOKE_BASIC;
    MethodInfo *info = ARENA_NEW(arena, MethodInfo, 1);
    *info = synthetic_method_info(names[kind], key + strlen(name),
                                  ACC_NATIVE | ACC_FINAL | (has_receiver ? 0 : ACC_STATIC));
    method = ARENA_NEW(arena, Method, 1);
    *method = (Method){.owner = vm.known.MethodHandle,
                       .info = info,
                       .vtable_index = NO_VTABLE_INDEX,
                       .traits = TRAITS_KNOWN | TRAIT_HIDDEN};
    map_put(&vm.classes.synthetic_methods, key, strlen(key), method);
    return method;
}
