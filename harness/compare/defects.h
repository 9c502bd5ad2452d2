/* What our own parser and verifier find wrong with a case. They explain a difference, and never decide one. */
#pragma once

#include "fuzz/model/case.h"
#include "vm/classfile/classfile.h"
#include "vm/flow/rules.h"

#include <glib.h>

/* Finds why the class is refused at definition or linking. Returns false if it is not. */
bool class_defect(const Case *classes, const char *name, ClassError *defect);

/* The names of the classes that defining and linking this one loads, its own too. Below, `among` is such a set, or NULL
 * for every class. */
GHashTable *classes_linked_with(const Case *classes, const char *name);
static inline bool is_among(GHashTable *among, const char *name) {
    return !among || g_hash_table_contains(among, name);
}

/* As class_defect, for the first class that has a defect that `counts`, or any if that is NULL. */
bool first_defect(const Case *classes, GHashTable *among, bool (*counts)(const ClassError *defect), ClassError *defect);

/* Every class below this one would climb the same supertypes again, so a search ends here. */
bool is_too_deep(const ClassError *defect);

/* NULL if the defect is not one that a verifier has found. */
const VerifyRuleInfo *broken_verify_rule(const ClassError *defect);

/* Whether the specification has verification find it, and not format checking or the rest of linking. */
bool is_verifiers(const ClassError *defect);

/* "max_stack" or "max_locals" if the class would be sound with more of it, and otherwise NULL. */
const char *limit_at_fault(const Case *classes, const char *name);

/* Whether a class of version 50 links by type inference alone. */
bool relies_on_failover(const Case *classes, GHashTable *among);
