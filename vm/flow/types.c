#include "vm/flow/types.h"

#include "vm/base/map.h"
#include "vm/classfile/descriptor.h"

struct ClassName {
    const char *text; /* may point into a descriptor, and so end in a semicolon */
    uint32_t length, hash;
    const void *klass; /* once loaded */
    bool is_unasked;   /* `klass` was met as a superclass, and the loader is yet to be asked for this name */
};

enum { SMALLEST_SIZE = 16, MOST_WORK = 1 << 27, MAX_NAMES = UINT32_MAX / VTYPE_PAYLOAD - FIRST_CLASS_NUMBER };

/* The bucket that holds the name, or the free one where it belongs. */
static uint32_t *find_bucket(const TypeTable *types, const ClassName *name) {
    for (uint32_t index = name->hash;; index++) {
        uint32_t *bucket = &types->buckets[index & (2 * types->capacity - 1)];
        if (!*bucket) return bucket;
        const ClassName *known = &types->names[*bucket - 1];
        if (known->hash == name->hash && known->length == name->length &&
            memcmp(known->text, name->text, name->length) == 0)
            return bucket;
    }
}

static void make_room(TypeTable *types, uint32_t capacity) {
    const ClassName *old = types->names;
    types->capacity = capacity;
    types->names = ARENA_NEW(types->arena, ClassName, types->capacity);
    types->buckets = ARENA_NEW(types->arena, uint32_t, 2 * types->capacity);
    for (uint32_t i = 0; i < types->count; i++) {
        types->names[i] = old[i];
        *find_bucket(types, &old[i]) = i + 1;
    }
}

static ClassName *element_of(const TypeTable *types, VType type) {
    return &types->names[vtype_payload(type) - FIRST_CLASS_NUMBER];
}

static VType intern(TypeTable *types, const char *text, size_t length) {
    if (UNLIKELY(types->count == MAX_NAMES)) {
        types->exhausted = true;
        return VTYPE_OBJECT;
    }
    if (types->count == types->capacity) make_room(types, 4 * types->capacity);
    ClassName name = {text, (uint32_t)length, hash_bytes(text, length), NULL, false};
    uint32_t *bucket = find_bucket(types, &name);
    if (!*bucket) {
        types->names[types->count] = name;
        *bucket = ++types->count;
    }
    return vtype_make(ITEM_Object, FIRST_CLASS_NUMBER + *bucket - 1);
}

static VType intern_mention(TypeTable *types, const char *text, size_t length) {
    VType type = intern(types, text, length);
    ClassName *name = element_of(types, type);
    if (UNLIKELY(name->is_unasked)) {
        name->is_unasked = false;
        name->klass = NULL;
        vtype_load(types, type);
    }
    return type;
}

void vtypes_init(TypeTable *types, Arena *arena, Hierarchy *hierarchy, size_t constants) {
    uint32_t size = SMALLEST_SIZE;
    while (size < constants / 2) size *= 2;
    *types = (TypeTable){.arena = arena,
                         .hierarchy = hierarchy,
                         .current = ITEM_Null,
                         .uses = ARENA_NEW(arena, ConstantUse *, size),
                         .classes = ARENA_NEW(arena, struct KnownClass, size),
                         .index_mask = size - 1,
                         .work_allowed = MOST_WORK};
    if (!hierarchy) return;
    make_room(types, size > 4 * SMALLEST_SIZE ? size / 4 : SMALLEST_SIZE);
    vtype_of_class(types, "java/lang/Object"); /* the first name, as VTYPE_OBJECT has it */
    types->current = vtype_of_class(types, hierarchy->file_of(hierarchy, hierarchy->current)->name);
    element_of(types, types->current)->klass = hierarchy->current;
}

VType vtype_parse(TypeTable *types, const char **cursor) {
    const char *start = *cursor;
    const char *end = descriptor_skip(start);
    *cursor = end;
    if (!type_is_reference(*start)) return vtype_of_letter(*start);
    if (!types->hierarchy) return ITEM_Null;
    const char *element = start;
    while (*element == '[') element++;
    VType type = *element == 'L' ? intern_mention(types, element + 1, (size_t)(end - element - 2))
                                 : vtype_make(ITEM_Object, (uint32_t)*element);
    return type + (uint8_t)(element - start) * VTYPE_DIMENSION;
}

VType vtype_of_class(TypeTable *types, const char *name) {
    if (!types->hierarchy) return ITEM_Null;
    return *name == '[' ? vtype_of_descriptor(types, name) : intern_mention(types, name, strlen(name));
}

VType vtype_of_superclass(TypeTable *types, const void *klass) {
    const char *text = types->hierarchy->file_of(types->hierarchy, klass)->name;
    uint32_t known_names = types->count;
    VType type = intern(types, text, strlen(text));
    ClassName *name = element_of(types, type);
    if (types->count == known_names) {
        if (types->confirms_superclasses) vtype_load(types, type);
    } else {
        name->klass = klass;
        name->is_unasked = types->confirms_superclasses;
    }
    return type;
}

void vtypes_confirm_superclasses(TypeTable *types) {
    Hierarchy *hierarchy = types->hierarchy;
    types->confirms_superclasses = true;
    vtype_throwable(types);
    for (const void *klass = hierarchy->current; (klass = hierarchy->super_of(hierarchy, klass));)
        vtype_of_superclass(types, klass);
}

static const char *array_name(TypeTable *types, VType type) {
    uint32_t dimensions = vtype_dimensions(type);
    const ClassName *element = vtype_payload(type) >= FIRST_CLASS_NUMBER ? element_of(types, type) : NULL;
    char *name = arena_alloc(types->arena, dimensions + (element ? element->length : 0) + sizeof "L;");
    memset(name, '[', dimensions);
    name[dimensions] = (char)(element ? 'L' : vtype_payload(type));
    if (element) *(char *)mempcpy(name + dimensions + 1, element->text, element->length) = ';';
    return name;
}

const char *vtype_class_name(TypeTable *types, VType type) {
    if (vtype_is_array(type)) return array_name(types, type);
    ClassName *name = element_of(types, type);
    if (name->text[name->length]) name->text = arena_string(types->arena, name->text, name->length);
    return name->text;
}

const void *vtype_load(TypeTable *types, VType type) {
    ClassName *name = element_of(types, type);
    if (name->klass || types->load_failed) return name->klass;
    name->klass = types->hierarchy->load(types->hierarchy, vtype_class_name(types, type));
    types->load_failed = !name->klass;
    return name->klass;
}

const char *vtype_describe(TypeTable *types, VType type) {
    static const char *const words[] = {
        [ITEM_Top] = "top",
        [ITEM_Integer] = "int",
        [ITEM_Float] = "float",
        [ITEM_Double] = "double",
        [ITEM_Long] = "long",
        [ITEM_Null] = "null",
        [ITEM_UninitializedThis] = "uninitializedThis",
    };
    switch (vtype_tag(type)) {
    case ITEM_Object: return vtype_class_name(types, type);
    case ITEM_Uninitialized: return arena_format(types->arena, "uninitialized(%u)", vtype_payload(type));
    case ITEM_ReturnAddress: return arena_format(types->arena, "returnAddress(%u)", vtype_payload(type));
    default: return type == ITEM_Null && !types->hierarchy ? "reference" : words[vtype_tag(type)];
    }
}
