/* The counts of one run, as OUT/runs holds them. Any thread may add to them. */
#pragma once

#include "harness/compare/bench.h"
#include "harness/findings/specimen.h"
#include "harness/store/json.h"

typedef struct Tally Tally;

Tally *tally_new(const char *command, const Panel *panel);
void tally_free(Tally *tally);

/* Adds to a count in a group, or to one of the plain counts if `group` is NULL. */
void tally_add(Tally *tally, const char *group, const char *name, uint64_t amount);
/* Without a name, how many counts the group has. */
uint64_t tally_get(Tally *tally, const char *group, const char *name);
void tally_set_figure(Tally *tally, const char *name, double value);

/* Counts a compared case, by its final judgement and by what the oracle and any compiler made of it. */
void tally_case(Tally *tally, const Specimen *specimen, const Comparison *comparison, Judgement judgement);

/* Adds a point to the plots, if one is due. */
void tally_sample(Tally *tally, double seconds);
/* Returns a copy that is newer than any before it. */
json_t *tally_snapshot(Tally *tally, double seconds, bool finished);
