#include "fuzz/gen/hierarchy.h"

static const uint16_t access_levels[] = {ACC_PUBLIC, ACC_PUBLIC, ACC_PUBLIC, ACC_PROTECTED, 0, 0, ACC_PRIVATE};

static bool share_package(const Node *one, const Node *other) { return *one->klass->name == *other->klass->name; }
static int number_of(const Node *node) { return __builtin_ctz(node->bit); }

const Node *pick_node(Tangle *tangle) {
    const Node *node = &tangle->nodes[BETWEEN(tangle, 1, tangle->count - 1)];
    assert(node->type);
    return node;
}

const Symbol *tangled_method(Tangle *tangle, const Node *named) {
    return method_symbol(tangle->program, named->type, TANGLED_METHOD, "()I");
}

const Node *pick_special_target(Tangle *tangle, const Node *node) {
    for (int attempt = 0; attempt < MOST_NODES; attempt++) {
        const Node *target = pick_node(tangle);
        if (target == node) continue;
        if (!is_interface(target->type) && node->ancestors & target->bit) return target;
        if (node->direct_supertypes & target->bit && knows_default_methods(node)) return target;
    }
    return NULL;
}

/* In a lineage the first interface mostly comes in at the top and the second further down, past what is in its way. */
static int percent_implementing(const Tangle *tangle, const Node *node, const Node *interface) {
    if (is_interface(node->type)) return 35;
    if (!tangle->is_lineage) return 60;
    bool is_top = is_interface(node[-1].type), is_first = interface == tangle->nodes + 1;
    return is_first ? is_top ? 70 : 15 : is_top || is_interface(node[-2].type) ? 15 : 60;
}

static void choose_supertypes(Tangle *tangle, Node *node) {
    for (Node *other = node - 1; other > tangle->nodes; other--) {
        if (!(other->klass->access & ACC_PUBLIC) && !share_package(node, other)) continue;
        if (is_interface(other->type)) {
            if (!CHANCE(tangle, percent_implementing(tangle, node, other))) continue;
            size_t place = (size_t)BETWEEN(tangle, 0, (int)node->klass->interfaces.count);
            LIST_INSERT(tangle->program->arena, node->klass->interfaces, place, other->klass->name);
        } else {
            if (is_interface(node->type) || node->parent || !CHANCE(tangle, tangle->is_lineage ? 100 : 75)) continue;
            node->parent = other;
            node->klass->super_name = other->klass->name;
        }
        node->direct_supertypes |= other->bit;
        node->ancestors |= other->ancestors;
    }
}

static Node *add_node(Tangle *tangle, bool interface) {
    Program *program = tangle->program;
    uint16_t access = tangle->is_lineage || CHANCE(tangle, 88) ? ACC_PUBLIC : 0;
    if (interface)
        access |= ACC_INTERFACE | ACC_ABSTRACT;
    else
        access |= CHANCE(tangle, 80) ? ACC_SUPER : CHANCE(tangle, 50) ? ACC_ABSTRACT : 0;
    const Type *type =
        add_class(program, uses(program, FEATURE_PACKAGES) && CHANCE(tangle, 45) ? "p/" : "", access, NULL);
    if (program->mixes_versions && CHANCE(tangle, 10))
        type->klass->major_version = (uint16_t)BETWEEN(tangle, OLDEST_CLASS_VERSION, program->version);
    Node *node = &tangle->nodes[tangle->count];
    *node = (Node){.type = type, .klass = type->klass, .bit = 1U << tangle->count, .ancestors = 1U << tangle->count};
    tangle->count++;
    choose_supertypes(tangle, node);
    return node;
}

static bool would_override_final(const Node *node, uint16_t access) {
    for (const Node *above = node->parent; above && !(access & (ACC_PRIVATE | ACC_STATIC)); above = above->parent) {
        uint16_t flags = above->method ? above->method->access : 0;
        if ((flags & (ACC_FINAL | ACC_PRIVATE)) != ACC_FINAL) continue;
        if (flags & (ACC_PUBLIC | ACC_PROTECTED) || share_package(node, above)) return true;
    }
    return false;
}

static uint16_t pick_method_flags(Tangle *tangle, const Node *node) {
    static const uint16_t in_interface[] = {ACC_PUBLIC,
                                            ACC_PUBLIC,
                                            ACC_PUBLIC,
                                            ACC_PUBLIC,
                                            ACC_PUBLIC,
                                            ACC_PUBLIC | ACC_ABSTRACT,
                                            ACC_PUBLIC | ACC_ABSTRACT,
                                            ACC_PUBLIC | ACC_STATIC,
                                            ACC_PRIVATE};
    static const uint16_t modifiers[] = {ACC_STATIC, ACC_STATIC, ACC_ABSTRACT, ACC_ABSTRACT,
                                         ACC_FINAL,  ACC_FINAL,  ACC_NATIVE};
    if (tangle->is_lineage && node == tangle->nodes + 1 && CHANCE(tangle, 40)) return ACC_PUBLIC | ACC_ABSTRACT;
    if (is_interface(node->type))
        return knows_default_methods(node) ? PICK(tangle, in_interface) : ACC_PUBLIC | ACC_ABSTRACT;
    uint16_t access = PICK(tangle, access_levels);
    if (CHANCE(tangle, 28)) access |= PICK(tangle, modifiers);
    if (tangle->theme && CHANCE(tangle, tangle->is_lineage ? 85 : 50)) access = tangle->theme;
    if (access & ACC_PRIVATE) access &= ~ACC_ABSTRACT;
    return would_override_final(node, access) ? ACC_PRIVATE : access;
}

/* The method returns its class's number, after those of any super calls. */
static void declare_method(Tangle *tangle, Node *node) {
    Arena *arena = tangle->program->arena;
    node->method = model_add_method(arena, node->klass, pick_method_flags(tangle, node), TANGLED_METHOD, "()I");
    if (!node->method->code) return;
    Builder code = {arena, node->method->code};
    const Node *above = method_is_static(node->method) || CHANCE(tangle, 75) ? NULL : pick_special_target(tangle, node);
    emit_int(&code, number_of(node));
    if (above) {
        emit(&code, OP_aload_0);
        emit_symbol(&code, OP_invokespecial, tangled_method(tangle, above));
        emit_int(&code, 10);
        emit(&code, OP_imul);
        emit(&code, OP_iadd);
    }
    emit(&code, OP_ireturn);
}

static void declare_field(Tangle *tangle, Node *node) {
    Arena *arena = tangle->program->arena;
    uint16_t access = PICK(tangle, access_levels);
    if (CHANCE(tangle, 50)) access |= ACC_STATIC;
    if (CHANCE(tangle, 25)) access |= ACC_FINAL;
    if (is_interface(node->type)) access = ACC_PUBLIC | ACC_STATIC | ACC_FINAL;
    MemberModel *field = model_add_field(arena, node->klass, access, TANGLED_FIELD, "I");
    if (access & ACC_STATIC)
        attribute_add_symbol(arena, &field->attributes, "ConstantValue", symbol_int(arena, number_of(node)));
    node->field = field;
}

static void declare_constructor(Tangle *tangle, const Node *node) {
    Builder code = start_plain_constructor(tangle->program, node->klass,
                                           CHANCE(tangle, 96)   ? ACC_PUBLIC
                                           : CHANCE(tangle, 50) ? ACC_PRIVATE
                                                                : 0);
    if (node->field && !(node->field->access & ACC_STATIC)) {
        emit(&code, OP_aload_0);
        emit_int(&code, number_of(node));
        emit_member(&code, OP_putfield, node->klass->name, TANGLED_FIELD, "I");
    }
    emit(&code, OP_return);
}

static bool has_static_field(const Node *node) { return node->field && node->field->access & ACC_STATIC; }

/* It logs its start and end, and in between may need any other class, even one that waits for it. */
static void declare_initialiser(Tangle *tangle, const Node *node) {
    Program *program = tangle->program;
    Builder code = add_plain_method(program, node->klass, ACC_STATIC, "<clinit>", "()V");
    emit_int(&code, number_of(node));
    emit_log(program, &code);
    const Node *other = pick_node(tangle);
    if (has_static_field(other) && other->field->access & ACC_PUBLIC) {
        emit_member(&code, OP_getstatic, other->klass->name, TANGLED_FIELD, "I");
        emit_log(program, &code);
    } else if (!(other->klass->access & ACC_ABSTRACT)) {
        emit_plain_new(&code, other->klass->name);
        emit(&code, OP_pop);
    }
    emit_int(&code, 10 + number_of(node));
    if (has_static_field(node))
        emit_member(&code, OP_putstatic, node->klass->name, TANGLED_FIELD, "I");
    else
        emit_log(program, &code);
    bool fails = allows(program, FEATURE_EXCEPTIONS) && CHANCE(tangle, 8);
    if (fails) emit_plain_new(&code, CHANCE(tangle, 65) ? "java/lang/RuntimeException" : "java/lang/Error");
    emit(&code, fails ? OP_athrow : OP_return);
}

/* A claim may go unconfirmed, or cross packages, and the class is then a nest of its own (JVMS 5.4.4). */
static void declare_nest(Tangle *tangle) {
    Arena *arena = tangle->program->arena;
    ClassModel *host = tangle->nodes[BETWEEN(tangle, 0, tangle->count - 1)].klass;
    for (const Node *node = tangle->nodes; node < tangle->nodes + tangle->count; node++) {
        if (node->klass == host) continue;
        if (CHANCE(tangle, 85)) attribute_add_class(arena, &host->attributes, "NestMembers", node->klass->name);
        if (CHANCE(tangle, 15)) continue;
        const char *claimed = CHANCE(tangle, 95) ? host->name : MISSING_CLASS;
        attribute_add_symbol(arena, &node->klass->attributes, "NestHost", symbol_class(arena, claimed));
    }
}

/* Before version 61 the attribute means nothing, and so leaves subclasses out. */
static void seal(Tangle *tangle, const Node *sealed) {
    const Node *end = tangle->nodes + tangle->count;
    for (const Node *node = sealed + 1; node < end; node++)
        if (node->direct_supertypes & sealed->bit && !(node->klass->access & ACC_PUBLIC) &&
            !share_package(node, sealed))
            return;
    Arena *arena = tangle->program->arena;
    attribute_add_class(arena, &sealed->klass->attributes, "PermittedSubclasses", MISSING_CLASS);
    for (const Node *node = sealed + 1; node < end && sealed->klass->major_version >= 61; node++)
        if (node->direct_supertypes & sealed->bit)
            attribute_add_class(arena, &sealed->klass->attributes, "PermittedSubclasses", node->klass->name);
}

static void start_tangle(Program *program, Tangle *tangle) {
    *tangle = (Tangle){.program = program, .random = program->random, .count = 1};
    tangle->nodes[0] = (Node){.type = program->host, .klass = program->host->klass, .bit = 1, .ancestors = 1};
}

void add_lineage(Program *program, Tangle *tangle) {
    start_tangle(program, tangle);
    tangle->is_lineage = true;
    for (int left = CHANCE(program, 75) ? 2 : 1; left > 0; left--) {
        Node *node = add_node(tangle, true);
        declare_method(tangle, node);
        /* HotSpot settles what a class inherits in another way once any interface has code. */
        if (!knows_default_methods(node) || CHANCE(program, 50)) continue;
        Builder code = add_plain_method(program, node->klass, ACC_PUBLIC, "other", "()V");
        emit(&code, OP_return);
    }
    for (int left = BETWEEN(program, 3, 4); left > 0; left--) {
        Node *node = add_node(tangle, false);
        tangle->theme = CHANCE(program, 65) ? ACC_PUBLIC | ACC_STATIC : ACC_PRIVATE;
        if (CHANCE(program, 50)) declare_method(tangle, node);
        declare_constructor(tangle, node);
    }
}

void add_tangle(Program *program, Tangle *tangle) {
    static const uint16_t themes[] = {
        0, 0, 0, ACC_PUBLIC | ACC_STATIC, ACC_PUBLIC | ACC_STATIC, ACC_PRIVATE, ACC_PUBLIC | ACC_ABSTRACT, ACC_FINAL};
    start_tangle(program, tangle);
    tangle->theme = PICK(program, themes);
    int interfaces = allows(program, FEATURE_INTERFACES) && CHANCE(program, 60) ? BETWEEN(program, 1, 3) : 0;
    int classes = interfaces ? BETWEEN(program, 1, 3) + (interfaces == 1) : BETWEEN(program, 2, 4);
    for (int i = 0; i < interfaces + classes; i++) {
        Node *node = add_node(tangle, i < interfaces);
        if (CHANCE(tangle, i >= interfaces && interfaces ? 40 : 75)) declare_method(tangle, node);
        if (CHANCE(tangle, 45)) declare_field(tangle, node);
        if (i >= interfaces) declare_constructor(tangle, node);
    }
    for (int i = 1; i < tangle->count && uses(program, FEATURE_INITIALISERS); i++)
        if (CHANCE(tangle, 65)) declare_initialiser(tangle, &tangle->nodes[i]);
    if (uses(program, FEATURE_NESTS)) declare_nest(tangle);
    if (uses(program, FEATURE_SEALED)) seal(tangle, pick_node(tangle));
}
