/* Parts of a case that bring methods or classes of their own. Where one provokes an error whose class or place is a
 * JVM's choice, the error goes all the way to the driver, so that a verdict can name it. */
#pragma once

#include "fuzz/gen/program.h"

/* Has the case's loader load the classes of intrinsics, as a JVM may wait for before it takes a call for one. */
void add_library_warm_up(Program *program);

/* One for each feature that is a scene; see features.def. */
void add_idiom_methods(Program *program);
void add_collections(Program *program);
void add_loaders(Program *program);
void add_linkage_probes(Program *program);
void add_unbalanced_monitors(Program *program);
void add_handle_call(Program *program);
void add_dynamic_call(Program *program);
void add_dynamic_constant(Program *program);

/* The scenes that quirks set up. */
void add_exact_math(Program *program);
/* From the last class of a line, a call of the one method through each interface and superclass. */
void add_selection_probes(Program *program);
/* One use of a superclass's member, with no regard for the verifier's rules on protected access and super calls. */
void add_bold_linkage_probe(Program *program);
/* Uses, often on null, of a hierarchy in which one class fails verification. Only some of them link it. */
void add_unverifiable_linkage_probes(Program *program);
/* A value of one random type, or of two that meet, is used as a third. */
void add_blind_assignment(Program *program);
/* Subroutines that call and jump into each other, and change the types of locals that others read. */
void add_blind_subroutines(Program *program);

/* These two may leave the case invalid, and return the name of what they did. */
const char *add_quirk(Program *program);
/* Changes one limit of a method that is there, or of one that it adds. */
const char *add_limit_probe(Program *program);
