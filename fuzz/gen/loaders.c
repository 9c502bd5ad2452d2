/* Class loaders of the case's own (JVMS 5.3.4). The members of the case's class Holder name a class Shared.
 * In a random order, loaders define their own copies of those two, and users that run one instruction against them.
 * Where the case itself has no Shared, a user may come too early, and has to fail again later (JVMS 5.4.3). */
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
    const Type *interface;    /* has Holder's method `open`; or NULL */
    const char *takes_shared; /* a method descriptor */
    VEC(const char *) fields; /* of the host, one for each loader */
    const char *running;      /* of the host, for the user that a loader is to run in the midst of loading; or NULL */
    VEC(const char *) users;  /* likewise, for each user that is run again */
} Realm;

/* Its name has characters of each length. */
#define ABSENT_CLASS "T\xc3\xa9\xe2\x82\xac"
static const Type absent_type = {.letter = 'L', .descriptor = "L" ABSENT_CLASS ";", .name = ABSENT_CLASS};

static void add_constant_method(Program *program, ClassModel *klass, uint16_t access, const char *name,
                                const char *descriptor) {
    Builder code = add_plain_method(program, klass, access, name, descriptor);
    emit_int(&code, BETWEEN(program, 1, 99));
    emit(&code, OP_ireturn);
}

static void write_holder(const Realm *realm, ClassModel *klass) {
    Program *program = realm->program;
    add_plain_constructor(program, klass);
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

/* The first is a child of the case's loader, and each other of any before it. */
static void add_loader_makers(Realm *realm) {
    Program *program = realm->program;
    ClassModel *host = program->host->klass;
    Builder code = add_driven_method(program, host, "()V");
    /* Otherwise a constraint could forbid the case's loader to define its own class later. */
    if (realm->shared->klass) {
        emit_ldc(&code, symbol_class(program->arena, realm->shared->name));
        emit(&code, OP_pop);
    }
    for (int i = 0, count = BETWEEN(program, 2, 3); i < count; i++) {
        emit_class(&code, OP_new, realm->loader->name);
        emit(&code, OP_dup);
        if (i && CHANCE(program, 70)) {
            emit_member(&code, OP_getstatic, host->name, PICK_ITEM(program, realm->fields), realm->loader->descriptor);
        } else {
            emit_ldc(&code, symbol_class(program->arena, host->name));
            emit_member(&code, OP_invokevirtual, "java/lang/Class", "getClassLoader", "()" LOADER);
        }
        emit_member(&code, OP_invokespecial, realm->loader->name, "<init>", "(" LOADER ")V");
        LIST_PUSH(program->arena, realm->fields, add_hidden_static(program, realm->loader->descriptor));
        emit_member(&code, OP_putstatic, host->name, VEC_LAST(realm->fields), realm->loader->descriptor);
    }
    emit(&code, OP_return);
}

/* Its constructor logs what the instruction gives. */
static void write_user(const Realm *realm, ClassModel *klass) {
    enum { LOADS, CALLS, READS, CALLS_CLOSED, OVERRIDES, USE_COUNT } use = BETWEEN(realm, LOADS, USE_COUNT - 1);
    if (!realm->shared->klass && CHANCE(realm, 30)) use = LOADS;
    Program *program = realm->program;
    const char *holder = realm->holder->name;
    if (use == READS || use == OVERRIDES) klass->super_name = holder;
    if (use == OVERRIDES && realm->interface) {
        LIST_PUSH(program->arena, klass->interfaces, realm->interface->name);
        if (CHANCE(realm, 50)) klass->super_name = OBJECT_CLASS;
    }
    /* It may leave the interface's method to Holder. */
    if (use == OVERRIDES && CHANCE(realm, 70))
        add_constant_method(program, klass, ACC_PUBLIC, "open", realm->takes_shared);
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

static void emit_instantiation(Builder *code) {
    emit_member(code, OP_invokevirtual, "java/lang/Class", "newInstance", "()" OBJECT);
}

/* Asked for Shared, the loader first runs the user that is waiting for it, and then defines it. So a resolution would
 * succeed after another attempt at it has failed. */
static void add_reentry(Realm *realm) {
    Program *program = realm->program;
    realm->running = add_hidden_static(program, CLASS);
    CaseModel model = {0};
    add_plain_constructor(
        program, model_add_class(program->arena, &model, program->version, ACC_PUBLIC, ABSENT_CLASS, OBJECT_CLASS));
    Builder code = add_plain_method(program, realm->loader->klass, ACC_PROTECTED, "findClass", DEFINE);
    Label start = label_here(&code);
    emit_member(&code, OP_getstatic, program->host->name, realm->running, CLASS);
    emit(&code, OP_aconst_null);
    emit_member(&code, OP_putstatic, program->host->name, realm->running, CLASS);
    emit_instantiation(&code);
    Label end = label_here(&code);
    add_handler(&code, start, end, end, NULL);
    emit(&code, OP_pop);
    emit(&code, OP_aload_0);
    emit_string(&code, as_text(program->arena, &model));
    emit_member(&code, OP_invokevirtual, realm->loader->name, "define", DEFINE);
    emit(&code, OP_areturn);
}

static void add_definition(Realm *realm) {
    enum { SHARED, HOLDER, USER };
    Program *program = realm->program;
    int role = CHANCE(realm, 55) ? USER : CHANCE(realm, 65) ? SHARED : HOLDER;
    const char *name = role == USER ? fresh_name(program, 'T') : (role == SHARED ? realm->shared : realm->holder)->name;
    if (role == USER && CHANCE(realm, 2)) name = "java/T";
    CaseModel model = {0};
    ClassModel *klass = model_add_class(program->arena, &model, program->version, ACC_PUBLIC, name, OBJECT_CLASS);
    if (role == SHARED)
        add_plain_constructor(program, klass);
    else
        (role == HOLDER ? write_holder : write_user)(realm, klass);
    Builder code = add_driven_method(program, program->host->klass, "()V");
    emit_member(&code, OP_getstatic, program->host->name, PICK_ITEM(realm, realm->fields), realm->loader->descriptor);
    emit_string(&code, as_text(program->arena, &model));
    emit_member(&code, OP_invokevirtual, realm->loader->name, "define", DEFINE);
    if (role == USER && !realm->shared->klass) {
        LIST_PUSH(program->arena, realm->users, add_hidden_static(program, CLASS));
        emit(&code, OP_dup);
        emit_member(&code, OP_putstatic, program->host->name, VEC_LAST(realm->users), CLASS);
    }
    if (role == USER && realm->running) {
        emit(&code, OP_dup);
        emit_member(&code, OP_putstatic, program->host->name, realm->running, CLASS);
    }
    emit_instantiation(&code);
    emit(&code, OP_return);
}

void add_loaders(Program *program) {
    Realm realm = {.program = program, .random = program->random};
    realm.loader = add_class(program, "", ACC_SUPER, NULL);
    realm.shared = CHANCE(program, 50) ? add_class(program, "", ACC_PUBLIC, NULL) : &absent_type;
    realm.holder = add_class(program, "", ACC_PUBLIC, NULL);
    realm.takes_shared =
        arena_format(program->arena, "(%s%s)I", CHANCE(program, 20) ? "[" : "", realm.shared->descriptor);
    if (allows(program, FEATURE_INTERFACES) && CHANCE(program, 35)) {
        realm.interface = add_class(program, "", ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, NULL);
        model_add_method(program->arena, realm.interface->klass, ACC_PUBLIC | ACC_ABSTRACT, "open", realm.takes_shared);
    }
    write_loader(program, realm.loader->klass);
    if (realm.shared->klass) add_plain_constructor(program, realm.shared->klass);
    write_holder(&realm, realm.holder->klass);
    if (!realm.shared->klass && allows(program, FEATURE_EXCEPTIONS) && CHANCE(program, 30)) add_reentry(&realm);
    add_loader_makers(&realm);
    for (int left = BETWEEN(program, 3, 7); left > 0; left--) add_definition(&realm);
    VEC_FOREACH (user, realm.users) {
        Builder code = add_driven_method(program, program->host->klass, "()V");
        emit_member(&code, OP_getstatic, program->host->name, *user, CLASS);
        emit_instantiation(&code);
        emit(&code, OP_return);
    }
}
