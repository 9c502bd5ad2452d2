/* Encodes a list of instructions, and gives its labels their offsets. */
#pragma once

#include "fuzz/model/model.h"
#include "fuzz/model/pool.h"

enum { UNBOUND = -1 };
enum { LONGEST_CODE = 1 << 20 }; /* well past the format's limit, which a case may break on purpose */

typedef struct {
    Bytes code;
    uint32_t *insn_offsets; /* one for each instruction of the list */
    int32_t *label_offsets; /* by label, or UNBOUND */
    Label label_count;
} CodeLayout;

/* A branch that cannot reach its target becomes a goto_w, or jumps over one. Returns NULL, or why it failed. */
const char *layout_code(Arena *arena, Pool *pool, const InsnList *insns, Label label_count, CodeLayout *layout);

static inline int32_t label_offset(const CodeLayout *layout, Label label) {
    return layout->label_offsets && label <= layout->label_count ? layout->label_offsets[label] : UNBOUND;
}

/* The right last two bytes of an invokeinterface or invokedynamic. */
uint16_t usual_call_operands(const Insn *call);
