/* Writes the trace's lines. Each is in the file once it has ended, so a crash loses none. */
#pragma once

#include "vm/classes/class.h"

#include <stdio.h>

bool records_open(const char *path);
uint64_t records_size(void);

/* Writes the last record of a run that is too long, and ends the process. */
_Noreturn void records_cut(uint64_t steps);

void record_begin(const char *event);
void record_end(void);

/* These add a member to the innermost object or, with a NULL key, an item to the innermost array. */
void record_number(const char *key, int64_t number);
void record_text(const char *key, const char *modified_utf8);
void record_method(const char *key, const Method *method);
void record_open(const char *key, char bracket);
void record_close(char bracket);

/* Adds a string: what the statement writes to `out`, which has to be text as vm/classfile/print.h makes it. */
#define RECORD_PRINTED(key, out, ...)                                                                                  \
    do {                                                                                                               \
        FILE *out = record_open_string(key);                                                                           \
        __VA_ARGS__;                                                                                                   \
        record_close_string();                                                                                         \
    } while (0)

FILE *record_open_string(const char *key);
void record_close_string(void);
