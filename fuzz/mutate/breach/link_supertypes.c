/* Breaches between a class and its supertypes (JVMS 5.3.5), and in loading and initialising them. */
#include "fuzz/mutate/breach/site.h"

static void inherit(Site *site, ClassModel *klass, const char *name, bool as_interface) {
    if (as_interface)
        site_implement(site, klass, name);
    else
        klass->super_name = name;
}

/* Gives BREACH_CLASS a superclass or a superinterface. */
static ClassModel *add_supertype(Site *site, const char *name) {
    bool is_interface = site_coin(site);
    inherit(site, site->klass, name, is_interface);
    return site_add_class(site, is_interface ? PUBLIC_INTERFACE : PUBLIC_CLASS, name, OBJECT_CLASS);
}

static void supertype_exists(Site *site) {
    ClassModel *supertype = add_supertype(site, PEER_CLASS);
    if (!site->broken) return;
    if (site_coin(site))
        site->model.classes.count--;
    else
        site_implement(site, supertype, MISSING_CLASS);
}

static void supertype_cycle(Site *site) {
    bool of_interfaces = site_coin(site);
    if (of_interfaces) site_make_interface(site);
    ClassModel *last = site->klass;
    for (int i = random_below(site->random, 3); i > 0; i--) {
        const char *name = i == 1 ? PEER_CLASS : THIRD_CLASS;
        inherit(site, last, name, of_interfaces);
        last = model_add_class(site->arena, &site->model, site_version(site), site->klass->access, name, OBJECT_CLASS);
    }
    if (site->broken) inherit(site, last, BREACH_CLASS, of_interfaces);
}

static void supertype_kind(Site *site) {
    bool is_interface = site_coin(site);
    site_add_class(site, is_interface ? PUBLIC_INTERFACE : PUBLIC_CLASS | ACC_ABSTRACT, PEER_CLASS, OBJECT_CLASS);
    inherit(site, site->klass, PEER_CLASS, is_interface != site->broken);
}

static void supertype_access(Site *site) {
    bool is_foreign = site->broken || site_coin(site);
    ClassModel *supertype = add_supertype(site, is_foreign ? FOREIGN_CLASS : PEER_CLASS);
    if (site->broken || !is_foreign) supertype->access &= ~ACC_PUBLIC;
}

static void supertype_exported(Site *site) {
    if (site_coin(site))
        site_implement(site, site->klass, site->broken ? "sun/nio/ch/Interruptible" : "java/lang/Runnable");
    else
        site->klass->super_name = site->broken ? "jdk/internal/misc/VM" : "java/lang/Number";
}

static void final_superclass(Site *site) {
    ClassModel *superclass = site_add_class(site, PUBLIC_CLASS, PEER_CLASS, OBJECT_CLASS);
    site_extend(site, PEER_CLASS);
    (site->broken ? superclass : site->klass)->access |= ACC_FINAL;
}

/* The twin's method does not override, for one of several reasons (JVMS 5.4.5). */
static void final_override(Site *site) {
    int excuse = site->broken ? -1 : random_below(site->random, 5);
    bool is_foreign = excuse == 0 || site_coin(site);
    uint16_t visible = is_foreign ? ANY_INT(site, ACC_PUBLIC, ACC_PROTECTED) : ANY_INT(site, ACC_PUBLIC, 0);
    ClassModel *holder = site_add_class(site, PUBLIC_CLASS, is_foreign ? FOREIGN_CLASS : PEER_CLASS, OBJECT_CLASS);
    site_add_method(site, holder, ACC_FINAL | (excuse == 0 ? 0 : excuse == 1 ? ACC_PRIVATE : visible), "m", "()V");
    if (site_coin(site)) holder = site_add_class(site, PUBLIC_CLASS, THIRD_CLASS, holder->name);
    site_extend(site, holder->name);
    uint16_t access = excuse == 2 ? ACC_PRIVATE : excuse == 3 ? ACC_STATIC : ACC_PUBLIC;
    site_add_method(site, site->klass, access, "m", excuse == 4 ? "()I" : "()V");
}

static void permit(Site *site, ClassModel *sealed, const char *name) {
    attribute_add_class(site->arena, &sealed->attributes, "PermittedSubclasses", name);
}

static void sealed_permits(Site *site) {
    ClassModel *sealed = add_supertype(site, PEER_CLASS);
    permit(site, sealed, THIRD_CLASS);
    permit(site, sealed, site_offends(site, 60) ? "p/" BREACH_CLASS : BREACH_CLASS);
}

static void sealed_package(Site *site) {
    bool is_foreign = site->broken || site_coin(site);
    permit(site, add_supertype(site, is_foreign ? FOREIGN_CLASS : PEER_CLASS), BREACH_CLASS);
    if (site->broken || !is_foreign) site->klass->access &= ~ACC_PUBLIC;
}

/* A value passes for its own type, and for Object, without a class being loaded. */
static void verifier_loads(Site *site) {
    site_push(site, TYPE_OF(MISSING_CLASS));
    const char *wanted =
        site->broken ? "Ljava/lang/Number;" : ANY_TEXT(site, TYPE_OF(MISSING_CLASS), TYPE_OF(OBJECT_CLASS));
    emit_member(&site->code, OP_putstatic, "T", "f", wanted);
}

/* A class initialises only those of its superinterfaces that have a default method. */
static void initializer_completes(Site *site) {
    bool is_interface = !site->broken || (site_version(site) >= 52 && site_coin(site));
    ClassModel *failing = site->klass;
    if (is_interface || site_coin(site)) {
        failing = site_add_class(site, is_interface ? PUBLIC_INTERFACE : PUBLIC_CLASS, PEER_CLASS, OBJECT_CLASS);
        inherit(site, site->klass, PEER_CLASS, is_interface);
        site_add_method(site, failing, ACC_PUBLIC | (site->broken ? 0 : ACC_ABSTRACT), "m", "()V");
    }
    site->code.code = site_add_method(site, failing, ACC_STATIC, "<clinit>", "()V")->code;
    EMIT(site, OP_aconst_null, OP_athrow);
}

static const Breach rows[] = {
    {LINK_RULE(supertype_exists), ALL_VERSIONS, supertype_exists, 1},
    {LINK_RULE(supertype_cycle), ALL_VERSIONS, supertype_cycle, 1},
    {LINK_RULE(supertype_kind), ALL_VERSIONS, supertype_kind, 1},
    {LINK_RULE(supertype_access), ALL_VERSIONS, supertype_access, 1},
    {LINK_RULE(supertype_access), ALL_VERSIONS, supertype_exported, 1},
    {LINK_RULE(final_superclass), ALL_VERSIONS, final_superclass, 1},
    {LINK_RULE(final_override), ALL_VERSIONS, final_override, 2},
    {LINK_RULE(sealed_permits), SINCE(61), sealed_permits, 1},
    {LINK_RULE(sealed_package), SINCE(61), sealed_package, 1},
    {LINK_RULE(verifier_loads), ALL_VERSIONS, verifier_loads, 1},
    {LINK_RULE(initializer_completes), ALL_VERSIONS, initializer_completes, 1},
};
const BreachTable supertype_breaches = {rows, COUNT_OF(rows)};
