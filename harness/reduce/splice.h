/* Edits to one method's instructions. They are collected against the list as it was, and applied together. */
#pragma once

#include "fuzz/model/builder.h"
#include "fuzz/model/types.h"
#include "harness/reduce/draft.h"

typedef struct {
    Draft *draft;
    CaseHierarchy *hierarchy;
    ClassModel *klass;
    MemberModel *method;
    CodeModel *code;
    Site site; /* of the method */
    const Insn *insns;
    uint32_t count;
    const InsnTypes *types; /* NULL if the code has none */
    uint32_t needed_stack, needed_locals;
    const uint8_t *arrivals;
    const uint32_t *positions; /* of the labels */
    bool *replaced;
    CodeModel **replacements; /* by the index at which each starts */
    bool changed;             /* set this after any edit that is not a splice */
} CodeEdit;

CodeEdit code_edit_begin(Draft *draft, CaseHierarchy *hierarchy, Site method);
/* Applies the splices. In regular code it then drops what nothing reaches, and makes a zero of each load that has lost
 * its store. */
void code_edit_finish(CodeEdit *edit);

/* Asks draft_takes, and then claims the instructions from `start` up to `end` for a replacement that the caller emits.
 * Their labels stay. Returns false if the place is not chosen, or another splice has part of the range. */
bool splice_if_taken(CodeEdit *edit, uint32_t start, uint32_t end, Builder *replacement);
/* The same without asking. */
bool splice(CodeEdit *edit, uint32_t start, uint32_t end, Builder *replacement);

/* A real instruction that control can reach, in code that has types. */
static inline bool is_live(const CodeEdit *edit, uint32_t index) {
    return edit->types && index < edit->count && insn_is_real(&edit->insns[index]) && edit->types[index].reached;
}

/* The first index from this one on that is no label. */
uint32_t skip_labels(const CodeEdit *edit, uint32_t index);

static inline Site site_at(const CodeEdit *edit, uint32_t index) {
    return (Site){edit->site.klass, edit->site.method, skip_labels(edit, index)};
}

/* Whether pops and zeros can turn the one stack into the other, and the instructions that do. */
bool can_bridge(const InsnTypes *from, const InsnTypes *to);
void emit_bridge(Builder *builder, const InsnTypes *from, const InsnTypes *to);
/* Pops the stack down to `depth`. */
void emit_pops(Builder *builder, const InsnTypes *from, uint32_t depth);
/* Returns a zero of the type, or nothing for V. */
void emit_zero_return(Builder *builder, char type);
void emit_throw_null(Builder *builder);
/* A program shows a value by pushing it between these two. */
void emit_system_out(Builder *builder);
void emit_println(Builder *builder, char type);
