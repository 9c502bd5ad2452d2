#include "harness/campaign/pace.h"

static const double LEAST_SECONDS = 0.2, SLOWDOWN = 5;

void pace_note(Pace *pace, const Comparison *comparison) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pace->lock);
    for (size_t i = 0; i <= comparison->witness_count; i++) {
        const Outcome *outcome = i ? &comparison->witnesses[i - 1].outcome : &comparison->expected;
        if (outcome->ending == ENDING_FINISHED) pace->slowest = MAX(pace->slowest, outcome->seconds);
    }
}

void pace_note_hang(Pace *pace) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pace->lock);
    pace->hangs = true;
}

double pace_timeout(Pace *pace, double full_timeout) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pace->lock);
    return pace->hangs ? MIN(full_timeout, MAX(LEAST_SECONDS, SLOWDOWN * pace->slowest)) : full_timeout;
}
