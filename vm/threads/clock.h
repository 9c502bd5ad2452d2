/* The system's clocks. */
#pragma once

#include <stdint.h>
#include <time.h>

enum { NANOS_PER_MILLI = 1000000, NANOS_PER_SECOND = 1000000000 };

int64_t clock_nanos(clockid_t clock);

/* The clock of every deadline. */
static inline int64_t monotonic_nanos(void) { return clock_nanos(CLOCK_MONOTONIC); }

/* Since the epoch, as System.currentTimeMillis. */
static inline int64_t wall_millis(void) { return clock_nanos(CLOCK_REALTIME) / NANOS_PER_MILLI; }

/* The deadline that lies `amount` units of `unit_nanos` ahead, saturating. */
int64_t deadline_after(int64_t amount, int64_t unit_nanos);
