/* A table of cases: source templates, and rows that fill them in. corpus/README.md describes the format. */
#pragma once

#include "fuzz/model/case.h"
#include "oracle/failure.h"

/* The class of a row's case that is driven. The others are there for it to use. */
#define TABLE_CLASS "T"

/* A result that is only HotSpot's way. */
typedef struct {
    char *reason;  /* why another is allowed; NULL if none is */
    char *instead; /* what any other result has to hold, which may be "" */
} Choice;

void choice_clear(Choice *choice);

typedef struct {
    char *name;
    Choice choice;
    Case files;
} TableCase;

/* Returns an array of TableCase, with distinct names, which it owns; or NULL on failure. An error starts with the
 * number of the line. */
GArray *table_expand(char **lines, GError **error);
