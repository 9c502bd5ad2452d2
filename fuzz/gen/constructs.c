#include "fuzz/gen/constructs.h"

#include "fuzz/gen/arrays.h"
#include "fuzz/gen/numbers.h"
#include "fuzz/gen/objects.h"

static const Construct *const families[] = {
    arithmetic_constructs, variable_constructs,   shuffle_constructs,   branch_constructs,     loop_constructs,
    exception_constructs,  subroutine_constructs, array_constructs,     object_constructs,     call_constructs,
    library_constructs,    monitor_constructs,    intrinsic_constructs, collection_constructs,
};

/* The menus of values come first, in this order. */
static const char value_letters[] = "IJFDA";
enum { MENU_REFERENCE = 4, MENU_CONDITION, MENU_STATEMENT, MENU_COUNT };
enum { LONGEST_MENU = 64, ATTEMPTS = 8, DEEPEST_VALUE = 4, DEEPEST_STATEMENT = 4, FAVOUR = 5 };

typedef struct {
    const Construct *constructs[LONGEST_MENU];
    int ends[LONGEST_MENU]; /* running sums of the weights */
    int count;
} Menu;

typedef struct Menus {
    Menu of[MENU_COUNT];
} Menus;

static void offer(Menu *menu, const Construct *construct, int weight) {
    if (menu->count == LONGEST_MENU) fatal("the generator has more constructs than its menus hold");
    menu->constructs[menu->count] = construct;
    menu->ends[menu->count] = weight + (menu->count ? menu->ends[menu->count - 1] : 0);
    menu->count++;
}

static int value_menu(char letter) { return (int)(strchr(value_letters, letter) - value_letters); }

void plan_constructs(Program *program) {
    Menus *menus = ARENA_NEW(program->arena, Menus, 1);
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        for (const Construct *construct = families[i]; construct->weight; construct++) {
            if (construct->needs & ~program->features) continue;
            int weight = construct->weight * (CHANCE(program, 10) ? FAVOUR : 1);
            if (construct->condition) offer(&menus->of[MENU_CONDITION], construct, weight);
            if (construct->statement) offer(&menus->of[MENU_STATEMENT], construct, weight);
            for (const char *letter = construct->gives; letter && *letter; letter++)
                offer(&menus->of[value_menu(*letter)], construct, weight);
        }
    }
    program->menus = menus;
}

static const Construct *choose(Body *body, int which) {
    const Menu *menu = &body->program->menus->of[which];
    int point = random_below(body->random, (size_t)menu->ends[menu->count - 1]), index = 0;
    while (menu->ends[index] <= point) index++;
    body->cost += body->repeats;
    return menu->constructs[index];
}

void push_leaf(Body *body, const Type *type) {
    const Variable *variable = CHANCE(body, is_reference(type) ? 88 : 65) ? pick_variable(body, type, TO_READ) : NULL;
    /* An array of a subtype would refuse some stores. */
    if (variable && (!type->element || variable->type == type))
        load_variable(body, variable);
    else if (type->element)
        push_new_array(body, type);
    else if (is_reference(type))
        push_new_object(body, type);
    else
        emit_bits(body->code, type->letter, hard_number(body->random, type->letter));
}

static void push_narrowed(Body *body, const Type *type) {
    push_value(body, &int_type);
    if (type == &boolean_type) emit_int(body->code, 1);
    emit(body->code, type == &boolean_type ? OP_iand
                     : type == &byte_type  ? OP_i2b
                     : type == &char_type  ? OP_i2c
                                           : OP_i2s);
}

void push_value(Body *body, const Type *type) {
    bool done = false;
    int leaf_share = is_reference(type) ? 60 : 22 * body->depth;
    if (body->depth < DEEPEST_VALUE && !is_spent(body) && !CHANCE(body, leaf_share)) {
        if (is_narrow(type)) {
            push_narrowed(body, type);
            return;
        }
        int menu = is_reference(type) ? MENU_REFERENCE : value_menu(type->letter);
        body->depth++;
        body->held++;
        for (int attempt = 0; attempt < ATTEMPTS && !done; attempt++) done = choose(body, menu)->value(body, type);
        body->held--;
        body->depth--;
    }
    if (!done) push_leaf(body, type);
}

void push_any(Body *body, const Type *type) {
    if (!is_reference(type)) {
        push_value(body, is_narrow(type) && uses(body->program, FEATURE_NARROWING) ? &int_type : type);
        return;
    }
    const Variable *variable = CHANCE(body, 35) ? pick_variable(body, type, TO_READ_ANY) : NULL;
    if (variable)
        load_variable(body, variable);
    else if (CHANCE(body, 20))
        emit(body->code, OP_aconst_null);
    else
        push_value(body, type);
}

void push_target(Body *body, const Type *type) {
    if (CHANCE(body, 50) && take_risk(body))
        push_any(body, type);
    else
        push_value(body, type);
}

void emit_condition(Body *body, Label target) {
    body->depth++;
    body->held++;
    while (!choose(body, MENU_CONDITION)->condition(body, target)) continue;
    body->held--;
    body->depth--;
}

static void emit_statement(Body *body) {
    /* Rows need not be in order, nor differ. */
    if (uses(body->program, FEATURE_DEBUG_TABLES)) mark_line(body->code, body->line += BETWEEN(body, -1, 4));
    bool done = false;
    if (body->nesting < DEEPEST_STATEMENT && !is_spent(body) && body->variable_count < MOST_VARIABLES / 2) {
        body->nesting++;
        for (int attempt = 0; attempt < ATTEMPTS && !done; attempt++)
            done = choose(body, MENU_STATEMENT)->statement(body);
        body->nesting--;
    }
    if (!done) observe_passing(body);
}

void emit_block(Body *body, int most) {
    Scope scope = open_scope(body);
    int count = BETWEEN(body, 1, most);
    do emit_statement(body);
    while (--count > 0 && !is_spent(body));
    close_scope(body, scope);
}

void emit_block_over_stack(Body *body, int most) {
    body->held++;
    emit_block(body, most);
    body->held--;
}

void emit_confined_block(Body *body, int times) {
    const Exit *exit = body->exit;
    bool confined = body->confined;
    body->exit = NULL;
    body->confined = true;
    body->repeats *= times;
    emit_block(body, 2);
    body->repeats /= times;
    body->confined = confined;
    body->exit = exit;
}

/* Gives some instructions a longer form than they need. */
static void vary_encodings(Body *body) {
    int share = BETWEEN(body, 5, 40);
    VEC_FOREACH (insn, body->code->code->insns) {
        if (!insn_is_real(insn)) continue;
        bool jump = insn->opcode == OP_goto || insn->opcode == OP_jsr || insn->opcode == OP_ret;
        bool local = opcode_table[insn->opcode].format == FORMAT_LOCAL || insn->opcode == OP_iinc;
        if (!(jump || local || insn->opcode == OP_ldc) || !CHANCE(body, jump ? 60 : share)) continue;
        insn->encoding = local && !jump && CHANCE(body, 25) ? ENCODING_PLAIN : ENCODING_WIDE;
    }
}

void fill_body(Body *body) {
    enum { LEAST_FOR_STATEMENTS = 20 };
    const Type *result = body->routine->result;
    bool wide = uses(body->program, FEATURE_WIDE);
    if (wide && CHANCE(body, 4)) body->next_slot = (uint16_t)BETWEEN(body, 250, 256);
    if (uses(body->program, FEATURE_DEBUG_TABLES)) mark_line(body->code, body->line = (uint16_t)BETWEEN(body, 50, 999));
    if (body->size >= LEAST_FOR_STATEMENTS && start_digest(body)) {
        while (!is_spent(body)) emit_statement(body);
        body->size += LEAST_FOR_STATEMENTS / 2;
    }
    if (result != &void_type) (is_reference(result) ? push_value : push_any)(body, result);
    close_scope(body, (Scope){0});
    emit_result(body);
    if (wide) vary_encodings(body);
}

bool take_risk(Body *body) {
    if (!uses(body->program, FEATURE_EXCEPTIONS)) return false;
    /* A throw costs as much as a thousand instructions. */
    return CHANCE(body, !body->guarded ? 3 : body->repeats > 1000 ? 1 : body->repeats > 16 ? 8 : 50);
}

bool may_nest_statements(const Body *body) {
    return body->digest_type && !body->constructing && body->nesting < DEEPEST_STATEMENT;
}

bool may_repeat(const Body *body, int times) { return body->repeats <= body->program->most_repeats / times; }
