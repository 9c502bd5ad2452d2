/* Stands between AFL++'s driver and a target, and copies the feedback map to AFL++'s after each run. */
#include "fuzz/targets/feedback.h"

#include <string.h>

extern uint8_t *afl_map __asm__("__afl_area_ptr");
int run_target(const uint8_t *data, size_t size) __asm__("__real_LLVMFuzzerTestOneInput");
int run_for_afl(const uint8_t *data, size_t size) __asm__("__wrap_LLVMFuzzerTestOneInput");

void number_guards(uint32_t *first, uint32_t *end) __asm__("__sanitizer_cov_trace_pc_guard_init");

/* AFL++ sizes its map by the guards that it is shown. The VM's edges are counted before this runs. */
__attribute__((constructor)) static void prepare_for_afl(void) {
    static uint32_t guards[FEEDBACK_SIZE];
    feedback.must_be_stable = true;
    number_guards(guards, guards + feedback_length());
}

static int run(const uint8_t *data, size_t size) {
    feedback_begin(true);
    int result = run_target(data, size);
    feedback_end();
    return result;
}

int run_for_afl(const uint8_t *data, size_t size) {
    int result = run(data, size);
    if (feedback_has_news()) {
        run(data, size);
        feedback_remember();
    }
    /* The first byte is AFL++'s own sign of life. */
    memcpy(afl_map + 1, feedback.map + 1, feedback_length() - 1);
    return result;
}
