#include "harness/compare/locking.h"

#include "fuzz/model/symbol.h"

/* Deeper counts are taken as the deepest, so that loops end. */
enum { FEWEST_HELD = -1, MOST_HELD = 6 };

typedef struct {
    uint32_t offset;
    int held;
} Point;

typedef struct {
    const Code *code;
    uint8_t *reached; /* for each offset, a bit for each count of monitors held */
    VEC(Point) pending;
} Walk;

static void reach(Walk *walk, int64_t offset, int held) {
    held = CLAMP(held, FEWEST_HELD, MOST_HELD);
    uint8_t bit = 1U << (held - FEWEST_HELD);
    if (offset < 0 || (size_t)offset >= walk->code->code.length || walk->reached[offset] & bit) return;
    walk->reached[offset] |= bit;
    VEC_PUSH(walk->pending, (Point){(uint32_t)offset, held});
}

/* Returns whether every exception is caught. */
static bool reach_handlers(Walk *walk, Point point) {
    const Code *code = walk->code;
    for (const ExceptionHandler *row = code->handlers; row < code->handlers + code->handler_count; row++) {
        if (point.offset < row->start || point.offset >= row->end) continue;
        reach(walk, row->handler, point.held);
        if (!row->catch_type) return true;
    }
    return false;
}

/* Returns whether the method may end here. */
static bool follow(Walk *walk, Point point, const Instruction *instruction) {
    Control control = opcode_table[instruction->opcode].control;
    int held = point.held + (instruction->opcode == OP_monitorenter) - (instruction->opcode == OP_monitorexit);
    bool caught = reach_handlers(walk, point);
    if (control == CONTROL_NEXT || control == CONTROL_BRANCH || control == CONTROL_JSR) {
        reach(walk, point.offset + instruction->length, held);
    }
    if (control >= CONTROL_BRANCH && control <= CONTROL_JSR) reach(walk, instruction->target, held);
    for (uint32_t i = 0; control == CONTROL_SWITCH && i < instruction->case_count; i++) {
        reach(walk, switch_target(instruction, i), held);
    }
    return control == CONTROL_RETURN || (control == CONTROL_THROW && !caught);
}

static bool may_end_off_balance(const MethodInfo *method, bool counts_releases) {
    if (!method->code) return false;
    g_autofree uint8_t *reached = xcalloc(method->code->code.length, 1);
    Walk walk = {.code = method->code, .reached = reached};
    reach(&walk, 0, 0);
    bool unbalanced = false;
    while (walk.pending.count && !unbalanced) {
        Point point = VEC_POP(walk.pending);
        Instruction instruction;
        if (!decode_instruction(walk.code->code, point.offset, &instruction) || !follow(&walk, point, &instruction))
            continue;
        unbalanced = point.held > 0 || (point.held < 0 && counts_releases);
    }
    VEC_FREE(walk.pending);
    return unbalanced;
}

/* A JVM may have left the method by the time that it throws, so a caller counts too. */
static bool takes_part(const CaseMethod *thrower, GHashTable *unbalanced) {
    const ClassFile *file = thrower->file;
    for (Instruction call = {0}; next_instruction(thrower->method, &call);) {
        if (call.opcode == OP_invokedynamic) return true;
        if (call.opcode < OP_invokevirtual || call.opcode > OP_invokeinterface ||
            !tag_is_member(pool_tag(file, call.index)))
            continue;
        MemberRef callee = pool_member(file, call.index);
        /* The JDK's frames are not named, and any but Object's may call back into the case. */
        const char *owner = pool_text(file, callee.owner);
        if (g_str_has_prefix(owner, "java/") && !g_str_equal(owner, "java/lang/Object")) return true;
        if (g_hash_table_contains(unbalanced, callee.name)) return true;
    }
    return may_end_off_balance(thrower->method, true);
}

bool may_throw_for_imbalance(const Scope *scope, const char *thrower) {
    g_autoptr(GHashTable) unbalanced = g_hash_table_new(g_str_hash, g_str_equal);
    /* One instruction may throw for what its callee did. */
    bool is_one = scope->extent == SCOPE_INSTRUCTION;
    const CaseMethod *methods = is_one ? scope->all.items : scope->methods.items;
    for (size_t i = 0; i < (is_one ? scope->all.count : scope->methods.count); i++) {
        const MethodInfo *method = methods[i].method;
        if (may_end_off_balance(method, method->access & ACC_SYNCHRONIZED))
            g_hash_table_add(unbalanced, (void *)method->name);
    }
    if (!g_hash_table_size(unbalanced)) return false;
    bool is_found = false;
    VEC_FOREACH (each, scope->methods) {
        g_autofree char *name = g_strdelimit(g_strconcat(each->file->name, ".", each->method->name, NULL), "/", '.');
        if (!is_one && g_strcmp0(name, thrower) != 0) continue;
        if (takes_part(each, unbalanced)) return true;
        is_found = true;
    }
    return !is_found && !is_one;
}
