/* Class loaders of the case's own (JVMS 5.3.4). The case has a class Shared, and a class Holder whose members name it.
 * In a random order, loaders define their own copies of those two, and users that run one instruction against them. */
#include "fuzz/gen/library.h"
#include "fuzz/gen/scenes.h"
#include "fuzz/model/writer.h"

#define LOADER_CLASS "java/lang/ClassLoader"
#define LOADER "L" LOADER_CLASS ";"
#define CLASS "Ljava/lang/Class;"
#define DEFINE "(" STRING ")" CLASS

typedef struct {
    Program *program;
    Random *random;
    const Type *loader, *shared, *holder;
    const char *takes_shared; /* a method descriptor */
    const char *fields[2];    /* of the host, one for each loader */
} Realm;

static void add_constructor(Program *program, ClassModel *klass) {
    Builder code = start_plain_constructor(program, klass, ACC_PUBLIC);
    emit(&code, OP_return);
}

static void add_constant_method(Program *program, ClassModel *klass, uint16_t access, const char *name,
                                const char *descriptor) {
    Builder code = add_plain_method(program, klass, access, name, descriptor);
    emit_int(&code, BETWEEN(program, 1, 99));
    emit(&code, OP_ireturn);
}

static void write_holder(const Realm *realm, ClassModel *klass) {
    Program *program = realm->program;
    add_constructor(program, klass);
    model_add_field(program->arena, klass, ACC_PROTECTED | ACC_STATIC, "f", realm->shared->descriptor);
    add_constant_method(program, klass, ACC_PUBLIC, "open", realm->takes_shared);
    add_constant_method(program, klass, 0, "closed", "()I");
}

/* It has a method that defines a class from the characters of a string. */
static void write_loader(Program *program, ClassModel *klass) {
    klass->super_name = LOADER_CLASS;
    Builder code = add_plain_method(program, klass, 0, "<init>", "(" LOADER ")V");
    emit(&code, OP_aload_0);
    emit(&code, OP_aload_1);
    emit_member(&code, OP_invokespecial, LOADER_CLASS, "<init>", "(" LOADER ")V");
    emit(&code, OP_return);
    code = add_plain_method(program, klass, 0, "define", DEFINE);
    emit(&code, OP_aload_0);
    emit(&code, OP_aconst_null);
    emit(&code, OP_aload_1);
    emit_member(&code, OP_getstatic, "java/nio/charset/StandardCharsets", "ISO_8859_1", CHARSET);
    emit_member(&code, OP_invokevirtual, string_type.name, "getBytes", "(" CHARSET ")[B");
    emit_int(&code, 0);
    emit(&code, OP_aload_1);
    emit_member(&code, OP_invokevirtual, string_type.name, "length", "()I");
    emit_member(&code, OP_invokevirtual, LOADER_CLASS, "defineClass", "(" STRING "[BII)" CLASS);
    emit(&code, OP_areturn);
}

/* The first is a child of the case's loader, and the second of either. */
static void add_loader_makers(Realm *realm) {
    Program *program = realm->program;
    ClassModel *host = program->host->klass;
    Builder code = add_driven_method(program, host, "()V");
    /* Otherwise a constraint could forbid the case's loader to define its own class later. */
    emit_ldc(&code, symbol_class(program->arena, realm->shared->name));
    emit(&code, OP_pop);
    for (size_t i = 0; i < COUNT_OF(realm->fields); i++) {
        realm->fields[i] = fresh_name(program, 'f');
        model_add_field(program->arena, host, ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC, realm->fields[i],
                        realm->loader->descriptor);
        emit_class(&code, OP_new, realm->loader->name);
        emit(&code, OP_dup);
        if (i && CHANCE(program, 70)) {
            emit_member(&code, OP_getstatic, host->name, realm->fields[0], realm->loader->descriptor);
        } else {
            emit_ldc(&code, symbol_class(program->arena, host->name));
            emit_member(&code, OP_invokevirtual, "java/lang/Class", "getClassLoader", "()" LOADER);
        }
        emit_member(&code, OP_invokespecial, realm->loader->name, "<init>", "(" LOADER ")V");
        emit_member(&code, OP_putstatic, host->name, realm->fields[i], realm->loader->descriptor);
    }
    emit(&code, OP_return);
}

/* Its constructor logs what the instruction gives. */
static void write_user(const Realm *realm, ClassModel *klass) {
    enum { LOADS, CALLS, READS, CALLS_CLOSED, OVERRIDES, USE_COUNT } use = BETWEEN(realm, LOADS, USE_COUNT - 1);
    Program *program = realm->program;
    const char *holder = realm->holder->name;
    if (use == READS || use == OVERRIDES) klass->super_name = holder;
    if (use == OVERRIDES) add_constant_method(program, klass, ACC_PUBLIC, "open", realm->takes_shared);
    Builder code = start_plain_constructor(program, klass, ACC_PUBLIC);
    if (use == LOADS)
        emit_plain_new(&code, realm->shared->name);
    else if (use == READS)
        emit_member(&code, OP_getstatic, holder, "f", realm->shared->descriptor);
    else if (use == OVERRIDES)
        emit(&code, OP_aload_0);
    else
        emit_plain_new(&code, holder);
    if (use == CALLS || use == OVERRIDES) {
        emit(&code, OP_aconst_null);
        emit_member(&code, OP_invokevirtual, use == CALLS ? holder : klass->name, "open", realm->takes_shared);
    } else if (use == CALLS_CLOSED) {
        emit_member(&code, OP_invokevirtual, holder, "closed", "()I");
    } else {
        emit_class(&code, OP_instanceof, OBJECT_CLASS);
    }
    emit_log(program, &code);
    emit(&code, OP_return);
}

/* A character for each byte of the class file, in modified UTF-8. */
static const char *as_text(Arena *arena, const CaseModel *model) {
    Case written = {0};
    ModelError error;
    if (!model_write(model, NULL, &written, &error)) fatal("the generator cannot write a class: %s", error.message);
    Bytes file = written.classes.items[0].bytes;
    char *text = arena_alloc(arena, 2 * file.length + 1), *end = text;
    for (const uint8_t *byte = file.data; byte < file.data + file.length; byte++) {
        bool is_plain = *byte && *byte < 0x80;
        if (!is_plain) *end++ = (char)(0xc0 | *byte >> 6);
        *end++ = (char)(is_plain ? *byte : 0x80 | (*byte & 0x3f));
    }
    case_free(&written);
    return text;
}

static void add_definition(const Realm *realm) {
    enum { SHARED, HOLDER, USER };
    Program *program = realm->program;
    int role = CHANCE(realm, 55) ? USER : CHANCE(realm, 65) ? SHARED : HOLDER;
    const char *name = role == USER ? fresh_name(program, 'T') : (role == SHARED ? realm->shared : realm->holder)->name;
    CaseModel model = {0};
    ClassModel *klass = model_add_class(program->arena, &model, program->version, ACC_PUBLIC, name, OBJECT_CLASS);
    if (role == SHARED)
        add_constructor(program, klass);
    else
        (role == HOLDER ? write_holder : write_user)(realm, klass);
    Builder code = add_driven_method(program, program->host->klass, "()V");
    emit_member(&code, OP_getstatic, program->host->name, PICK(realm, realm->fields), realm->loader->descriptor);
    emit_string(&code, as_text(program->arena, &model));
    emit_member(&code, OP_invokevirtual, realm->loader->name, "define", DEFINE);
    emit_member(&code, OP_invokevirtual, "java/lang/Class", "newInstance", "()" OBJECT);
    emit(&code, OP_return);
}

void add_loaders(Program *program) {
    Realm realm = {.program = program, .random = program->random};
    realm.loader = add_class(program, "", ACC_SUPER, NULL);
    realm.shared = add_class(program, "", ACC_PUBLIC, NULL);
    realm.holder = add_class(program, "", ACC_PUBLIC, NULL);
    realm.takes_shared = arena_format(program->arena, "(%s)I", realm.shared->descriptor);
    write_loader(program, realm.loader->klass);
    add_constructor(program, realm.shared->klass);
    write_holder(&realm, realm.holder->klass);
    add_loader_makers(&realm);
    for (int left = BETWEEN(program, 3, 7); left > 0; left--) add_definition(&realm);
}
