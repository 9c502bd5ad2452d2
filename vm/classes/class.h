/* Loaded classes and their members. A class lives as long as its mirror, the java.lang.Class that holds its statics. */
#pragma once

#include "vm/classfile/classfile.h"
#include "vm/classfile/descriptor.h"
#include "vm/heap/object.h"

typedef struct Loader Loader;
typedef struct Module Module;
typedef struct Package Package;
typedef struct Routine Routine;
typedef struct NativeBinding NativeBinding;
typedef struct Selector Selector;
typedef struct StandIn StandIn;

typedef struct {
    Class *owner;
    const FieldInfo *info;
    uint32_t offset; /* in an instance, or for a static field in the owner's mirror */
} Field;

typedef struct {
    Class *owner;
    const MethodInfo *info;
    Routine *routine;         /* NULL until the first call */
    NativeBinding *native;    /* kept by vm/jni */
    const Selector *selector; /* through its own class, once a method handle has called it */
    int32_t vtable_index;     /* NO_VTABLE_INDEX unless a class's method can be overridden */
    uint8_t traits;           /* cached by method_traits */
} Method;

enum { NO_VTABLE_INDEX = -1 };

/* An interface method as seen through one interface, which the receiver has to implement. */
struct Selector {
    Class *interface;
    Method *method;
    uint32_t hash;
    Selector *next;
};

typedef struct {
    const Selector *selector;
    Routine *routine;
} InterfaceEntry;

typedef enum {
    CLASS_LOADED,
    CLASS_LINKED,
    CLASS_INITIALIZING,
    CLASS_INITIALIZED,
    CLASS_ERRONEOUS, /* its initialisation failed */
} ClassState;

/* What the collector has to know about instances beyond their reference fields. */
typedef enum {
    SHAPE_PLAIN,
    SHAPE_PRIMITIVE_ARRAY,
    SHAPE_REFERENCE_ARRAY,
    SHAPE_BACKTRACE,
    SHAPE_MIRROR,
    SHAPE_LOADER,
    SHAPE_SOFT_REFERENCE,
    SHAPE_WEAK_REFERENCE,
    SHAPE_FINAL_REFERENCE,
    SHAPE_PHANTOM_REFERENCE,
} Shape;

/* `count` references side by side. */
typedef struct {
    uint32_t offset, count;
} ReferenceRun;

/* An object that lives as long as a class does. */
typedef struct KeptObject {
    Object *object;
    struct KeptObject *next;
} KeptObject;

enum { DISPLAY_DEPTH = 8 };

struct Class {
    /* display[depth] is the class itself and the entries before it are its superclasses. The last entry caches another
     * supertype, and is where `depth` points for an interface, an array or a class too deep for the display. */
    const Class *display[DISPLAY_DEPTH + 1];
    uint8_t depth;
    uint8_t element_shift; /* of an array: log2 of an element's size */
    uint8_t shape;         /* Shape */
    uint8_t state;         /* ClassState */
    uint8_t byte_mask;     /* of an array: the bits that bastore keeps */
    uint32_t instance_size;
    Object *mirror;
    Class *component; /* of an array, else NULL */
    InterfaceEntry *itable;
    uint32_t itable_mask, itable_count;
    const ReferenceRun *reference_runs;
    uint32_t reference_run_count;

    const char *name; /* in internal form: java/lang/String, [I, int. A hidden class's ends in +0x and a number. */
    char letter;      /* the first letter of its descriptor */
    bool hidden;
    bool has_finalizer;
    bool constructs_finalizable; /* it or a subclass has a finalizer */
    bool trusted;                /* from the class library, and so not verified */
    uint16_t access;
    const ClassFile *file; /* NULL for an array or a primitive type */
    Loader *loader;
    Package *package;        /* NULL in the unnamed module */
    uint16_t package_length; /* of the name's part before the last slash */
    Class *super;
    Class **interfaces; /* the direct ones */
    Class **all_interfaces;
    uint32_t interface_count, all_interface_count;
    uint16_t height; /* the longest chain of supertypes above it */
    bool listed;     /* only while a subtype's all_interfaces is being made */
    Field *fields;   /* in the class file's order, as are the methods */
    Method *methods;
    uint32_t field_count, method_count;
    uint16_t *field_index, *method_index; /* hash tables, made on demand for a class with many members */
    uint32_t fields_end, mirror_size;
    ReferenceRun static_references;
    Class *array_class; /* or NULL until needed */
    Class *nest_host;   /* or NULL until needed */
    Selector *selectors;
    StandIn *stand_ins; /* see defaults.h */

    void **resolved;             /* by pool index; see pool.h */
    Object ***failures;          /* likewise, the slots of remembered LinkageErrors; NULL until there is one */
    uint32_t running_bootstraps; /* of its dynamic constants */
    KeptObject *kept;
    Object *protection_domain, *signers; /* set with store_metadata_ref */
    Object *initialization_error;        /* of an erroneous class, or NULL */
    Thread *initializer;
    const char *source; /* where it came from, or NULL */
    Arena arena;        /* owns everything above */

    uint32_t vtable_length;
    Routine *vtable[]; /* each entry is NULL until a call has selected it */
};

/* Makes a blank class and moves `arena` into it. It needs class_register (mirror.h), or class_free. */
Class *class_create(Arena *arena, Class *super, uint32_t vtable_length);
void class_free(Class *klass);

/* Turns a blank class into one that is never a superclass: an interface or an array class. */
void class_leave_display(Class *klass);

static inline Class *class_of_mirror(const Object *mirror) { return mirror ? PEER(Class, mirror) : NULL; }
static inline Class *class_of_handle(Handle mirror) { return class_of_mirror(deref(mirror)); }
static inline bool class_is_interface(const Class *klass) { return klass->access & ACC_INTERFACE; }
/* Reflection gives an interface no superclass. */
static inline Class *named_superclass(const Class *klass) { return class_is_interface(klass) ? NULL : klass->super; }
static inline bool class_is_primitive(const Class *klass) { return !type_is_reference(klass->letter); }
static inline bool method_is(const Method *method, uint16_t any_of) { return method->info->access & any_of; }
static inline bool field_is(const Field *field, uint16_t any_of) { return field->info->access & any_of; }
static inline bool method_is_constructor(const Method *method) { return strcmp(method->info->name, "<init>") == 0; }

/* The innermost component of an array, or else the class itself. */
static inline Class *class_element(const Class *klass) {
    while (klass->component) klass = klass->component;
    return (Class *)klass;
}

/* Where a field's value lies. `object` is ignored for a static field. Good until the next collection. */
static inline void *field_address(const Field *field, Object *object) {
    return (char *)(field_is(field, ACC_STATIC) ? field->owner->mirror : object) + field->offset;
}

bool is_subtype_slowly(const Class *klass, const Class *target);

/* Whether a value of `klass` can be assigned to `target` (JVMS 6.5.checkcast). */
static inline bool is_subtype(const Class *klass, const Class *target) {
    return klass->display[target->depth] == target ||
           (target->depth == DISPLAY_DEPTH && is_subtype_slowly(klass, target));
}

/* Members that the class itself declares, or NULL. */
Field *declared_field(const Class *klass, const char *name, const char *descriptor);
Method *declared_method(const Class *klass, const char *name, const char *descriptor);

/* Describes a method without code that the VM adds to a class. */
MethodInfo synthetic_method_info(const char *name, const char *descriptor, uint16_t access);

/* The offset of a field that a class of the JDK is known to declare. */
uint32_t field_offset(const Class *klass, const char *name);

/* Keeps an object alive with the class, and returns the slot that follows it. Never collects. */
Object **class_keep(Class *klass, Object *object);
Object **keep_object(Arena *arena, KeptObject **list, Object *object);

enum { TRAIT_HIDDEN = 1, TRAIT_CALLER_SENSITIVE = 2, TRAIT_LAMBDA_FORM = 4, TRAIT_STAND_IN = 8, TRAITS_KNOWN = 0x80 };

/* What the JDK's internal annotations say of a method. Every method of a hidden class is hidden. */
unsigned method_traits(Method *method);

bool class_is_record(const Class *klass);

/* Whether this is the bootstrap loader's class of that name. */
bool is_boot_class(const Class *klass, const char *name);

/* Whether reflection and method handles must refuse to write this final field. */
bool field_is_trusted_final(const Field *field);
