/* A random hierarchy of classes and interfaces, each of which may declare the one method and the one field, with any
 * flags. All of them link; what a use of the members does is for the JVM to work out. */
#pragma once

#include "fuzz/gen/program.h"

#define TANGLED_METHOD "m" /* ()I */
#define TANGLED_FIELD "f"  /* I */

enum { MOST_NODES = 8 };

typedef struct Node {
    const Type *type;
    ClassModel *klass;
    const struct Node *parent;
    unsigned bit, ancestors, direct_supertypes; /* sets of nodes; a node is among its own ancestors */
    const MemberModel *method, *field;          /* or NULL */
} Node;

/* The first node is the host, which has no part in the inheritance. */
typedef struct {
    Program *program;
    Random *random;
    Node nodes[MOST_NODES];
    int count;
    bool is_lineage;
    uint16_t theme; /* flags that many of the classes' methods have, so that they come in runs; or 0 */
} Tangle;

/* Up to six classes and interfaces, with initialisers, a nest and a sealed one as the features say. */
void add_tangle(Program *program, Tangle *tangle);
/* One line of classes under interfaces. Most of its methods are static or private, and in a selection's way. */
void add_lineage(Program *program, Tangle *tangle);

/* Before version 52 an interface has no code but its initialiser, and only invokeinterface takes an
 * InterfaceMethodref. */
static inline bool knows_default_methods(const Node *node) { return node->klass->major_version >= 52; }

/* Any node but the host. */
const Node *pick_node(Tangle *tangle);
/* The method as a member of `named`, with the tag that suits that. */
const Symbol *tangled_method(Tangle *tangle, const Node *named);
/* A supertype that invokespecial in `node` may name, or NULL. */
const Node *pick_special_target(Tangle *tangle, const Node *node);
