/* Passes that straighten a method's control flow. */
#include "harness/reduce/passes.h"

#include "fuzz/model/graph.h"
#include "vm/classfile/descriptor.h"

static bool is_choice(const Insn *insn) {
    return insn_control(insn) == CONTROL_BRANCH || insn_control(insn) == CONTROL_SWITCH;
}

static void emit_operand_pops(Builder *builder, const CodeEdit *edit, uint32_t index) {
    emit_pops(builder, &edit->types[index], edit->types[index].depth - insn_pops(&edit->insns[index]));
}

/* Makes a branch or a switch always go to `target`, or on to the next instruction if that is 0. */
static void decide(CodeEdit *edit, uint32_t index, Label target) {
    Builder builder;
    if (!splice_if_taken(edit, index, index + 1, &builder)) return;
    emit_operand_pops(&builder, edit, index);
    if (target) emit_jump(&builder, OP_goto, target);
}

static bool never_runs(const CodeEdit *edit, uint32_t index) {
    return facts_unreached(edit->draft->facts, site_at(edit, index));
}

static void decide_as_seen(CodeEdit *edit, uint32_t index) {
    const Insn *insn = &edit->insns[index];
    bool may_go_on = insn_falls_through(insn) && !never_runs(edit, index + 1);
    Label only = 0;
    for (uint32_t i = 0; i < insn_target_count(insn); i++) {
        Label target = insn_target(insn, i);
        if (never_runs(edit, edit->positions[target])) continue;
        if (may_go_on || (only && only != target)) return;
        only = target;
    }
    if (only || may_go_on) decide(edit, index, only);
}

void skip_unreached_blocks(CodeEdit *edit) {
    for (uint32_t i = 0; i < edit->count; i++) {
        Builder builder;
        if (!is_live(edit, i)) continue;
        if (never_runs(edit, i) && insn_falls_through(&edit->insns[i])) {
            if (splice_if_taken(edit, i, i + 1, &builder)) emit_throw_null(&builder);
        } else if (is_choice(&edit->insns[i])) {
            decide_as_seen(edit, i);
        }
    }
    size_t count = edit->code->handlers.count;
    LIST_KEEP(handler, edit->code->handlers,
              !never_runs(edit, edit->positions[handler->handler]) || !draft_takes(edit->draft));
    edit->changed |= edit->code->handlers.count < count;
}

/* The type of the value on top of the stack: V if there is none, and 0 if no instruction can return it. */
static char top_type(const InsnTypes *types) {
    return types->depth ? item_letter(&types->stack[value_start(types, types->depth)]) : 'V';
}

static void return_other_type(CodeEdit *edit, char type) {
    edit->method->descriptor = descriptor_returning(&edit->draft->arena, edit->method->descriptor, type);
    for (uint32_t i = 0; i < edit->count; i++) {
        Builder builder;
        if (insn_control(&edit->insns[i]) == CONTROL_RETURN && splice(edit, i, i + 1, &builder))
            emit_zero_return(&builder, type);
    }
}

static void print_top(Builder *builder, char type) {
    emit_system_out(builder);
    emit(builder, type_slots(type) == 2 ? OP_dup_x2 : OP_swap);
    if (type_slots(type) == 2) emit(builder, OP_pop);
    emit_println(builder, type);
}

/* Returns whether the method's other places can still be edited. */
static bool end_at(CodeEdit *edit, uint32_t index) {
    char result = *descriptor_result(edit->method->descriptor), top = top_type(&edit->types[index]);
    bool prints = edit->draft->entry_class != NULL;
    int way = edit->draft->variant;
    Builder builder;
    if (way == END_WITH_TOP && (!top || *edit->method->name == '<' || (prints && strchr("LV", top)))) return true;
    if (!splice_if_taken(edit, index, index + 1, &builder)) return true;
    if (way == END_BY_THROW) {
        emit_throw_null(&builder);
    } else if (way == END_WITH_TOP && !prints) {
        emit_return(&builder, top);
        return_other_type(edit, top);
        return false;
    } else if (way == END_BY_RETURN && (top == result || (top == 'I' && strchr("ZBCS", result))) && top != 'L') {
        emit_return(&builder, result);
    } else {
        if (way == END_WITH_TOP) print_top(&builder, top);
        emit_zero_return(&builder, result);
    }
    return true;
}

void end_early(CodeEdit *edit) {
    for (uint32_t i = 0; i < edit->count; i++)
        if (is_live(edit, i) && !end_at(edit, i)) return;
}

/* Throws from an instruction's place, and so to its handlers, without the straight code that led there. */
void throw_instead(CodeEdit *edit) {
    for (uint32_t i = 0, start = 0; i < edit->count && edit->code->handlers.count; i++) {
        Builder builder;
        if (edit->arrivals[i]) start = i;
        if (is_live(edit, i) && splice_if_taken(edit, i, i + 1, &builder)) {
            emit_throw_null(&builder);
            if (start < i) splice(edit, start, i, &builder);
        }
        if (insn_control(&edit->insns[i]) != CONTROL_NEXT) start = i + 1;
    }
}

/* Has the method begin at a later block, or in a handler. */
void start_late(CodeEdit *edit) {
    uint32_t start = skip_labels(edit, 0);
    const InsnTypes *empty = &(InsnTypes){.reached = true};
    for (uint32_t i = edit->count; i-- > start + 1;) {
        Builder builder;
        if (!is_live(edit, i) || !edit->arrivals[i] || !can_bridge(empty, &edit->types[i]) ||
            !splice_if_taken(edit, start, start + 1, &builder))
            continue;
        emit_bridge(&builder, empty, &edit->types[i]);
        emit_jump(&builder, OP_goto, edit->insns[i - 1].target);
    }
}

void fall_through(CodeEdit *edit) {
    for (uint32_t i = 0; i < edit->count; i++) {
        if (!is_live(edit, i) || !insn_target_count(&edit->insns[i])) continue;
        Builder builder;
        if (can_bridge(&edit->types[i], &edit->types[i + 1]) && splice_if_taken(edit, i, i + 1, &builder))
            emit_bridge(&builder, &edit->types[i], &edit->types[i + 1]);
    }
}

/* Only forward, or a loop would never end. */
void always_jump(CodeEdit *edit) {
    for (uint32_t i = 0; i < edit->count; i++) {
        const Insn *insn = &edit->insns[i];
        for (uint32_t j = 0; is_live(edit, i) && is_choice(insn) && j < insn_target_count(insn); j++)
            if (edit->positions[insn_target(insn, j)] > i) decide(edit, i, insn_target(insn, j));
    }
}

/* A tableswitch that loses a case from its middle moves the later keys down, which the test may or may not allow. */
void drop_switch_cases(CodeEdit *edit) {
    VEC_FOREACH (insn, edit->code->insns) {
        if (insn_control(insn) != CONTROL_SWITCH) continue;
        SwitchCase *kept = ARENA_NEW(&edit->draft->arena, SwitchCase, insn->case_count);
        uint32_t count = 0;
        for (uint32_t i = 0; i < insn->case_count; i++)
            if (!draft_takes(edit->draft)) kept[count++] = insn->cases[i];
        if (count == insn->case_count || (!count && insn->opcode == OP_tableswitch)) continue;
        insn->cases = kept;
        insn->case_count = count;
        edit->changed = true;
    }
}

/* Replaces a goto by a copy of the short run of code that it leads to. */
void pull_up_targets(CodeEdit *edit) {
    enum { LONGEST_RUN = 32 };
    for (uint32_t i = 0; i < edit->count; i++) {
        if (!is_live(edit, i) || edit->insns[i].opcode != OP_goto) continue;
        uint32_t start = edit->positions[edit->insns[i].target], last = start;
        while (last < edit->count && last < start + LONGEST_RUN && insn_falls_through(&edit->insns[last])) last++;
        Builder builder;
        if (last == edit->count || last == start + LONGEST_RUN || !splice_if_taken(edit, i, i + 1, &builder)) continue;
        for (uint32_t j = start; j <= last; j++)
            if (edit->insns[j].opcode != PSEUDO_LABEL) emit_insn(&builder, edit->insns[j]);
    }
}

/* One jsr and every ret become gotos, with null for the return address. The other calls of subroutines go. */
void inline_subroutine(CodeEdit *edit) {
    Builder builder;
    uint32_t call = 0;
    while (call < edit->count &&
           !(edit->insns[call].opcode == OP_jsr && splice_if_taken(edit, call, call + 1, &builder)))
        call++;
    if (call == edit->count) return;
    Label back = ++edit->code->label_count;
    emit(&builder, OP_aconst_null);
    emit_jump(&builder, OP_goto, edit->insns[call].target);
    bind_label(&builder, back);
    for (uint32_t i = 0; i < edit->count; i++) {
        if (edit->insns[i].opcode == OP_jsr) splice(edit, i, i + 1, &builder);
        if (edit->insns[i].opcode == OP_ret && splice(edit, i, i + 1, &builder)) emit_jump(&builder, OP_goto, back);
    }
}

void drop_handlers(CodeEdit *edit) {
    size_t count = edit->code->handlers.count;
    LIST_KEEP(handler, edit->code->handlers, !draft_takes(edit->draft));
    edit->changed = edit->code->handlers.count < count;
}

void catch_everything(CodeEdit *edit) {
    VEC_FOREACH (handler, edit->code->handlers)
        if (handler->catch_type && draft_takes(edit->draft)) handler->catch_type = NULL;
}
