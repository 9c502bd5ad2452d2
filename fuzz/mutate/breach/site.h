/* What a breach builds on: a legal class with one method, and the means to make either a defect or its legal twin. */
#pragma once

#include "fuzz/model/builder.h"
#include "fuzz/model/outline.h"
#include "fuzz/model/output.h"
#include "fuzz/mutate/breach/breach.h"

#define PEER_CLASS BREACH_CLASS "Peer"
#define THIRD_CLASS BREACH_CLASS "Third"
#define FOREIGN_CLASS "p/" BREACH_CLASS "Foreign"
#define MISSING_CLASS BREACH_CLASS "Missing"
#define STRING_CLASS "java/lang/String"
#define THROWABLE_CLASS "java/lang/Throwable"
#define TYPE_OF(class_name) "L" class_name ";"

enum {
    PUBLIC_CLASS = ACC_PUBLIC | ACC_SUPER,
    PUBLIC_INTERFACE = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT,
    PUBLIC_STATIC = ACC_PUBLIC | ACC_STATIC,
    ROOMY_LIMIT = 300, /* the max_stack and max_locals of each method, until a breach sets them */
};

struct Site {
    Arena *arena;
    Random *random;
    bool broken, fixed_version;
    CaseModel model;
    ClassModel *klass;   /* BREACH_CLASS */
    MemberModel *method; /* the one that `code` appends to, at first the probe */
    Builder code;
    bool open_ended; /* no `return` is added to code that would fall off its end */
    Outline outline; /* after site_freeze */
};

typedef struct {
    const Breach *rows;
    size_t count;
} BreachTable;

extern const BreachTable file_breaches, pool_breaches, member_breaches, attribute_breaches, code_breaches,
    shape_breaches, type_breaches, object_breaches, frame_breaches, supertype_breaches, resolution_breaches,
    selection_breaches;

#define ALL_VERSIONS OLDEST_CLASS_VERSION, NEWEST_CLASS_VERSION
#define SINCE(version) (version), NEWEST_CLASS_VERSION
#define UNTIL(version) OLDEST_CLASS_VERSION, (version)

/* Adds BREACH_CLASS, with an empty probe. */
void site_open(Site *site, uint16_t version);
/* Appends all the classes to `out`. */
void site_write(Site *site, Case *out);

/* Choices. */
#define ANY_OF(site, Type, ...) RANDOM_PICK((site)->random, ((Type[]){__VA_ARGS__}))
#define ANY_INT(site, ...) ANY_OF(site, int, __VA_ARGS__)
#define ANY_TEXT(site, ...) ANY_OF(site, const char *, __VA_ARGS__)
static inline bool site_coin(Site *site) { return random_percent(site->random, 50); }
static inline char site_letter(Site *site, const char *letters) {
    return letters[random_below(site->random, strlen(letters))];
}

static inline uint16_t site_version(const Site *site) { return site->klass->major_version; }
/* Whether to do what the rule forbids. The twin does so too at times, after moving to a version that allows it. */
bool site_offends(Site *site, uint16_t allowing_version);

/* `count` copies of `unit`, between two texts. */
const char *site_repeat(Site *site, const char *before, const char *unit, int count, const char *after);

/* Declarations. A class gets a public constructor, and a method's code returns unless more is appended. */
ClassModel *site_add_class(Site *site, uint16_t access, const char *name, const char *super_name);
MemberModel *site_add_method(Site *site, ClassModel *klass, uint16_t access, const char *name, const char *descriptor);
/* Adds a method to BREACH_CLASS, and makes it the one in hand. */
void site_begin_method(Site *site, uint16_t access, const char *name, const char *descriptor);
void site_implement(Site *site, ClassModel *klass, const char *interface);
/* Gives BREACH_CLASS this superclass, and a constructor. */
void site_extend(Site *site, const char *super_name);
/* BREACH_CLASS loses its methods. */
void site_make_interface(Site *site);

/* Constants. */
void site_add_constant(Site *site, const Symbol *constant);
const Symbol *site_utf8(Site *site, const char *text);
/* A constant that exists in every version, and has none of the tags in the mask. */
const Symbol *site_constant_but(Site *site, uint32_t tags);
/* A handle to a static method of BREACH_CLASS. */
const Symbol *site_handle(Site *site, const char *name, const char *descriptor);
/* A Dynamic or InvokeDynamic, whose bootstrap method need not exist. */
const Symbol *site_dynamic(Site *site, ConstantTag tag, const char *descriptor);
#define TAG_BIT(tag) (1U << (tag))

/* Code. */
#define EMIT(site, ...) site_emit(site, (const Opcode[]){__VA_ARGS__}, COUNT_OF(((const Opcode[]){__VA_ARGS__})))
void site_emit(Site *site, const Opcode *opcodes, size_t count);
/* Pushes 1, or for a class or array type a null that the verifier takes for that type. */
void site_push(Site *site, const char *descriptor);
/* Pushes 1 for a primitive's letter, and a plain null for A, L or [. site_push takes "A" for that too. */
void site_push_letter(Site *site, char letter);
/* Declares a frame, with the types of the locals and of the stack spelt as I, J, F, D, A (Object), N (null), U
 * (uninitialised this) and T (top). Returns it for further changes. */
MapFrame *site_frame(Site *site, Label at, const char *locals, const char *stack);

/* Writes BREACH_CLASS, and returns its bytes to be changed. After that, only its `verbatim` counts. */
uint8_t *site_freeze(Site *site);
/* After site_freeze: the last entry of the constant pool, and the probe's Code attribute. */
const Part *site_last_constant(const Site *site);
const Part *site_code_part(const Site *site);
/* A pool index that holds no constant at all. */
uint16_t site_bad_index(Site *site);
