/* Methods that each use one member or class of a random hierarchy, from inside it or outside (JVMS 5.4.3 to 5.5). */
#include "fuzz/gen/hierarchy.h"
#include "fuzz/gen/library.h"
#include "fuzz/gen/scenes.h"

enum { USUAL_NULL_PERCENT = 8, HIGH_NULL_PERCENT = 60 };

typedef struct {
    Tangle *tangle;
    Random *random;
    const Node *from;
    Builder *code;
    bool is_bold;     /* it may fail verification */
    int null_percent; /* of the receivers */
} Probe;

/* Mostly one that can be instantiated. */
static const Node *pick_subtype(const Probe *probe, const Node *type) {
    for (int attempt = 0; attempt < 2 * MOST_NODES; attempt++) {
        const Node *node = pick_node(probe->tangle);
        if (node->ancestors & type->bit && !(node->klass->access & ACC_ABSTRACT)) return node;
    }
    return type;
}

static const MemberModel *member_of(const Node *node, bool field) { return field ? node->field : node->method; }

/* The declaration that resolution is likely to find, or NULL. */
static const MemberModel *likely_member(const Probe *probe, const Node *named, bool field) {
    for (const Node *node = named; node > probe->tangle->nodes; node--)
        if (named->ancestors & node->bit && member_of(node, field)) return member_of(node, field);
    return NULL;
}

static const Node *pick_named(const Probe *probe, bool field) {
    const Node *named = pick_node(probe->tangle);
    for (int attempt = 0; attempt < 3 && !likely_member(probe, named, field); attempt++)
        named = pick_node(probe->tangle);
    for (int attempt = 0; attempt < MOST_NODES && probe->is_bold; attempt++) {
        if (named != probe->from && probe->from->ancestors & named->bit) break;
        named = pick_node(probe->tangle);
    }
    return named;
}

static bool goes_static(const Probe *probe, const Node *named, bool field) {
    const MemberModel *member = likely_member(probe, named, field);
    return (member && member->access & ACC_STATIC) != CHANCE(probe, 6);
}

/* A superclass's protected member verifies only on an object of this class (JVMS 4.10.1.8). */
static const Node *receiver_type(const Probe *probe, const Node *named, bool field) {
    for (const Node *node = named; node && !probe->is_bold && probe->from->ancestors & named->bit; node = node->parent)
        if (member_of(node, field) && member_of(node, field)->access & ACC_PROTECTED) return probe->from;
    return named;
}

static void push_instance(const Probe *probe, const Node *type) {
    if (CHANCE(probe, probe->null_percent))
        emit(probe->code, OP_aconst_null);
    else
        emit_plain_new(probe->code, pick_subtype(probe, type)->klass->name);
}

static void push_receiver(const Probe *probe, const Node *named, bool field) {
    bool is_foreign = is_interface(named->type) && CHANCE(probe, 8);
    push_instance(probe, is_foreign ? pick_node(probe->tangle) : receiver_type(probe, named, field));
}

static void call_through_handle(const Probe *probe, ReferenceKind kind, const Symbol *member, const Node *receiver) {
    Arena *arena = probe->code->arena;
    if (receiver) emit(probe->code, OP_astore_1);
    emit_ldc(probe->code, symbol_handle(arena, kind, member));
    if (receiver) emit(probe->code, OP_aload_1);
    const char *descriptor = arena_format(arena, "(%s)I", receiver ? receiver->type->descriptor : "");
    emit_member(probe->code, OP_invokevirtual, HANDLE_CLASS, "invokeExact", descriptor);
}

static bool wants_handle(const Probe *probe) {
    return allows(probe->tangle->program, FEATURE_HANDLES) && knows_default_methods(probe->from) && CHANCE(probe, 10);
}

static void call(const Probe *probe) {
    const Node *named = pick_named(probe, false);
    Symbol method = *tangled_method(probe->tangle, named);
    if (allows(probe->tangle->program, FEATURE_INTERFACES) && CHANCE(probe, 3))
        method.tag = is_interface(named->type) ? CONSTANT_Methodref : CONSTANT_InterfaceMethodref;
    bool interface = method.tag == CONSTANT_InterfaceMethodref;
    bool is_static = goes_static(probe, named, false) && (!interface || knows_default_methods(probe->from));
    const Symbol *symbol = arena_copy(probe->code->arena, &method, sizeof method);
    if (!is_static) push_receiver(probe, named, false);
    if (wants_handle(probe))
        call_through_handle(probe,
                            is_static   ? REF_invokeStatic
                            : interface ? REF_invokeInterface
                                        : REF_invokeVirtual,
                            symbol, is_static ? NULL : named);
    else
        emit_symbol(probe->code,
                    is_static   ? OP_invokestatic
                    : interface ? OP_invokeinterface
                                : OP_invokevirtual,
                    symbol);
}

/* One site meets receivers of several classes, so that it selects from a cache, from a table, or not at all. */
static void call_at_shared_site(const Probe *probe) {
    Program *program = probe->tangle->program;
    const Node *named = pick_named(probe, false), *type = receiver_type(probe, named, false);
    const char *name = fresh_name(program, 's'),
               *descriptor = arena_format(program->arena, "(%s)I", type->type->descriptor);
    ClassModel *klass = probe->from->klass;
    Builder site = add_plain_method(program, klass, ACC_PRIVATE | ACC_STATIC, name, descriptor);
    emit(&site, OP_aload_0);
    emit_symbol(&site, is_interface(named->type) ? OP_invokeinterface : OP_invokevirtual,
                tangled_method(probe->tangle, named));
    emit(&site, OP_ireturn);
    for (int left = BETWEEN(probe, 1, 3); left >= 0; left--) {
        Builder further = left ? add_driven_method(program, klass, "()I") : (Builder){0};
        Probe caller = *probe;
        if (left) caller.code = &further;
        push_receiver(&caller, named, false);
        emit_symbol(caller.code, OP_invokestatic, method_symbol(program, probe->from->type, name, descriptor));
        if (left) emit(&further, OP_ireturn);
    }
}

static void special_call(const Probe *probe) {
    const Node *named = CHANCE(probe, 80) ? pick_special_target(probe->tangle, probe->from) : probe->from;
    const Node *any = probe->is_bold ? pick_named(probe, false) : NULL;
    if (any && (!is_interface(any->type) || knows_default_methods(probe->from))) named = any;
    if (!named || probe->from == probe->tangle->nodes) {
        call(probe);
        return;
    }
    /* The verifier lets any object pass for an interface. */
    bool is_foreign = is_interface(probe->from->type) && CHANCE(probe, 40);
    push_instance(probe, is_foreign ? pick_node(probe->tangle) : probe->from);
    if (wants_handle(probe)) {
        /* No verifier keeps a handle from naming an indirect superinterface. */
        const Node *other = pick_node(probe->tangle);
        if (probe->from->ancestors & other->bit) named = other;
        call_through_handle(probe, REF_invokeSpecial, tangled_method(probe->tangle, named), probe->from);
    } else {
        emit_symbol(probe->code, OP_invokespecial, tangled_method(probe->tangle, named));
    }
}

static void use_field(const Probe *probe) {
    const Node *named = CHANCE(probe, 30) && probe->from->field ? probe->from : pick_named(probe, true);
    const Symbol *field = symbol_member(probe->code->arena, CONSTANT_Fieldref, named->klass->name, TANGLED_FIELD, "I");
    bool is_static = goes_static(probe, named, true);
    if (!is_static) push_receiver(probe, named, true);
    if (CHANCE(probe, 45)) {
        if (!is_static) emit(probe->code, OP_dup);
        emit_int(probe->code, BETWEEN(probe, 20, 99));
        emit_symbol(probe->code, is_static ? OP_putstatic : OP_putfield, field);
    }
    if (wants_handle(probe))
        call_through_handle(probe, is_static ? REF_getStatic : REF_getField, field, is_static ? NULL : named);
    else
        emit_symbol(probe->code, is_static ? OP_getstatic : OP_getfield, field);
}

/* An interface also has the public methods of Object. */
static void call_object_method(const Probe *probe) {
    const Node *named = pick_node(probe->tangle);
    emit_plain_new(probe->code, pick_subtype(probe, named)->klass->name);
    emit(probe->code, OP_dup);
    Opcode opcode = is_interface(named->type) ? OP_invokeinterface : OP_invokevirtual;
    emit_member(probe->code, opcode, named->klass->name, "equals", "(" OBJECT ")Z");
}

static const char *pick_class_name(const Probe *probe, bool as_array) {
    const char *name = CHANCE(probe, 6) ? MISSING_CLASS : pick_node(probe->tangle)->klass->name;
    return as_array ? arena_format(probe->code->arena, "[L%s;", name) : name;
}

/* Of an object, or of an array, whose making initialises nothing. */
static void test_type(const Probe *probe) {
    bool as_array = allows(probe->tangle->program, FEATURE_ARRAYS) && CHANCE(probe, 40);
    if (as_array) {
        emit_int(probe->code, 1);
        emit_class(probe->code, OP_anewarray, pick_class_name(probe, false));
    } else {
        emit_plain_new(probe->code, pick_class_name(probe, false));
    }
    if (as_array && CHANCE(probe, 40)) {
        emit(probe->code, OP_dup);
        emit_int(probe->code, 0);
        emit_plain_new(probe->code, pick_class_name(probe, false));
        emit(probe->code, OP_aastore);
    }
    if (CHANCE(probe, 30)) emit_class(probe->code, OP_checkcast, pick_class_name(probe, as_array));
    emit_class(probe->code, OP_instanceof, pick_class_name(probe, as_array));
}

/* Each leaves an int. */
static void (*const uses_of_tangle[])(const Probe *) = {
    call,         call,      call,      call,      call,      call,      special_call,       special_call,
    special_call, use_field, use_field, use_field, test_type, test_type, call_object_method, call_at_shared_site,
};

static bool can_hold_probe(const Node *node) {
    return node->klass->access & ACC_PUBLIC && (!is_interface(node->type) || knows_default_methods(node));
}

void add_linkage_probes(Program *program) {
    Tangle tangle;
    add_tangle(program, &tangle);
    for (int left = BETWEEN(program, 3, 7); left > 0; left--) {
        const Node *from = pick_node(&tangle);
        /* The host runs first, and so its probes are the ones that start initialisers. */
        if (!can_hold_probe(from) || CHANCE(program, uses(program, FEATURE_INITIALISERS) ? 50 : 25))
            from = tangle.nodes;
        /* With a parameter it is called again, and must fail or succeed as it did the first time. */
        Builder code = add_driven_method(program, from->klass, CHANCE(program, 20) ? "(I)I" : "()I");
        PICK(program, uses_of_tangle)(&(Probe){&tangle, program->random, from, &code, false, USUAL_NULL_PERCENT});
        emit(&code, OP_ireturn);
    }
}

void add_selection_probes(Program *program) {
    Tangle tangle;
    add_lineage(program, &tangle);
    const Node *last = &tangle.nodes[tangle.count - 1];
    for (const Node *named = tangle.nodes + 1; named < last; named++) {
        if (!(last->ancestors & named->bit)) continue;
        Builder code = add_driven_method(program, last->klass, "()I");
        emit_plain_new(&code, last->klass->name);
        emit_symbol(&code, is_interface(named->type) ? OP_invokeinterface : OP_invokespecial,
                    tangled_method(&tangle, named));
        emit(&code, OP_ireturn);
    }
}

void add_bold_linkage_probe(Program *program) {
    static void (*const uses[])(const Probe *) = {call, special_call, use_field, use_field};
    Tangle tangle;
    add_tangle(program, &tangle);
    /* The last classes have the most ancestors. */
    const Node *from = &tangle.nodes[tangle.count - 1];
    if (CHANCE(program, 25)) from = pick_node(&tangle);
    if (!can_hold_probe(from)) from = tangle.nodes;
    Builder code = add_driven_method(program, from->klass, "()I");
    PICK(program, uses)(&(Probe){&tangle, program->random, from, &code, true, USUAL_NULL_PERCENT});
    emit(&code, OP_ireturn);
}

void add_unverifiable_linkage_probes(Program *program) {
    Tangle tangle;
    add_tangle(program, &tangle);
    const Node *spoilt = &tangle.nodes[tangle.count - 1];
    const char *name = fresh_name(program, 'm');
    Builder code = add_plain_method(program, spoilt->klass, ACC_PUBLIC | ACC_FINAL, name, "()I");
    code.code->stack_map = STACK_MAP_ABSENT;
    code.code->max_stack = code.code->max_locals = (Limit){true, 1};
    /* A JVM that prepares this for running, unverified, looks up a type that does not exist. */
    emit_int(&code, 0);
    emit_value(&code, OP_newarray, 0);
    emit(&code, OP_ireturn);

    code = add_driven_method(program, program->host->klass, "()I");
    emit(&code, OP_aconst_null);
    emit_member(&code, OP_invokevirtual, spoilt->klass->name, name, "()I");
    emit(&code, OP_ireturn);
    for (int left = BETWEEN(program, 2, 4); left > 0; left--) {
        code = add_driven_method(program, program->host->klass, "()I");
        PICK(program,
             uses_of_tangle)(&(Probe){&tangle, program->random, tangle.nodes, &code, false, HIGH_NULL_PERCENT});
        emit(&code, OP_ireturn);
    }
}
