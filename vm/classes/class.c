#include "vm/classes/class.h"

#include "vm/heap/allocate.h"

/* Up to this many members, looking at each is quicker than hashing. */
enum { FEW_MEMBERS = 24, MANY_MEMBERS = 512 };

Class *class_create(Arena *arena, Class *super, uint32_t vtable_length) {
    Class *klass = arena_alloc(arena, sizeof *klass + vtable_length * sizeof(Routine *));
    klass->arena = *arena;
    *arena = (Arena){0};
    klass->super = super;
    klass->vtable_length = vtable_length;
    klass->letter = 'L';
    if (super) {
        memcpy((void *)klass->display, (void *)super->display, sizeof klass->display);
        klass->depth = super->depth < DISPLAY_DEPTH ? super->depth + 1 : DISPLAY_DEPTH;
    }
    klass->display[klass->depth] = klass;
    static InterfaceEntry no_entries[1];
    klass->itable = no_entries;
    return klass;
}

void class_leave_display(Class *klass) {
    klass->display[klass->depth] = NULL;
    klass->depth = DISPLAY_DEPTH;
    klass->display[DISPLAY_DEPTH] = klass;
}

void class_free(Class *klass) {
    Arena arena = klass->arena;
    arena_free(&arena);
}

static bool has_supertype(const Class *klass, const Class *target) {
    if (target->component) return klass->component && is_subtype(klass->component, target->component);
    if (klass == target) return true;
    if (class_is_interface(target)) {
        for (uint32_t i = 0; i < klass->all_interface_count; i++)
            if (klass->all_interfaces[i] == target) return true;
        return false;
    }
    while (klass && klass != target) klass = klass->super;
    return klass;
}

bool is_subtype_slowly(const Class *klass, const Class *target) {
    if (!has_supertype(klass, target)) return false;
    ((Class *)klass)->display[DISPLAY_DEPTH] = target;
    return true;
}

/* FieldInfo and MethodInfo both start so. */
typedef struct {
    const char *name, *descriptor;
} Signature;

typedef struct {
    const char *infos;
    size_t stride;
    uint32_t count;
} Members;

static const Signature *member_at(Members members, uint32_t index) {
    return (const Signature *)(members.infos + index * members.stride);
}

static bool member_is(const Signature *member, const char *name, const char *descriptor) {
    return member->name[0] == name[0] && strcmp(member->name, name) == 0 && strcmp(member->descriptor, descriptor) == 0;
}

/* A descriptor is long and seldom needed to tell members apart, so it counts only where a class may have very many
 * members of one name. */
static uint32_t signature_hash(Members members, const char *name, const char *descriptor) {
    uint32_t hash = hash_bytes(name, strlen(name));
    return members.count < MANY_MEMBERS ? hash : hash ^ hash_bytes(descriptor, strlen(descriptor));
}

static uint32_t index_mask(Members members) { return UINT32_MAX >> (__builtin_clz(members.count) - 1); }

/* An entry is a member's number plus one. */
static uint16_t *make_index(Arena *arena, Members members) {
    uint32_t mask = index_mask(members);
    uint16_t *index = ARENA_NEW(arena, uint16_t, mask + 1);
    for (uint32_t i = 0; i < members.count; i++) {
        uint32_t at = signature_hash(members, member_at(members, i)->name, member_at(members, i)->descriptor);
        while (index[at & mask]) at++;
        index[at & mask] = (uint16_t)(i + 1);
    }
    return index;
}

static int32_t find_member(Class *klass, Members members, uint16_t **index, const char *name, const char *descriptor) {
    if (members.count <= FEW_MEMBERS) {
        for (uint32_t i = 0; i < members.count; i++)
            if (member_is(member_at(members, i), name, descriptor)) return (int32_t)i;
        return -1;
    }
    if (!*index) *index = make_index(&klass->arena, members);
    uint32_t mask = index_mask(members);
    for (uint32_t at = signature_hash(members, name, descriptor);; at++) {
        uint16_t entry = (*index)[at & mask];
        if (!entry || member_is(member_at(members, entry - 1), name, descriptor)) return entry - 1;
    }
}

Field *declared_field(const Class *klass, const char *name, const char *descriptor) {
    if (!klass->field_count) return NULL;
    Class *indexed = (Class *)klass;
    Members members = {(const char *)klass->file->fields, sizeof(FieldInfo), klass->field_count};
    int32_t found = find_member(indexed, members, &indexed->field_index, name, descriptor);
    return found < 0 ? NULL : &klass->fields[found];
}

Method *declared_method(const Class *klass, const char *name, const char *descriptor) {
    if (!klass->method_count) return NULL;
    Class *indexed = (Class *)klass;
    Members members = {(const char *)klass->file->methods, sizeof(MethodInfo), klass->method_count};
    int32_t found = find_member(indexed, members, &indexed->method_index, name, descriptor);
    return found < 0 ? NULL : &klass->methods[found];
}

MethodInfo synthetic_method_info(const char *name, const char *descriptor, uint16_t access) {
    static const Metadata no_metadata;
    return (MethodInfo){.name = name,
                        .descriptor = descriptor,
                        .access = access | ACC_SYNTHETIC,
                        .argument_slots = (uint16_t)(descriptor_argument_slots(descriptor) + !(access & ACC_STATIC)),
                        .metadata = &no_metadata};
}

uint32_t field_offset(const Class *klass, const char *name) {
    for (uint32_t i = 0; i < klass->field_count; i++)
        if (strcmp(klass->fields[i].info->name, name) == 0) return klass->fields[i].offset;
    fatal("the class library's %s has no field %s", klass->name, name);
}

Object **keep_object(Arena *arena, KeptObject **list, Object *object) {
    KeptObject *kept = ARENA_NEW(arena, KeptObject, 1);
    kept->next = *list;
    *list = kept;
    store_metadata_ref(&kept->object, object);
    return &kept->object;
}

Object **class_keep(Class *klass, Object *object) { return keep_object(&klass->arena, &klass->kept, object); }

static unsigned annotated_traits(const Method *method) {
    static const struct {
        const char *annotation;
        unsigned trait;
    } annotations[] = {
        {"Ljdk/internal/vm/annotation/Hidden;", TRAIT_HIDDEN},
        {"Ljdk/internal/reflect/CallerSensitive;", TRAIT_CALLER_SENSITIVE},
        {"Ljava/lang/invoke/LambdaForm$Compiled;", TRAIT_LAMBDA_FORM},
    };
    Bytes present = method->info->metadata->annotations;
    unsigned traits = 0;
    for (size_t i = 0; present.data && method->owner->loader->privileged && i < COUNT_OF(annotations); i++)
        if (has_annotation(method->owner->file, present, annotations[i].annotation)) traits |= annotations[i].trait;
    return traits;
}

unsigned method_traits(Method *method) {
    if (!method->traits)
        method->traits =
            (uint8_t)(TRAITS_KNOWN | annotated_traits(method) | (method->owner->hidden ? TRAIT_HIDDEN : 0));
    return method->traits;
}

bool is_boot_class(const Class *klass, const char *name) {
    return !klass->loader->object && strcmp(klass->name, name) == 0;
}

bool class_is_record(const Class *klass) {
    return klass->file && klass->file->record_components && (klass->access & ACC_FINAL) && klass->super &&
           is_boot_class(klass->super, "java/lang/Record");
}

bool field_is_trusted_final(const Field *field) {
    return field_is(field, ACC_FINAL) &&
           (field_is(field, ACC_STATIC) || field->owner->hidden || class_is_record(field->owner));
}
