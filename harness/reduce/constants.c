/* Passes that make single instructions plainer. */
#include "harness/reduce/passes.h"
#include "harness/reduce/weight.h"

/* Values that might do as well, the plainest first. The last ones are about half way there. */
enum { RUNGS = 8 };

static void fill_ladder(char type, uint64_t bits, uint64_t ladder[RUNGS]) {
    static const int wholes[] = {0, 1, -1, 2, -2};
    for (size_t i = 0; i < COUNT_OF(wholes); i++) ladder[i] = bits_of_whole(type, wholes[i]);
    uint64_t *rung = ladder + COUNT_OF(wholes);
    if (type == 'F' || type == 'D') {
        int fraction_bits = type == 'F' ? 23 : 52;
        *rung++ = bits >> fraction_bits << fraction_bits;
        *rung++ = bits >> (fraction_bits - 1) << (fraction_bits - 1);
        *rung = bits >> fraction_bits / 2 << fraction_bits / 2;
        return;
    }
    int64_t value = type == 'J' ? (int64_t)bits : (int32_t)bits;
    uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value, sign = value < 0 ? UINT64_MAX : 1;
    uint64_t mask = type == 'J' ? UINT64_MAX : UINT32_MAX;
    unsigned length = g_bit_storage(magnitude);
    *rung++ = sign * (magnitude >> length / 2) & mask;
    *rung++ = sign * (magnitude & ((1ULL << (length + 1) / 2) - 1)) & mask;
    *rung = sign * (1ULL << (length - 1)) & mask;
}

void simplify_constants(CodeEdit *edit) {
    for (uint32_t i = 0; i < edit->count; i++) {
        char type;
        uint64_t bits, ladder[RUNGS];
        if (!insn_constant(&edit->insns[i], &type, &bits)) continue;
        fill_ladder(type, bits, ladder);
        Builder builder;
        for (size_t rung = 0; rung < RUNGS; rung++)
            if (constant_weight(type, ladder[rung]) < constant_weight(type, bits) &&
                splice_if_taken(edit, i, i + 1, &builder))
                emit_bits(&builder, type, ladder[rung]);
    }
}

void simplify_operands(CodeEdit *edit) {
    Draft *draft = edit->draft;
    VEC_FOREACH (insn, edit->code->insns) {
        if (insn->encoding != ENCODING_SHORTEST && draft_takes(draft)) insn->encoding = ENCODING_SHORTEST;
        if (insn->opcode == OP_iinc && insn->value != 1 && draft_takes(draft)) insn->value = 1;
        if (insn->opcode == OP_ldc && insn->symbol->tag == CONSTANT_String && *insn->symbol->text && draft_takes(draft))
            insn->symbol = symbol_text(&draft->arena, CONSTANT_String, "");
    }
}
