/* -Xprofile counts how often each instruction of register code runs, for ci/choose_sequences.py. */
#pragma once

/* From now on every step runs alone and is counted. When the process exits, the file gets a line for each method: its
 * name, and for each instruction STEP:PASSES:RUNS:FALLS, where FALLS counts the runs that went on to the next. */
void start_profile(const char *path);
