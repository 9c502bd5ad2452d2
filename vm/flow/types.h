/* Verification types (JVMS 4.10.1.2), each in one word, so that equal types are equal numbers. */
#pragma once

#include "vm/flow/frames.h"

/* From the low bits up: an ItemTag, an array's dimensions, and a payload. The payload is an offset in the code, or for
 * ITEM_Object the element: a descriptor letter, or the number of a class name. A type that has neither is its tag.
 * The second slot of a long or double is ITEM_Top. */
typedef uint32_t VType;

enum {
    VTYPE_DIMENSION = 1 << 4,
    VTYPE_PAYLOAD = 1 << 12,
    FIRST_CLASS_NUMBER = 128,
    VTYPE_OBJECT = ITEM_Object + FIRST_CLASS_NUMBER * VTYPE_PAYLOAD, /* java/lang/Object */
};

typedef struct ClassName ClassName;
typedef struct ConstantUse ConstantUse;

/* Numbers the class names that turn up, and remembers the classes that they load. */
typedef struct {
    Arena *arena;
    Hierarchy *hierarchy; /* NULL where classes do not matter: every reference is ITEM_Null then */
    VType current;        /* the class in hand */
    ClassName *names;
    uint32_t *buckets; /* twice `capacity` of them, each 0 or 1 more than an index of `names` */
    uint32_t count, capacity;
    ConstantUse **uses; /* buckets by pool index: see constants.h */
    struct KnownClass {
        uint32_t index;
        VType type;
    } *classes;            /* a cache by pool index */
    uint32_t index_mask;   /* for both */
    VType throwable;       /* once it is named */
    uint64_t work_allowed; /* the steps that the rule too_complex leaves to the methods that are yet to come */
    struct {
        VType from, to;
    } subclasses[16]; /* a cache of what walking up the hierarchy has shown */
    bool confirms_superclasses;
    bool load_failed;
    bool exhausted; /* there were more names than numbers, so types cannot be trusted */
} TypeTable;

/* `constants` is about how many the table's users will name. */
void vtypes_init(TypeTable *types, Arena *arena, Hierarchy *hierarchy, size_t constants);

static inline VType vtype_make(ItemTag tag, uint32_t payload) { return tag + payload * VTYPE_PAYLOAD; }
static inline ItemTag vtype_tag(VType type) { return (ItemTag)(type % VTYPE_DIMENSION); }
static inline uint32_t vtype_payload(VType type) { return type / VTYPE_PAYLOAD; }
static inline uint32_t vtype_dimensions(VType type) { return type % VTYPE_PAYLOAD / VTYPE_DIMENSION; }
static inline bool vtype_is_wide(VType type) { return type == ITEM_Long || type == ITEM_Double; }
static inline bool vtype_is_array(VType type) { return vtype_dimensions(type) > 0; }

/* Null, or an initialised object or array. */
static inline bool vtype_is_object(VType type) { return type == ITEM_Null || vtype_tag(type) == ITEM_Object; }

static inline bool vtype_is_uninitialized(VType type) {
    return type == ITEM_UninitializedThis || vtype_tag(type) == ITEM_Uninitialized;
}

static inline bool vtype_is_reference(VType type) { return vtype_is_object(type) || vtype_is_uninitialized(type); }

/* The descriptor letter of an array's components, with L for arrays too, or 0 if `type` is no array. */
static inline char vtype_component_letter(VType type) {
    if (!vtype_is_array(type)) return 0;
    return (char)(vtype_dimensions(type) == 1 && vtype_payload(type) < FIRST_CLASS_NUMBER ? vtype_payload(type) : 'L');
}

/* The type of a primitive value with this descriptor letter. */
static inline VType vtype_of_letter(char letter) {
    return letter == 'J' ? ITEM_Long : letter == 'D' ? ITEM_Double : letter == 'F' ? ITEM_Float : ITEM_Integer;
}

/* The type of the valid field descriptor at `*cursor`, which moves past it. */
VType vtype_parse(TypeTable *types, const char **cursor);
static inline VType vtype_of_descriptor(TypeTable *types, const char *text) { return vtype_parse(types, &text); }

/* The type of a class or array, named as a Class constant names it. The text must outlive the table. */
VType vtype_of_class(TypeTable *types, const char *name);

static inline VType vtype_throwable(TypeTable *types) {
    if (!types->throwable) types->throwable = vtype_of_class(types, "java/lang/Throwable");
    return types->throwable;
}

/* The type of a class that was reached by walking up from another. */
VType vtype_of_superclass(TypeTable *types, const void *klass);

/* For verification by type inference. On HotSpot, once a class is both met as a superclass and named, its name is
 * loaded, to see whether the two are the same. The superclasses of the class in hand are met here. */
void vtypes_confirm_superclasses(TypeTable *types);

/* The reverse of vtype_of_class, for an ITEM_Object. */
const char *vtype_class_name(TypeTable *types, VType type);

/* The class of an ITEM_Object that is no array. Returns NULL and sets `load_failed` if it does not load. */
const void *vtype_load(TypeTable *types, VType type);

/* The type in words, for a message. */
const char *vtype_describe(TypeTable *types, VType type);
