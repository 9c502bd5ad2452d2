/* The linker sends the calls that -fsanitize-coverage=trace-pc-guard,pc-table inserts here, and not to the engine. So
 * one build of the VM serves both engines, and its edges can be switched off while it runs code that is not the case's.
 */
#include "fuzz/targets/feedback.h"

#include "vm/base/memory.h"

#include <string.h>

Feedback feedback;
_Thread_local bool feedback_is_on;

static const uint32_t *first_guard;

void number_edges(const uint32_t *first, const uint32_t *end) __asm__("__wrap___sanitizer_cov_trace_pc_guard_init");
void note_sites(const EdgeSite *first, const EdgeSite *end) __asm__("__wrap___sanitizer_cov_pcs_init");
void take_edge(const uint32_t *guard) __asm__("__wrap___sanitizer_cov_trace_pc_guard");

void number_edges(const uint32_t *first, const uint32_t *end) {
    feedback_is_on = true;
    feedback.edge_count = (size_t)(end - first);
    if (feedback_length() > FEEDBACK_SIZE) fatal("%zu edges do not fit the feedback map", feedback.edge_count);
    first_guard = first;
}

void note_sites(const EdgeSite *first, const EdgeSite *end) { feedback.sites = first; }

/* An edge goes by its guard's address, as reading the guard would often miss the cache. */
void take_edge(const uint32_t *guard) {
    if (feedback_is_on) feedback.map[BEHAVIOUR_SIZE + (guard - first_guard)] = 1;
}

void feedback_clear(void) { memset(feedback.map, 0, feedback_length()); }

bool feedback_has_news(void) {
    uint8_t news = 0;
    for (size_t i = 0, length = feedback_length(); i < length; i++) news |= feedback.map[i] & ~feedback.seen[i];
    return news;
}

void feedback_remember(void) {
    for (size_t i = 0; i < feedback_length(); i++) {
        *(i < BEHAVIOUR_SIZE ? &feedback.seen_behaviours : &feedback.seen_edges) += feedback.map[i] > feedback.seen[i];
        feedback.seen[i] |= feedback.map[i];
    }
}
