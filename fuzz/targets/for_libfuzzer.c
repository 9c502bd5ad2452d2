/* Stands between libFuzzer and a target, and passes on the rare part of the feedback map after each run. libFuzzer
 * spends time on each byte that is set, and learns nothing from one that many runs have set before. */
#include "fuzz/targets/feedback.h"

#include <string.h>

int LLVMFuzzerInitialize(int *argc, char ***argv) __attribute__((visibility("default")));
int run_target(const uint8_t *data, size_t size) __asm__("__real_LLVMFuzzerTestOneInput");
int run_for_libfuzzer(const uint8_t *data, size_t size) __asm__("__wrap_LLVMFuzzerTestOneInput");

/* The linker's names for the ones that feedback.c stands in for. */
void add_counters(uint8_t *first, uint8_t *end) __asm__("__real___sanitizer_cov_8bit_counters_init");
void add_sites(const EdgeSite *first, const EdgeSite *end) __asm__("__real___sanitizer_cov_pcs_init");

/* libFuzzer notes what each string comparison saw, for mutations of its own that the mutator never asks for. */
void ignore_comparison(void);
void ignore_comparison(void) {}

static uint8_t rare[FEEDBACK_SIZE], runs_with[FEEDBACK_SIZE];

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    static EdgeSite sites[FEEDBACK_SIZE];
    if (feedback.edge_count) memcpy(sites + BEHAVIOUR_SIZE, feedback.sites, feedback.edge_count * sizeof *sites);
    add_counters(rare, rare + feedback_length());
    add_sites(sites, sites + feedback_length());
    return 0;
}

int run_for_libfuzzer(const uint8_t *data, size_t size) {
    feedback_begin(true);
    int result = run_target(data, size);
    feedback_end();
    for (size_t i = 0, length = feedback_length(); i < length; i++) {
        rare[i] = feedback.map[i] & (runs_with[i] < UINT8_MAX);
        runs_with[i] += rare[i];
    }
    return result;
}
