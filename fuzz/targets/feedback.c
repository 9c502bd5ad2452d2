/* The linker hands the counters that -fsanitize-coverage=inline-8bit-counters,pc-table makes to this file, and not to
 * the engine. So one build of the VM serves both engines, and what it counts in code that is not the case's can be
 * undone. That is much cheaper than a call at each edge which asks whether to count. */
#include "fuzz/targets/feedback.h"

#include "vm/base/memory.h"

#include <string.h>

Feedback feedback;

static uint8_t *counters, *const edges = feedback.map + BEHAVIOUR_SIZE;

void note_counters(uint8_t *first, const uint8_t *end) __asm__("__wrap___sanitizer_cov_8bit_counters_init");
void note_sites(const EdgeSite *first, const EdgeSite *end) __asm__("__wrap___sanitizer_cov_pcs_init");

void note_counters(uint8_t *first, const uint8_t *end) {
    counters = first;
    feedback.edge_count = (size_t)(end - first);
    if (feedback_length() > FEEDBACK_SIZE) fatal("%zu edges do not fit the feedback map", feedback.edge_count);
}

void note_sites(const EdgeSite *first, const EdgeSite *end) { feedback.sites = first; }

/* While the feedback is off, the map holds the counts that it had. */
bool feedback_switch(bool on) {
    bool was_on = feedback.is_on;
    if (on != was_on && counters) memcpy(on ? counters : edges, on ? edges : counters, feedback.edge_count);
    feedback.is_on = on;
    return was_on;
}

void feedback_begin(bool on) {
    memset(feedback.map, 0, feedback_length());
    feedback.is_on = false;
    feedback_switch(on);
}

void feedback_end(void) {
    feedback_switch(false);
    for (size_t i = 0, count = feedback.edge_count; i < count; i++) edges[i] = edges[i] != 0;
}

bool feedback_has_news(void) {
    uint8_t news = 0;
    for (size_t i = 0, length = feedback_length(); i < length; i++) news |= feedback.map[i] & ~feedback.seen[i];
    return news;
}

static unsigned remember(size_t first, size_t end) {
    unsigned count = 0;
    for (size_t i = first; i < end; i++) count += feedback.seen[i] |= feedback.map[i];
    return count;
}

void feedback_remember(void) {
    feedback.seen_behaviours = remember(0, BEHAVIOUR_SIZE);
    feedback.seen_edges = remember(BEHAVIOUR_SIZE, feedback_length());
}
