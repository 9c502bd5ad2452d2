/* Breaches that concern an object's class and its construction (JVMS 4.9.2, 4.10.1.8 and 4.10.2.4). */
#include "fuzz/mutate/breach/site.h"

static void call_constructor(Site *site, const char *owner) {
    emit_member(&site->code, OP_invokespecial, owner, "<init>", "()V");
}

static void begin_constructor(Site *site) { site_begin_method(site, ACC_PUBLIC, "<init>", "(I)V"); }

static void special_call(Site *site) {
    site_add_class(site, PUBLIC_CLASS, PEER_CLASS, OBJECT_CLASS);
    site_add_class(site, PUBLIC_CLASS, THIRD_CLASS, BREACH_CLASS);
    site_extend(site, PEER_CLASS);
    EMIT(site, OP_aconst_null);
    const char *owner = site->broken ? ANY_TEXT(site, STRING_CLASS, THIRD_CLASS)
                                     : ANY_TEXT(site, BREACH_CLASS, PEER_CLASS, OBJECT_CLASS);
    emit_member(&site->code, OP_invokespecial, owner, "m", "()V");
}

static void indirect_superinterface_call(Site *site) {
    site_add_class(site, PUBLIC_INTERFACE, THIRD_CLASS, OBJECT_CLASS);
    site_implement(site, site_add_class(site, PUBLIC_INTERFACE, PEER_CLASS, OBJECT_CLASS), THIRD_CLASS);
    site_implement(site, site->klass, PEER_CLASS);
    EMIT(site, OP_aconst_null);
    const char *owner = site->broken ? THIRD_CLASS : PEER_CLASS;
    emit_symbol(&site->code, OP_invokespecial,
                symbol_member(site->arena, CONSTANT_InterfaceMethodref, owner, "m", "()V"));
}

/* The twin has the right receiver, or a member that is public, or a superclass in its own package. */
static void protected_member(Site *site) {
    int excuse = site->broken ? -1 : random_below(site->random, 3);
    const char *owner = excuse == 0 ? PEER_CLASS : FOREIGN_CLASS;
    uint16_t access = excuse == 1 ? ACC_PUBLIC : ACC_PROTECTED;
    ClassModel *holder = site_add_class(site, PUBLIC_CLASS, owner, OBJECT_CLASS);
    model_add_field(site->arena, holder, access, "m", "I");
    site_add_method(site, holder, access, "m", "()V");
    site_add_class(site, PUBLIC_CLASS, THIRD_CLASS, excuse == 2 ? BREACH_CLASS : owner);
    site_extend(site, owner);
    EMIT(site, OP_aconst_null);
    emit_class(&site->code, OP_checkcast, ANY_TEXT(site, THIRD_CLASS, excuse == 2 ? BREACH_CLASS : owner));
    Opcode opcode = ANY_INT(site, OP_getfield, OP_putfield, OP_invokevirtual);
    if (opcode == OP_putfield) EMIT(site, OP_iconst_0);
    emit_member(&site->code, opcode, owner, "m", opcode == OP_invokevirtual ? "()V" : "I");
}

/* Field lookup comes to the interfaces of a class before its superclass, so a constant there hides the field. */
static void protected_field_behind_interfaces(Site *site) {
    ClassModel *holder = site_add_class(site, PUBLIC_CLASS, FOREIGN_CLASS, OBJECT_CLASS);
    model_add_field(site->arena, holder, ACC_PROTECTED, "m", "I");
    ClassModel *lower = site_add_class(site, PUBLIC_CLASS, PEER_CLASS, FOREIGN_CLASS);
    for (int i = random_between(site->random, 1, 2); i > 0; i--) {
        const char *name = arena_format(site->arena, THIRD_CLASS "%d", i);
        site_implement(site, lower, name);
        lower = site_add_class(site, PUBLIC_INTERFACE, name, OBJECT_CLASS);
    }
    model_add_field(site->arena, lower, PUBLIC_STATIC | ACC_FINAL, site->broken ? "n" : "m", "I");
    site_extend(site, PEER_CLASS);
    site_push(site, TYPE_OF(PEER_CLASS));
    emit_member(&site->code, OP_getfield, PEER_CLASS, "m", "I");
}

static void protected_constructor(Site *site) {
    ClassModel *holder = site_add_class(site, PUBLIC_CLASS, FOREIGN_CLASS, OBJECT_CLASS);
    if (site->broken) holder->methods.items[0]->access = ACC_PROTECTED;
    site_extend(site, FOREIGN_CLASS);
    emit_plain_new(&site->code, FOREIGN_CLASS);
}

static void protected_clone(Site *site) {
    site_push(site, site->broken ? ANY_TEXT(site, TYPE_OF(OBJECT_CLASS), TYPE_OF(STRING_CLASS))
                                 : ANY_TEXT(site, "[I", TYPE_OF(BREACH_CLASS)));
    emit_member(&site->code, OP_invokevirtual, OBJECT_CLASS, "clone", "()" TYPE_OF(OBJECT_CLASS));
}

/* Leaves an object on the stack, which is new or `this`. Only the twin's is initialised. */
static void push_object(Site *site, bool initialised) {
    if (site_coin(site)) {
        begin_constructor(site);
        EMIT(site, OP_aload_0);
    } else {
        emit_class(&site->code, OP_new, OBJECT_CLASS);
    }
    if (!initialised) return;
    EMIT(site, OP_dup);
    call_constructor(site, OBJECT_CLASS);
}

static void uninitialized_use(Site *site) {
    push_object(site, !site->broken);
    switch (random_below(site->random, 5)) {
    case 0: emit_class(&site->code, ANY_INT(site, OP_checkcast, OP_instanceof), OBJECT_CLASS); break;
    case 1: emit_member(&site->code, OP_putstatic, "T", "f", TYPE_OF(OBJECT_CLASS)); break;
    case 2: emit_member(&site->code, OP_invokevirtual, OBJECT_CLASS, "m", "()V"); break;
    case 3: emit_member(&site->code, OP_invokestatic, "T", "m", "(" TYPE_OF(OBJECT_CLASS) ")V"); break;
    default: EMIT(site, OP_aconst_null, OP_swap, OP_iconst_0, OP_swap, OP_aastore); break;
    }
    EMIT(site, OP_aconst_null, OP_athrow);
}

static void uninitialized_lock(Site *site) {
    push_object(site, !site_offends(site, 51));
    EMIT(site, OP_dup, OP_monitorenter, OP_monitorexit, OP_aconst_null, OP_athrow);
}

/* A constructor may set a field before super() only if its own class declares that. */
static void early_field_use(Site *site) {
    model_add_field(site->arena, site->klass, 0, "f", "I");
    begin_constructor(site);
    bool reads = site->broken && site_coin(site);
    EMIT(site, OP_aload_0, OP_aload_0);
    if (!reads) EMIT(site, OP_iconst_1);
    emit_member(&site->code, reads ? OP_getfield : OP_putfield, BREACH_CLASS, site->broken && !reads ? "g" : "f", "I");
    if (reads) EMIT(site, OP_pop);
    call_constructor(site, OBJECT_CLASS);
}

static void initializer_receiver(Site *site) {
    if (site->broken && site_coin(site))
        EMIT(site, OP_aconst_null);
    else
        push_object(site, site->broken);
    call_constructor(site, OBJECT_CLASS);
}

static void initializer_class(Site *site) {
    site_extend(site, "java/lang/Number");
    if (site_coin(site)) {
        emit_class(&site->code, OP_new, BREACH_CLASS);
        call_constructor(site, site->broken ? ANY_TEXT(site, "java/lang/Number", OBJECT_CLASS) : BREACH_CLASS);
    } else {
        begin_constructor(site);
        EMIT(site, OP_aload_0);
        call_constructor(site, site->broken ? ANY_TEXT(site, OBJECT_CLASS, STRING_CLASS)
                                            : ANY_TEXT(site, BREACH_CLASS, "java/lang/Number"));
    }
}

static void this_initialized(Site *site) {
    begin_constructor(site);
    if (site->broken)
        emit_class(&site->code, OP_new, OBJECT_CLASS);
    else
        EMIT(site, OP_aload_0);
    /* Losing the object does not lift the duty. */
    if (site_coin(site)) EMIT(site, OP_aconst_null, OP_astore_0);
    call_constructor(site, OBJECT_CLASS);
}

static const Breach rows[] = {
    {VERIFY_RULE(special_call), ALL_VERSIONS, special_call, 1},
    {VERIFY_RULE(special_call), SINCE(52), indirect_superinterface_call, 1},
    {VERIFY_RULE(protected_access), ALL_VERSIONS, protected_member, 2},
    {VERIFY_RULE(protected_access), SINCE(50), protected_field_behind_interfaces, 1},
    {VERIFY_RULE(protected_access), ALL_VERSIONS, protected_constructor, 1},
    {VERIFY_RULE(protected_access), ALL_VERSIONS, protected_clone, 1},
    {VERIFY_RULE(uninitialized_use), ALL_VERSIONS, uninitialized_use, 1},
    {VERIFY_RULE(uninitialized_use), UNTIL(49), uninitialized_lock, 1},
    {VERIFY_RULE(uninitialized_use), ALL_VERSIONS, early_field_use, 1},
    {VERIFY_RULE(initializer_receiver), ALL_VERSIONS, initializer_receiver, 1},
    {VERIFY_RULE(initializer_class), ALL_VERSIONS, initializer_class, 1},
    {VERIFY_RULE(this_initialized), ALL_VERSIONS, this_initialized, 1},
};
const BreachTable object_breaches = {rows, COUNT_OF(rows)};
