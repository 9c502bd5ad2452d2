/* A method while its code is being generated: its variables, and how what it computes gets observed.
 *
 * A method with statements keeps a digest in a local. Each statement folds its value into that, each variable that was
 * written is folded in where its scope ends, and a return hands the digest on, in the result or in a static field. */
#pragma once

#include "fuzz/gen/program.h"

typedef struct {
    const Type *type; /* never a narrow one */
    uint16_t slot;
    bool fixed;    /* no construct but its maker may write it */
    bool doubtful; /* may hold what push_value would not give */
    bool written;
    int bound;   /* if not 0, the value is from 0 to bound - 1 */
    Label start; /* where the debug table has it begin, or 0 */
} Variable;

/* A place ahead that a statement may jump to. */
typedef struct Exit {
    Label label;
    int held;
    const struct Exit *outer;
} Exit;

enum { MOST_VARIABLES = 48 };

typedef struct {
    Program *program;
    Random *random;
    Builder *code, builder;
    const Type *owner;
    const Routine *routine;

    Variable variables[MOST_VARIABLES];
    int variable_count;
    uint16_t next_slot;
    const Type *digest_type; /* NULL in a method that is one expression */
    uint16_t digest_slot;

    size_t size;      /* the number of instructions at which to start closing */
    int depth;        /* of values within values */
    int nesting;      /* of statements within statements */
    int held;         /* grows with each construct that keeps something on the operand stack; 0 if that is empty */
    int guarded;      /* how many handlers cover this place */
    int constructing; /* how many objects on the stack await their constructor */
    bool confined;    /* in a synchronized block or a subroutine, which must be left by its end or by an exception */
    const Exit *exit; /* the innermost */
    int repeats;      /* how often this place may run in one call from the driver */
    int cost;         /* the sum of `repeats` over the constructs so far */
    uint16_t line;
} Body;

typedef struct {
    int variable_count;
    uint16_t next_slot;
} Scope;

/* Adds the method to `owner`, with `this` and the parameters as variables. The body must not be moved afterwards. */
void body_open(Body *body, Program *program, const Type *owner, const Routine *routine, int size);
/* The type that holds the program's digests. */
const Type *digest_type(const Program *program);
/* Gives the body a digest, which statements need, if it has a way to hand that on. */
bool start_digest(Body *body);
/* Returns the value on the stack, if the method has a result, and hands the digest on. */
void emit_result(Body *body);

Scope open_scope(const Body *body);
/* Observes the scope's written variables, and frees their slots for any other type. */
void close_scope(Body *body, Scope scope);
/* A slot that is the caller's alone until the scope closes. */
uint16_t reserve_slot(Body *body, const Type *type);
/* Pops a value into a new variable. */
Variable *declare(Body *body, const Type *type);

typedef enum { TO_READ, TO_READ_ANY, TO_WRITE } VariableUse;
/* A variable that gives a value of `type` (a dependable one, unless TO_READ_ANY) or takes one; or NULL. */
Variable *pick_variable(Body *body, const Type *type, VariableUse use);
void load_variable(Body *body, const Variable *variable);
void store_variable(Body *body, Variable *variable);

/* Pops a value, which may be null, into the digest. */
void observe(Body *body, const Type *type);
/* Notes in the digest that control came by here. */
void observe_passing(Body *body);

static inline bool is_spent(const Body *body) { return body->code->code->insns.count >= body->size; }
