/* Passes that cut runs of instructions out of a basic block, and keep the stack balanced. */
#include "harness/reduce/passes.h"
#include "harness/reduce/weight.h"

#include "vm/classfile/descriptor.h"

/* Whether a run of straight code can go on through this index. */
static bool is_straight(const CodeEdit *edit, uint32_t index) {
    return index < edit->count && edit->types[index].reached && insn_control(&edit->insns[index]) == CONTROL_NEXT;
}

static bool continues_run(const CodeEdit *edit, uint32_t index) {
    return is_straight(edit, index) && !edit->arrivals[skip_labels(edit, index)];
}

/* How deep the instruction reaches. */
static uint32_t floor_at(const CodeEdit *edit, uint32_t index) {
    return edit->types[index].depth - insn_pops(&edit->insns[index]);
}

static void bridge(CodeEdit *edit, uint32_t start, uint32_t end) {
    Builder builder;
    if (splice(edit, start, end, &builder)) emit_bridge(&builder, &edit->types[start], &edit->types[end]);
}

void cut_ranges(CodeEdit *edit) {
    bool *chosen = ARENA_NEW(&edit->draft->scratch, bool, edit->count + 1);
    for (uint32_t i = 0; i < edit->count; i++)
        chosen[i] = is_live(edit, i) && is_straight(edit, i) && draft_takes(edit->draft);
    for (uint32_t start = 0; start < edit->count; start++) {
        if (!chosen[start]) continue;
        uint32_t end = start + 1;
        while (continues_run(edit, end) && chosen[skip_labels(edit, end)]) end = skip_labels(edit, end) + 1;
        while (end > start && !can_bridge(&edit->types[start], &edit->types[end])) end--;
        if (end == start) continue;
        bridge(edit, start, end);
        start = end - 1;
    }
}

void cut_windows(CodeEdit *edit) {
    for (uint32_t start = 0; start < edit->count; start++) {
        if (!is_live(edit, start) || !is_straight(edit, start)) continue;
        uint32_t end = start + 1;
        int length = 1;
        for (; length < edit->draft->variant && continues_run(edit, end) && is_straight(edit, skip_labels(edit, end));
             length++)
            end = skip_labels(edit, end) + 1;
        if (length == edit->draft->variant && can_bridge(&edit->types[start], &edit->types[end]) &&
            draft_takes(edit->draft))
            bridge(edit, start, end);
    }
}

/* An instruction together with those in its block that make its operands. */
typedef struct {
    uint32_t start, end;
    uint32_t floor; /* it leaves the stack alone up to here */
} Span;

typedef VEC(Span) SpanList;

/* Outer spans come before those inside them. */
static int compare_spans(const void *a, const void *b) {
    const Span *first = a, *second = b;
    return first->start != second->start ? (int)first->start - (int)second->start : (int)second->end - (int)first->end;
}

static SpanList find_spans(const CodeEdit *edit) {
    SpanList spans = {0}, open = {0}; /* those that are not yet inside another */
    for (uint32_t i = 0; i < edit->count; i++) {
        if (!is_live(edit, i)) continue;
        if (edit->arrivals[i] || !is_straight(edit, i)) open.count = 0;
        if (!is_straight(edit, i)) continue;
        Span span = {i, i + 1, floor_at(edit, i)};
        while (edit->types[span.start].depth > span.floor && open.count) {
            Span operand = VEC_POP(open);
            span.start = operand.start;
            span.floor = MIN(span.floor, operand.floor);
        }
        LIST_PUSH(&edit->draft->scratch, open, span);
        LIST_PUSH(&edit->draft->scratch, spans, span);
    }
    if (spans.count) qsort(spans.items, spans.count, sizeof(Span), compare_spans);
    return spans;
}

/* The type of the one value that the span leaves, or 0. */
static char result_type(const CodeEdit *edit, const Span *span) {
    const InsnTypes *after = &edit->types[span->end];
    return after->reached && after->depth > span->floor && value_start(after, after->depth) == span->floor
               ? item_letter(&after->stack[span->floor])
               : 0;
}

void cut_statements(CodeEdit *edit) {
    SpanList spans = find_spans(edit);
    VEC_FOREACH (span, spans)
        if (!result_type(edit, span) && can_bridge(&edit->types[span->start], &edit->types[span->end]) &&
            draft_takes(edit->draft))
            bridge(edit, span->start, span->end);
}

/* The replacement starts with the stack at the span's floor. */
static bool replace_if_taken(CodeEdit *edit, const Span *span, Builder *builder) {
    if (!splice_if_taken(edit, span->start, span->end, builder)) return false;
    emit_pops(builder, &edit->types[span->start], span->floor);
    return true;
}

/* Returns false if the pass has no value for it. */
static bool chosen_value(const CodeEdit *edit, const Span *span, char type, uint64_t *bits) {
    int variant = edit->draft->variant;
    if (variant == VALUE_ZERO || variant == VALUE_ONE) {
        *bits = bits_of_whole(type, variant == VALUE_ONE);
        return true;
    }
    const SeenValues *seen = facts_values(edit->draft->facts, site_at(edit, span->end - 1));
    const ProbedValue *value = !seen ? NULL : variant == VALUE_FIRST_SEEN ? &seen->first : &seen->last;
    if (value) *bits = value->bits;
    return value && value->type == (type == 'L' ? 'N' : type);
}

/* Replaces a short expression by one of the constants in it. */
void hoist_constants(CodeEdit *edit) {
    enum { LONGEST_SPAN = 16 };
    SpanList spans = find_spans(edit);
    VEC_FOREACH (span, spans) {
        for (uint32_t i = span->start; i + 1 < span->end && span->end - span->start <= LONGEST_SPAN; i++) {
            char type;
            uint64_t bits;
            Builder builder;
            if (!insn_constant(&edit->insns[i], &type, &bits) || type != result_type(edit, span) ||
                !replace_if_taken(edit, span, &builder))
                continue;
            emit_bits(&builder, type, bits);
        }
    }
}

void fold_expressions(CodeEdit *edit) {
    SpanList spans = find_spans(edit);
    VEC_FOREACH (span, spans) {
        char type = result_type(edit, span), constant_type;
        uint64_t bits;
        const Insn *last = &edit->insns[span->end - 1];
        Builder builder;
        if (!type || last->opcode == OP_aconst_null || insn_constant(last, &constant_type, &bits) ||
            !chosen_value(edit, span, type, &bits) || !replace_if_taken(edit, span, &builder))
            continue;
        if (type == 'L' && edit->draft->variant == VALUE_ONE)
            emit_string(&builder, "");
        else
            emit_bits(&builder, type, bits);
    }
}

/* Drops an expression whose value is only popped, or is still on the stack when the method ends. */
void drop_unused_values(CodeEdit *edit) {
    SpanList spans = find_spans(edit);
    VEC_FOREACH (span, spans) {
        if (!result_type(edit, span)) continue;
        uint32_t top = edit->types[span->end].depth, user = span->end;
        while (is_straight(edit, user) && floor_at(edit, user) >= top) user++;
        if (!is_live(edit, user)) continue;
        bool popped = edit->insns[user].opcode == OP_pop || edit->insns[user].opcode == OP_pop2;
        Builder builder;
        if ((!popped && floor_at(edit, user) < top) || !replace_if_taken(edit, span, &builder)) continue;
        if (popped && splice(edit, user, user + 1, &builder) && insn_pops(&edit->insns[user]) > top - span->floor)
            emit(&builder, OP_pop);
    }
}

/* For code whose defect keeps it from being edited by its types, and for what follows a jsr that never returns. */
void delete_instructions(CodeEdit *edit) {
    Builder nothing;
    for (uint32_t i = 0; i < edit->count; i++)
        if (edit->insns[i].opcode != PSEUDO_LABEL && !(is_live(edit, i) && code_is_regular(edit->code)))
            splice_if_taken(edit, i, i + 1, &nothing);
}
