/* Breaches that show when an instruction's reference is resolved (JVMS 5.4.3 and 5.4.4). */
#include "fuzz/mutate/breach/site.h"

/* Has the probe resolve a class, in one of the ways that need no instance of it. */
static void use_class(Site *site, const char *name) {
    const char *array =
        site_repeat(site, "", "[", ANY_INT(site, 2, 2, 2, 2, 2, 2, 2, 255), arena_format(site->arena, "L%s;", name));
    uint16_t version = site_version(site);
    switch (random_below(site->random, version >= 51 ? 5 : version >= 49 ? 4 : 3)) {
    case 0:
        EMIT(site, OP_iconst_1);
        emit_class(&site->code, OP_anewarray, name);
        break;
    case 1:
        EMIT(site, OP_iconst_0);
        emit_multianewarray(&site->code, array, 1);
        break;
    case 2:
        emit_string(&site->code, "");
        emit_class(&site->code, OP_instanceof, ANY_TEXT(site, name, array));
        break;
    case 3: emit_ldc(&site->code, symbol_class(site->arena, ANY_TEXT(site, name, array))); break;
    default:
        emit_ldc(&site->code, symbol_text(site->arena, CONSTANT_MethodType, arena_format(site->arena, "(%s)V", array)));
    }
}

static void class_exists(Site *site) {
    if (!site->broken) site_add_class(site, PUBLIC_CLASS, PEER_CLASS, OBJECT_CLASS);
    use_class(site, PEER_CLASS);
}

static void class_access(Site *site) {
    bool is_foreign = site->broken || site_coin(site);
    uint16_t access = is_foreign && !site->broken ? PUBLIC_CLASS : ACC_SUPER;
    use_class(site, site_add_class(site, access, is_foreign ? FOREIGN_CLASS : PEER_CLASS, OBJECT_CLASS)->name);
}

static void class_exported(Site *site) { use_class(site, site->broken ? "jdk/internal/misc/VM" : "java/util/List"); }

static void class_instantiable(Site *site) {
    site_add_class(site, site->broken ? ANY_INT(site, PUBLIC_INTERFACE, ACC_ABSTRACT) : ACC_FINAL, PEER_CLASS,
                   OBJECT_CLASS);
    emit_class(&site->code, OP_new, PEER_CLASS);
}

/* One way to use a member: any but invokespecial and invokeinterface. */
typedef struct {
    Opcode opcode;
    ReferenceKind kind;
    uint16_t access; /* ACC_STATIC or 0 */
    const char *descriptor;
} Use;

static const Use uses[] = {
    {OP_getstatic, REF_getStatic, ACC_STATIC, "I"},
    {OP_putstatic, REF_putStatic, ACC_STATIC, "I"},
    {OP_getfield, REF_getField, 0, "I"},
    {OP_putfield, REF_putField, 0, "I"},
    {OP_invokestatic, REF_invokeStatic, ACC_STATIC, "()V"},
    {OP_invokevirtual, REF_invokeVirtual, 0, "()V"},
};
enum { FIELD_USES = 4 };

static MemberModel *declare(Site *site, ClassModel *holder, const Use *use, uint16_t access) {
    if (*use->descriptor == '(') return site_add_method(site, holder, use->access ^ access, "m", use->descriptor);
    return model_add_field(site->arena, holder, use->access ^ access, "m", use->descriptor);
}

static void emit_use(Site *site, const Use *use, const char *owner) {
    if (!use->access) emit_plain_new(&site->code, owner);
    if (use->opcode == OP_putstatic || use->opcode == OP_putfield) EMIT(site, OP_iconst_1);
    emit_member(&site->code, use->opcode, owner, "m", use->descriptor);
}

/* Uses the member of `holder`, at times through a subclass, and at times by making a handle to it. */
static void reach(Site *site, const Use *use, const ClassModel *holder, bool allow_handle) {
    if (site_coin(site)) holder = site_add_class(site, PUBLIC_CLASS, THIRD_CLASS, holder->name);
    if (!allow_handle || site_version(site) < 51 || random_percent(site->random, 75)) {
        emit_use(site, use, holder->name);
        return;
    }
    ConstantTag tag = *use->descriptor == '(' ? CONSTANT_Methodref : CONSTANT_Fieldref;
    emit_ldc(&site->code, symbol_handle(site->arena, use->kind,
                                        symbol_member(site->arena, tag, holder->name, "m", use->descriptor)));
}

static void use_missing(Site *site, const Use *use, const char *other_descriptor) {
    ClassModel *holder = site_add_class(site, PUBLIC_CLASS, PEER_CLASS, OBJECT_CLASS);
    MemberModel *member = declare(site, holder, use, ACC_PUBLIC);
    if (site->broken && site_coin(site))
        member->name = "n";
    else if (site->broken)
        member->descriptor = other_descriptor;
    reach(site, use, holder, true);
}

static void field_exists(Site *site) { use_missing(site, &uses[random_below(site->random, FIELD_USES)], "S"); }
static void method_exists(Site *site) { use_missing(site, &uses[FIELD_USES + site_coin(site)], "()I"); }

static void constructor_declared(Site *site) {
    ClassModel *peer = site_add_class(site, PUBLIC_CLASS, PEER_CLASS, OBJECT_CLASS);
    if (site->broken) peer->methods.count = 0;
    emit_plain_new(&site->code, PEER_CLASS);
}

static void member_static(Site *site) {
    const Use *use = &RANDOM_PICK(site->random, uses);
    ClassModel *holder = site_add_class(site, PUBLIC_CLASS, PEER_CLASS, OBJECT_CLASS);
    declare(site, holder, use, ACC_PUBLIC | (site->broken ? ACC_STATIC : 0));
    reach(site, use, holder, false);
}

static void member_access(Site *site) {
    const Use *use = &RANDOM_PICK(site->random, uses);
    bool is_foreign = site_coin(site);
    uint16_t allowed = is_foreign ? ACC_PUBLIC : ANY_INT(site, 0, ACC_PROTECTED);
    uint16_t refused = is_foreign ? ANY_INT(site, 0, ACC_PROTECTED, ACC_PRIVATE) : ACC_PRIVATE;
    ClassModel *holder = site_add_class(site, PUBLIC_CLASS, is_foreign ? FOREIGN_CLASS : PEER_CLASS, OBJECT_CLASS);
    bool inherits = !site->broken && use->access && site_coin(site);
    if (inherits) site_extend(site, holder->name);
    declare(site, holder, use, site->broken ? refused : inherits ? ACC_PROTECTED : allowed);
    /* The JDK refuses a handle to a protected static member that is named through a sibling class. */
    reach(site, use, holder, !inherits);
}

/* The host does not list the class, or is in another package, or is too old to have a nest. */
static void nest_member(Site *site) {
    const Use *use = &RANDOM_PICK(site->random, uses);
    int defect = site->broken ? random_below(site->random, site->fixed_version ? 2 : 3) : -1;
    ClassModel *host = site_add_class(site, PUBLIC_CLASS, defect == 1 ? FOREIGN_CLASS : PEER_CLASS, OBJECT_CLASS);
    if (defect == 2) host->major_version = 54;
    attribute_add_class(site->arena, &host->attributes, "NestMembers", defect == 0 ? THIRD_CLASS : BREACH_CLASS);
    attribute_add_symbol(site->arena, &site->klass->attributes, "NestHost", symbol_class(site->arena, host->name));
    declare(site, host, use, ACC_PRIVATE);
    emit_use(site, use, host->name);
}

static const Use *any_write(Site *site) { return &uses[ANY_INT(site, 1, 3)]; }

static void foreign_final_write(Site *site) {
    const Use *use = any_write(site);
    ClassModel *holder = site_add_class(site, PUBLIC_CLASS, PEER_CLASS, OBJECT_CLASS);
    declare(site, holder, use, ACC_PUBLIC | ACC_FINAL);
    reach(site, site->broken ? use : use - 1, holder, false);
}

static void late_final_write(Site *site) {
    const Use *use = any_write(site);
    site_extend(site, OBJECT_CLASS);
    declare(site, site->klass, use, site_offends(site, 52) ? ACC_FINAL : 0);
    emit_use(site, use, BREACH_CLASS);
}

/* The bootstrap method returns its static argument, which is an Integer. */
static void bootstrap_succeeds(Site *site) {
    const char *descriptor = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;" TYPE_OF(OBJECT_CLASS)
        TYPE_OF(OBJECT_CLASS) ")" TYPE_OF(OBJECT_CLASS);
    int defect = site->broken ? random_below(site->random, 3) : -1;
    const Symbol *argument = symbol_int(site->arena, 7);
    ConstantTag tag = defect == 0 ? CONSTANT_InvokeDynamic : CONSTANT_Dynamic;
    const char *type = defect == 0   ? "()V"
                       : defect == 1 ? TYPE_OF(STRING_CLASS)
                                     : ANY_TEXT(site, "I", "Ljava/lang/Number;");
    const Symbol *dynamic = symbol_dynamic(site->arena, tag, "site", type, site_handle(site, "bootstrap", descriptor),
                                           &argument, defect != 2);
    emit_symbol(&site->code, defect == 0 ? OP_invokedynamic : OP_ldc, dynamic);
    site_begin_method(site, ACC_STATIC, "bootstrap", descriptor);
    EMIT(site, OP_aload_3, OP_areturn);
}

static const Breach rows[] = {
    {LINK_RULE(class_exists), ALL_VERSIONS, class_exists, 1},
    {LINK_RULE(class_access), ALL_VERSIONS, class_access, 1},
    {LINK_RULE(class_exported), ALL_VERSIONS, class_exported, 1},
    {LINK_RULE(class_instantiable), ALL_VERSIONS, class_instantiable, 1},
    {LINK_RULE(field_exists), ALL_VERSIONS, field_exists, 1},
    {LINK_RULE(method_exists), ALL_VERSIONS, method_exists, 1},
    {LINK_RULE(constructor_declared), ALL_VERSIONS, constructor_declared, 1},
    {LINK_RULE(member_static), ALL_VERSIONS, member_static, 1},
    {LINK_RULE(member_access), ALL_VERSIONS, member_access, 2},
    {LINK_RULE(nest_member), SINCE(55), nest_member, 1},
    {LINK_RULE(final_field_write), ALL_VERSIONS, foreign_final_write, 1},
    {LINK_RULE(final_field_write), SINCE(53), late_final_write, 1},
    {LINK_RULE(bootstrap_succeeds), SINCE(55), bootstrap_succeeds, 1},
};
const BreachTable resolution_breaches = {rows, COUNT_OF(rows)};
