/* The pieces that methods are made of. A construct is a small function in a family's table. It writes a value, a
 * condition or a statement, asking the functions here for its parts, or it declines before it has written anything. */
#pragma once

#include "fuzz/gen/body.h"

/* Exactly one of the functions is set. A table ends with a weight of 0. */
typedef struct {
    int weight;
    FeatureSet needs;
    /* Pushes a value; see push_value. It is asked only for the types in `gives`: I, J, F, D, and A for references. */
    bool (*value)(Body *body, const Type *type);
    const char *gives;
    /* Jumps to `target` or falls through, and leaves the stack as it was. */
    bool (*condition)(Body *body, Label target);
    /* Leaves the stack as it was, and may declare variables. Its end can be reached. */
    bool (*statement)(Body *body);
} Construct;

extern const Construct arithmetic_constructs[], variable_constructs[], shuffle_constructs[], branch_constructs[],
    loop_constructs[], exception_constructs[], subroutine_constructs[], array_constructs[], object_constructs[],
    call_constructs[], library_constructs[], intrinsic_constructs[], monitor_constructs[], collection_constructs[];

/* Chooses the constructs that the program's features allow, and favours a few of them. */
void plan_constructs(Program *program);

/* Pushes a dependable value: one of a narrow type is in its range, a reference is not null, and an array is of exactly
 * that type and has at least the program's array_length. Only a risk that was taken breaks this. */
void push_value(Body *body, const Type *type);
/* Likewise, but a variable, a constant or a new object, with nothing nested. */
void push_leaf(Body *body, const Type *type);
/* A value for a use that cannot fail: it may be null, and an int may be out of its narrow type's range. */
void push_any(Body *body, const Type *type);
/* A value for a use that throws on null, which it is where a risk is taken. */
void push_target(Body *body, const Type *type);
void emit_condition(Body *body, Label target);
/* At least one statement and at most `most`, in a scope of their own. */
void emit_block(Body *body, int most);
/* A block that runs while the caller keeps something on the stack. */
void emit_block_over_stack(Body *body, int most);
/* A block that runs so many times, and is left only by its end or by an exception. */
void emit_confined_block(Body *body, int times);
/* Writes the whole of a method's code, from where the body stands. */
void fill_body(Body *body);

/* Whether to write something that may throw: often under a handler, and seldom elsewhere. */
bool take_risk(Body *body);
/* Whether a statement may stand here, inside a value. */
bool may_nest_statements(const Body *body);
/* Whether this place may run so many times more often. */
bool may_repeat(const Body *body, int times);
