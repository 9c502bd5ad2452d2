/* Turns bytes into a checked class file (JVMS 4.1 to 4.8). Every `const char *` here is modified UTF-8 and ends in a
 * NUL, which that encoding never holds otherwise. Pool indexes kept in these structures have been checked. */
#pragma once

#include "vm/base/arena.h"

#include <stdbool.h>

enum { OLDEST_CLASS_VERSION = 45, NEWEST_CLASS_VERSION = 61 };

enum {
    ACC_PUBLIC = 0x0001,
    ACC_PRIVATE = 0x0002,
    ACC_PROTECTED = 0x0004,
    ACC_STATIC = 0x0008,
    ACC_FINAL = 0x0010,
    ACC_SUPER = 0x0020,
    ACC_SYNCHRONIZED = 0x0020,
    ACC_VOLATILE = 0x0040,
    ACC_BRIDGE = 0x0040,
    ACC_TRANSIENT = 0x0080,
    ACC_VARARGS = 0x0080,
    ACC_NATIVE = 0x0100,
    ACC_INTERFACE = 0x0200,
    ACC_ABSTRACT = 0x0400,
    ACC_STRICT = 0x0800,
    ACC_SYNTHETIC = 0x1000,
    ACC_ANNOTATION = 0x2000,
    ACC_ENUM = 0x4000,
    ACC_MODULE = 0x8000,
};

typedef enum {
    CONSTANT_Unusable = 0, /* entry 0, the one after a long or double, and any index past the end */
    CONSTANT_Utf8 = 1,
    CONSTANT_Integer = 3,
    CONSTANT_Float = 4,
    CONSTANT_Long = 5,
    CONSTANT_Double = 6,
    CONSTANT_Class = 7,
    CONSTANT_String = 8,
    CONSTANT_Fieldref = 9,
    CONSTANT_Methodref = 10,
    CONSTANT_InterfaceMethodref = 11,
    CONSTANT_NameAndType = 12,
    CONSTANT_MethodHandle = 15,
    CONSTANT_MethodType = 16,
    CONSTANT_Dynamic = 17,
    CONSTANT_InvokeDynamic = 18,
    CONSTANT_Module = 19,
    CONSTANT_Package = 20,
} ConstantTag;

typedef enum {
    REF_getField = 1,
    REF_getStatic,
    REF_putField,
    REF_putStatic,
    REF_invokeVirtual,
    REF_invokeStatic,
    REF_invokeSpecial,
    REF_newInvokeSpecial,
    REF_invokeInterface,
} ReferenceKind;

typedef union {
    const char *text; /* Utf8 */
    uint64_t bits;    /* Integer, Float (both in the low half), Long, Double */
    struct {
        uint16_t first, second; /* the entry's operands in file order; a MethodHandle's first is its kind */
    };
} Constant;

/* The bodies of the attributes that describe a class, member or record component to reflection. */
typedef struct {
    const char *signature; /* or NULL */
    Bytes annotations, type_annotations;
    Bytes parameter_annotations, annotation_default, method_parameters; /* methods only */
} Metadata;

/* Checked constant pool indexes. `items` is NULL where the attribute is absent. */
typedef struct {
    const uint16_t *items;
    uint32_t count;
} IndexList;

typedef struct {
    uint16_t start, end, handler, catch_type;
} ExceptionHandler;

typedef struct {
    Bytes code;
    uint16_t max_stack, max_locals;
    uint16_t handler_count;
    bool has_variables; /* a LocalVariableTable or LocalVariableTypeTable */
    const ExceptionHandler *handlers;
    Bytes stack_map;  /* the StackMapTable's body, which only the verifier checks */
    Bytes attributes; /* the Code attribute's own attribute table, from its count on */
} Code;

typedef struct {
    const char *name, *descriptor;
    uint16_t access;
    uint16_t constant_value;  /* of a static field, or 0 */
    const Metadata *metadata; /* never NULL */
} FieldInfo;

typedef struct {
    const char *name, *descriptor;
    uint16_t access;          /* as the JVM takes it: an old <clinit> is static whatever its flags say */
    uint16_t argument_slots;  /* with `this` */
    const Code *code;         /* NULL if abstract or native */
    IndexList exceptions;     /* Class entries */
    const Metadata *metadata; /* never NULL */
} MethodInfo;

typedef struct {
    uint16_t inner_class, outer_class, inner_name, access;
} InnerClass;

typedef struct {
    uint16_t method_handle;
    IndexList arguments;
} BootstrapMethod;

typedef struct {
    const char *name, *descriptor;
    const Metadata *metadata; /* never NULL */
} RecordComponent;

typedef struct {
    Bytes bytes;
    uint16_t minor_version, major_version;
    uint16_t constant_count;
    const uint8_t *tags; /* ConstantTag */
    const Constant *constants;
    uint16_t access; /* as the JVM takes it: an old interface is abstract whatever its flags say */
    uint16_t this_class, super_class;
    const char *name, *super_name; /* super_name is NULL for java/lang/Object alone */
    IndexList interfaces;
    uint16_t field_count, method_count, inner_class_count, bootstrap_count, record_component_count;
    const FieldInfo *fields;
    const MethodInfo *methods;
    const InnerClass *inner_classes;
    const BootstrapMethod *bootstraps;
    const RecordComponent *record_components;              /* NULL without a Record attribute */
    uint16_t nest_host, enclosing_class, enclosing_method; /* 0 where absent */
    IndexList nest_members, permitted_subclasses;
    const char *source_file;  /* or NULL */
    const Metadata *metadata; /* never NULL */
} ClassFile;

/* Why a class was refused, by the parser or the verifier. */
typedef struct {
    const char *exception; /* such as "java/lang/ClassFormatError" */
    const char *rule;      /* the broken rule's name in its table */
    char message[1024];
    /* Set by the parser: NULL, or the file as far as its pool, names and good `interfaces`. HotSpot loads those before
     * it reads on, so a failure to load one is reported in place of this error. */
    const ClassFile *partial;
} ClassError;

enum {
    PARSE_TRUSTED = 1,       /* known to be well formed, as the JDK's own classes are; most checks are skipped */
    PARSE_PREVIEW = 2,       /* --enable-preview */
    PARSE_RELAXED_NAMES = 4, /* made by the class library itself, whose generated names need not be legal */
    PARSE_FOR_LIMITS = 8,    /* not to be run: max_locals may be too small, and the version any from 45 on */
    PARSE_IN_PLACE = 16,     /* the constant pool's bytes may be overwritten, which saves a copy of its texts */
};

/* Returns NULL and fills `error` if the class is malformed. The result lives in `arena` and points into `bytes`. */
const ClassFile *classfile_parse(Arena *arena, Bytes bytes, unsigned flags, ClassError *error);

/* The same, for a class that must be called `name` unless that is NULL. Messages give the name, as HotSpot's do. */
const ClassFile *classfile_parse_as(Arena *arena, Bytes bytes, const char *name, unsigned flags, ClassError *error);

/* Gives a hidden class a new name, which has to outlive the file. Only this_class changes with it: a descriptor, or
 * another Class entry, that spells the old name means some other class. */
void classfile_rename(const ClassFile *file, const char *name);

static inline ConstantTag pool_tag(const ClassFile *file, uint32_t index) {
    return index < file->constant_count ? (ConstantTag)file->tags[index] : CONSTANT_Unusable;
}

/* The accessors below need an entry of the right tag. */
static inline const char *pool_utf8(const ClassFile *file, uint16_t index) { return file->constants[index].text; }

/* The text behind a Class, String or MethodType entry. */
static inline const char *pool_text(const ClassFile *file, uint16_t index) {
    return pool_utf8(file, file->constants[index].first);
}

typedef struct {
    uint16_t owner; /* the Class entry, or for Dynamic and InvokeDynamic the index of the bootstrap method */
    const char *name, *descriptor;
} MemberRef;

/* Reads a Fieldref, Methodref, InterfaceMethodref, Dynamic or InvokeDynamic entry. */
static inline MemberRef pool_member(const ClassFile *file, uint16_t index) {
    Constant name_and_type = file->constants[file->constants[index].second];
    return (MemberRef){file->constants[index].first, pool_utf8(file, name_and_type.first),
                       pool_utf8(file, name_and_type.second)};
}

/* The source line of the instruction at `offset`, or -1 (JVMS 4.7.12). */
int code_line(const ClassFile *file, const Code *code, uint32_t offset);

/* An entry of a LocalVariableTable, or of a LocalVariableTypeTable if it is generic. `name` and `type` are Utf8
 * constants. */
typedef struct {
    uint16_t start, length, name, type, index;
    bool is_generic;
} LocalVariable;

static inline bool variable_covers(LocalVariable variable, uint32_t offset) {
    return offset >= variable.start && offset - variable.start < variable.length;
}

/* Finds the first entry of either kind that `matches`. */
typedef bool VariableTest(LocalVariable variable, const void *user);
bool code_find_variable(const ClassFile *file, const Code *code, VariableTest *matches, const void *user,
                        LocalVariable *found);

/* The name of a local at `offset`, or NULL (JVMS 4.7.13). */
const char *code_local_name(const ClassFile *file, const Code *code, uint32_t offset, uint16_t local);

/* Whether an annotation with this type descriptor is in the RuntimeVisibleAnnotations body, which may be malformed. */
bool has_annotation(const ClassFile *file, Bytes annotations, const char *descriptor);
