/* Ctrl-C, and the clock that deadlines are set by. */
#pragma once

#include <stdbool.h>

/* From now on the first SIGINT or SIGTERM only sets a flag. The second ends the program. */
void interrupt_catch(void);
bool interrupt_requested(void);

/* Seconds since some fixed moment. */
double clock_seconds(void);
