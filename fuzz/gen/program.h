/* A case while it is being generated: its features, its types, and the members made so far. Members are made when code
 * first wants one, so none is unused. */
#pragma once

#include "fuzz/gen/features.h"
#include "fuzz/model/builder.h"
#include "fuzz/random.h"
#include "vm/classfile/descriptor.h"

/* These draw from anything that has a `random`. */
#define CHANCE(source, percent) random_percent((source)->random, (percent))
#define BETWEEN(source, low, high) random_between((source)->random, (low), (high))
#define PICK(source, array) RANDOM_PICK((source)->random, array)
#define PICK_ITEM(source, list) RANDOM_ITEM((source)->random, list)

#define NEEDS(feature) FEATURE_BIT(FEATURE_##feature)

#define OBJECT "Ljava/lang/Object;"
#define STRING "Ljava/lang/String;"
#define MISSING_CLASS "TMissing"

/* Each type exists once in a program, so that pointers compare. */
typedef struct Type Type;
struct Type {
    char letter; /* the first of its descriptor */
    const char *descriptor;
    const char *name;      /* of a reference type, as a Class entry spells it */
    const Type *element;   /* of an array */
    ClassModel *klass;     /* of one of the case's classes, as are the rest */
    const Type *parent;    /* NULL for Object */
    const Type *interface; /* the one that it declares, or NULL */
    const struct Routine *constructor;
};

extern const Type void_type, boolean_type, byte_type, char_type, short_type, int_type, long_type, float_type,
    double_type, object_type, string_type;

typedef struct {
    const Type *owner, *type;
    const char *name;
    bool is_static;
} Field;

enum { MOST_PARAMETERS = 12 };

/* A method that code may call, with all that override it. */
typedef struct Routine {
    const Type *owner, *result;
    const Type *parameters[MOST_PARAMETERS];
    int parameter_count;
    uint16_t access;
    const char *name, *descriptor;
    int cost; /* about how many constructs one call runs */
} Routine;

typedef struct {
    Arena *arena;
    Random *random;
    CaseModel model;
    uint16_t version;
    bool mixes_versions; /* a class may be older than that */
    FeatureSet allowed;  /* by the options and the class version */
    FeatureSet features;
    const struct Menus *menus;

    Type *host;         /* T0 */
    VEC(Type *) family; /* the host and its subclasses, each after its parent; empty without objects */
    Type *interface;    /* or NULL */
    VEC(const Type *) arrays;
    VEC(const Field *) fields;
    VEC(const Routine *) routines; /* only finished ones, so that calls form no cycle */
    const Field *digest;           /* takes the digests that methods cannot return; NULL until one does */
    const Field *log;              /* or NULL */

    int array_length; /* a power of two; see push_value */
    int most_repeats; /* of any one instruction, in one call from the driver */
    int spare_routines;
    int name_count;
} Program;

static inline bool uses(const Program *program, Feature feature) { return program->features & FEATURE_BIT(feature); }
static inline bool allows(const Program *program, Feature feature) { return program->allowed & FEATURE_BIT(feature); }
static inline bool allows_all(const Program *program, FeatureSet set) { return !(set & ~program->allowed); }
static inline bool is_reference(const Type *type) { return type_is_reference(type->letter); }
static inline bool is_narrow(const Type *type) { return strchr("ZBCS", type->letter) != NULL; }
static inline const Type *stack_type(const Type *type) { return is_narrow(type) ? &int_type : type; }
static inline bool is_interface(const Type *type) { return type->klass && type->klass->access & ACC_INTERFACE; }

/* The type of a descriptor's letter, or NULL if it is a reference or the program goes without it. */
const Type *primitive_type(const Program *program, char letter);
const Type *array_of(Program *program, const Type *element);
bool is_assignable(const Type *from, const Type *to);

/* int, long, float or double. */
const Type *pick_number_type(Program *program);
const Type *pick_primitive_type(Program *program);
const Type *pick_array_type(Program *program);
const Type *pick_reference_type(Program *program);
/* A number or a reference, as a local holds. */
const Type *pick_local_type(Program *program);
/* Those, and the narrow types too. */
const Type *pick_type(Program *program);

/* A name that no other member of the case has, for the first 702 calls. */
const char *fresh_name(Program *program, char prefix);
/* Adds the class T<n>, after `package`, which is "" or "p/". */
Type *add_class(Program *program, const char *package, uint16_t access, const Type *parent);
/* Adds a field that all classes of the family may use. */
const Field *add_field(Program *program, const Type *owner, const Type *type, bool is_static);
/* Adds a static field to the host that the driver does not read, and returns its name. */
const char *add_hidden_static(Program *program, const char *descriptor);
/* The routine then has to be described again. */
void add_parameter(Routine *routine, const Type *type);
/* Fills in the descriptor from the parameters and the result. */
void describe_routine(Program *program, Routine *routine);
/* A Methodref or an InterfaceMethodref, as suits `named`. */
const Symbol *method_symbol(Program *program, const Type *named, const char *name, const char *descriptor);
/* Adds a method whose code the caller writes itself. */
Builder add_plain_method(Program *program, ClassModel *klass, uint16_t access, const char *name,
                         const char *descriptor);
/* Likewise, a public static one with a fresh name. The driver calls it once, or a few times if it has parameters. */
Builder add_driven_method(Program *program, ClassModel *klass, const char *descriptor);
/* Appends the int on the stack, as a digit, to a static field of the host that shows the order of events. */
void emit_log(Program *program, Builder *code);
/* Pushes that field. */
void emit_load_log(Program *program, Builder *code);
/* Adds a constructor without parameters, which calls the like one of the superclass and has yet to return. */
Builder start_plain_constructor(Program *program, ClassModel *klass, uint16_t access);
/* Adds a public one that does no more. */
void add_plain_constructor(Program *program, ClassModel *klass);
