/* Hands the feedback map to libFuzzer, which clears and reads it by itself. */
#include "fuzz/targets/feedback.h"

#include <string.h>

int LLVMFuzzerInitialize(int *argc, char ***argv) __attribute__((visibility("default")));
void add_counters(uint8_t *first, uint8_t *end) __asm__("__sanitizer_cov_8bit_counters_init");
/* The linker's name for the one that feedback.c stands in for. */
void add_sites(const EdgeSite *first, const EdgeSite *end) __asm__("__real___sanitizer_cov_pcs_init");

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    static EdgeSite sites[FEEDBACK_SIZE];
    if (feedback.edge_count) memcpy(sites + BEHAVIOUR_SIZE, feedback.sites, feedback.edge_count * sizeof *sites);
    add_counters(feedback.map, feedback.map + feedback_length());
    add_sites(sites, sites + feedback_length());
    return 0;
}
