#include "vm/threads/clock.h"

int64_t clock_nanos(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * NANOS_PER_SECOND + now.tv_nsec;
}

int64_t deadline_after(int64_t amount, int64_t unit_nanos) {
    int64_t nanos, deadline;
    if (__builtin_mul_overflow(amount, unit_nanos, &nanos)) return INT64_MAX;
    return __builtin_add_overflow(monotonic_nanos(), nanos, &deadline) ? INT64_MAX : deadline;
}
