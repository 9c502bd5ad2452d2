/* Breaches that show when a call picks its method (JVMS 5.4.6 and 6.5). BREACH_CLASS is the receiver. */
#include "fuzz/mutate/breach/site.h"

static ClassModel *add_supertype_with_method(Site *site, uint16_t class_access, const char *name, uint16_t access) {
    ClassModel *supertype = site_add_class(site, class_access, name, OBJECT_CLASS);
    site_add_method(site, supertype, ACC_PUBLIC | access, "m", "()V");
    bool is_interface = class_access & ACC_INTERFACE;
    if (is_interface) site_implement(site, site->klass, name);
    if (!model_find_member(&site->klass->methods, "<init>", "()V"))
        site_extend(site, is_interface ? OBJECT_CLASS : name);
    return supertype;
}

static void call(Site *site, Opcode opcode, const char *owner) {
    emit_plain_new(&site->code, BREACH_CLASS);
    emit_member(&site->code, opcode, owner, "m", "()V");
}

static void implement_method(Site *site, uint16_t access) { site_add_method(site, site->klass, access, "m", "()V"); }

static void method_owner_kind(Site *site) {
    bool is_interface = site_coin(site);
    add_supertype_with_method(site, is_interface ? PUBLIC_INTERFACE : PUBLIC_CLASS, PEER_CLASS, ACC_ABSTRACT);
    implement_method(site, ACC_PUBLIC);
    call(site, is_interface != site->broken ? OP_invokeinterface : OP_invokevirtual, PEER_CLASS);
}

static void static_method_owner_kind(Site *site) {
    bool is_interface = site_coin(site);
    add_supertype_with_method(site, is_interface ? PUBLIC_INTERFACE : PUBLIC_CLASS, PEER_CLASS, ACC_STATIC);
    ConstantTag tag = is_interface != site->broken ? CONSTANT_InterfaceMethodref : CONSTANT_Methodref;
    emit_symbol(&site->code, OP_invokestatic, symbol_member(site->arena, tag, PEER_CLASS, "m", "()V"));
}

static void receiver_implements(Site *site) {
    add_supertype_with_method(site, PUBLIC_INTERFACE, PEER_CLASS, ACC_ABSTRACT);
    if (site->broken) site->klass->interfaces.count = 0;
    implement_method(site, ACC_PUBLIC);
    call(site, OP_invokeinterface, PEER_CLASS);
}

static void selected_public(Site *site) {
    add_supertype_with_method(site, PUBLIC_INTERFACE, PEER_CLASS, ACC_ABSTRACT);
    implement_method(site, site->broken ? ANY_INT(site, 0, ACC_PROTECTED) : ACC_PUBLIC);
    call(site, OP_invokeinterface, PEER_CLASS);
}

/* Neither a static nor a private method implements another. */
static void selected_concrete(Site *site) {
    bool is_interface = site_coin(site);
    add_supertype_with_method(site, is_interface ? PUBLIC_INTERFACE : PUBLIC_CLASS | ACC_ABSTRACT, PEER_CLASS,
                              ACC_ABSTRACT);
    if (!site->broken || site_coin(site))
        implement_method(site, site->broken ? ANY_INT(site, PUBLIC_STATIC, ACC_PRIVATE, ACC_PUBLIC | ACC_ABSTRACT)
                                            : ACC_PUBLIC);
    call(site, is_interface ? OP_invokeinterface : OP_invokevirtual, PEER_CLASS);
}

/* The twin's second method is more specific, or abstract. */
static void default_unique(Site *site) {
    bool extends = !site->broken && site_coin(site);
    add_supertype_with_method(site, PUBLIC_INTERFACE, PEER_CLASS, 0);
    ClassModel *second =
        add_supertype_with_method(site, PUBLIC_INTERFACE, THIRD_CLASS, site->broken || extends ? 0 : ACC_ABSTRACT);
    if (extends) site_implement(site, second, PEER_CLASS);
    call(site, ANY_INT(site, OP_invokevirtual, OP_invokespecial), BREACH_CLASS);
}

static void native_bound(Site *site) {
    add_supertype_with_method(site, PUBLIC_CLASS, PEER_CLASS, ACC_NATIVE);
    if (!site->broken) implement_method(site, ACC_PUBLIC);
    call(site, OP_invokevirtual, PEER_CLASS);
}

static const Breach rows[] = {
    {LINK_RULE(method_owner_kind), ALL_VERSIONS, method_owner_kind, 1},
    {LINK_RULE(method_owner_kind), SINCE(52), static_method_owner_kind, 1},
    {LINK_RULE(receiver_implements), ALL_VERSIONS, receiver_implements, 1},
    {LINK_RULE(selected_public), ALL_VERSIONS, selected_public, 1},
    {LINK_RULE(selected_concrete), ALL_VERSIONS, selected_concrete, 1},
    {LINK_RULE(default_unique), SINCE(52), default_unique, 1},
    {LINK_RULE(native_bound), ALL_VERSIONS, native_bound, 1},
};
const BreachTable selection_breaches = {rows, COUNT_OF(rows)};
