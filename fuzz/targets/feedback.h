/* What a run of a target did, as one map for any engine: a byte for each edge of the VM's code, and bytes for what the
 * case itself did. A byte is 1 if the thing happened. How often is left out, as that goes with the size of a case. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FEEDBACK_SIZE = 1 << 18, BEHAVIOUR_SIZE = 1 << 14 };

/* A row of the compiler's table of edges. */
typedef struct {
    uintptr_t address, flags;
} EdgeSite;

typedef struct {
    uint8_t map[FEEDBACK_SIZE];  /* behaviours, and then edges */
    uint8_t seen[FEEDBACK_SIZE]; /* by the runs that were remembered */
    unsigned seen_behaviours, seen_edges;
    const EdgeSite *sites;
    size_t edge_count;
    bool is_on;
    bool must_be_stable; /* the engine runs the inputs that it keeps again, and expects the same map */
} Feedback;

#pragma GCC visibility push(default)

extern Feedback feedback;

/* A run lies between these two, and `on` says whether edges count from its start. The map is ready after it. */
void feedback_begin(bool on);
void feedback_end(void);

/* Sets whether the edges taken from now on count, and returns whether they did. */
bool feedback_switch(bool on);

/* Whether the map has something that no remembered one had. A run that does may only have been the first to need a part
 * of the JDK, and so is repeated if the map must be stable. */
bool feedback_has_news(void);
void feedback_remember(void);

#pragma GCC visibility pop

/* The part of the map that is in use, in whole words. */
static inline size_t feedback_length(void) { return (BEHAVIOUR_SIZE + feedback.edge_count + 7) / 8 * 8; }
