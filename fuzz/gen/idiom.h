/* The runs of operations that are most frequent in real programs. They are those that our interpreter fuses, read from
 * the names of their steps in vm/interp/sequences.def. */
#pragma once

#include "fuzz/gen/library.h"
#include "fuzz/gen/program.h"

enum { LONGEST_IDIOM = 4, MOST_INPUTS = 4 };

typedef enum {
    MOVE_PLAIN,   /* `opcode` alone, which may be nop */
    MOVE_BRANCH,  /* `opcode` compares, unless it is nop, and `branch` jumps past the idiom */
    MOVE_FIELD,   /* `opcode` on a field that holds `held` */
    MOVE_ELEMENT, /* a load or store of an element that holds `held` */
    MOVE_GETTER,  /* `opcode` calls a method that returns such a field */
    MOVE_CALL,    /* `opcode` calls a method that logs its arguments */
    MOVE_CLASS,   /* `opcode` tests for `held`, or makes one */
    MOVE_LIBRARY, /* calls `member` */
    MOVE_RETURN,
} MoveKind;

/* Where an input comes from, in the letters of the steps' names. */
typedef enum { FROM_LOCAL = 'S', FROM_RESULT = 'A', FROM_CONSTANT = 'I' } Origin;

typedef struct {
    const Type *type;
    Origin origin;
    int32_t constant; /* if not 0, the one that it has to be */
} MoveInput;

typedef struct {
    MoveKind kind;
    Opcode opcode, branch;
    const LibraryMember *member;
    MoveInput inputs[MOST_INPUTS];
    int input_count;
    const Type *held, *result; /* or NULL */
    bool passes;               /* the result stays on the stack, for the next move; if not, it goes to a local */
} Move;

typedef struct {
    Move moves[LONGEST_IDIOM];
    int count;
} Idiom;

/* One at random, or as much of its start as has moves. The program must have every primitive type, and objects. */
Idiom pick_idiom(Program *program);
