/* What a mutation works on: a case's model, and one class and one method in it, picked at random. */
#pragma once

#include "fuzz/model/builder.h"
#include "fuzz/model/types.h"
#include "fuzz/mutate/mutate.h"

typedef struct {
    Arena *arena;
    Random *random;
    const MutateOptions *options;
    CaseModel model;
    ClassModel *klass;   /* changes to any other class are lost, but an edit may choose another */
    MemberModel *method; /* has code */
    CodeTypes types;     /* of `method`, for an EDIT_TYPED */
} Edit;

typedef enum {
    EDIT_CLASS, /* needs no method, and `method` may be NULL */
    EDIT_CODE,  /* the limits and frames stay as they were declared */
    EDIT_TYPED, /* they are computed anew */
} EditScope;

typedef struct {
    const char *name;
    int weight;
    EditScope scope;
    bool plain;                /* it brings in no feature that the case lacks, and so suits --without */
    bool (*apply)(Edit *edit); /* returns false if it finds nothing to change, and the model is then thrown away */
} Mutation;

typedef struct {
    const Mutation *rows;
    size_t count;
} MutationTable;

extern const MutationTable value_mutations, flow_mutations, call_mutations, splice_mutations, defect_mutations,
    declaration_mutations;

enum { NOWHERE = -1 };

/* The index of a random instruction of the method that `suits`, or NOWHERE. */
int edit_find(Edit *edit, bool (*suits)(const Edit *edit, size_t index));

static inline Insn *edit_insn(const Edit *edit, size_t index) { return &edit->method->code->insns.items[index]; }

/* For edit_find. The last two need types. */
bool is_real_insn(const Edit *edit, size_t index);
bool has_empty_stack(const Edit *edit, size_t index);
bool has_number_on_top(const Edit *edit, size_t index);

/* The letter of the value on top of the stack before an instruction, as item_letter gives it, or 0. */
char edit_top_letter(const Edit *edit, size_t index);

/* Code to be inserted, whose labels are the method's own. */
Builder edit_begin(Edit *edit);
void edit_insert(Edit *edit, size_t index, const Builder *snippet);
/* Binds a new label before an instruction, which moves that one place on. */
Label edit_label(Edit *edit, size_t index);
