#include "harness/explain/listing.h"

#include "fuzz/model/outline.h"
#include "harness/cli/printed.h"
#include "vm/classfile/print.h"

#include <glib.h>

enum { MOST_TELLING_OPCODES = 3, LONGEST_LISTING = 32 << 10, BYTES_IN_A_ROW = 24 };

static void count_in_code(Bytes code, size_t *counts) {
    Instruction instruction;
    for (uint32_t at = 0; at < code.length && decode_instruction(code, at, &instruction); at += instruction.length) {
        counts[instruction.general]++;
    }
}

void count_opcodes(const Case *classes, size_t counts[OPCODE_COUNT]) {
    VEC_FOREACH (member, classes->classes) {
        Arena arena = {0};
        Outline outline = outline_class(&arena, member->bytes);
        VEC_FOREACH (method, outline.methods.parts) {
            VEC_FOREACH (attribute, method->attributes.parts) {
                if (!attribute->is_code) continue;
                const uint8_t *code = member->bytes.data + attribute->start + ATTRIBUTE_HEADER_SIZE + CODE_HEADER_SIZE;
                count_in_code((Bytes){code, read_u4(code - 4)}, counts);
            }
        }
        arena_free(&arena);
    }
}

size_t instruction_count(const Case *classes) {
    size_t counts[OPCODE_COUNT] = {0};
    count_opcodes(classes, counts);
    size_t total = 0;
    for (size_t opcode = 0; opcode < OPCODE_COUNT; opcode++) total += counts[opcode];
    return total;
}

static bool is_telling(Opcode opcode) {
    bool moves = opcode <= OP_aload_3 || (opcode >= OP_istore && opcode <= OP_astore_3) || opcode == OP_pop ||
                 opcode == OP_pop2 || opcode == OP_dup;
    return !moves && opcode != OP_goto && opcode_table[opcode].control != CONTROL_RETURN;
}

char *telling_opcodes(const size_t counts[OPCODE_COUNT]) {
    GString *names = g_string_new(NULL);
    unsigned found = 0;
    /* Calls, objects and subroutines come late in the table, and tell more than the arithmetic around them. */
    for (Opcode opcode = OPCODE_COUNT; opcode-- > 0 && found < MOST_TELLING_OPCODES;) {
        if (!counts[opcode] || !is_telling(opcode)) continue;
        if (found++) g_string_prepend_c(names, ' ');
        g_string_prepend(names, opcode_table[opcode].name);
    }
    return g_string_free(names, false);
}

static void print_malformed(FILE *out, const CaseClass *member, const ClassError *error) {
    print_text(out, member->name);
    fputs(" does not parse: ", out);
    print_text(out, error->message);
    for (size_t i = 0; i < MIN(member->bytes.length, LONGEST_LISTING); i++) {
        fprintf(out, "%s%02x", i % BYTES_IN_A_ROW ? " " : "\n  ", member->bytes.data[i]);
    }
    fputc('\n', out);
}

static void print_classes(FILE *out, const Case *classes) {
    VEC_FOREACH (member, classes->classes) {
        if (ftell(out) > LONGEST_LISTING) break;
        Arena arena = {0};
        ClassError error;
        const ClassFile *file = classfile_parse(&arena, member->bytes, 0, &error);
        if (file) print_class(out, file);
        if (!file) print_malformed(out, member, &error);
        arena_free(&arena);
    }
}

char *case_listing(const Case *classes) {
    g_autofree char *text = PRINTED(out, print_classes(out, classes));
    if (strlen(text) <= LONGEST_LISTING) return g_steal_pointer(&text);
    g_autofree char *start = g_utf8_make_valid(text, LONGEST_LISTING);
    return g_strconcat(start, "\n(cut here)\n", NULL);
}
