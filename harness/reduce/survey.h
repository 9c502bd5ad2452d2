/* Counts the places where a pass can edit a case, and runs it on a range of them. */
#pragma once

#include "harness/reduce/passes.h"

/* The places in one class or method, or in the whole case. */
typedef struct {
    Site site;
    size_t first, end;
} Stretch;

/* A zeroed Survey is empty. */
typedef struct {
    VEC(Stretch) stretches;
    size_t places;
} Survey;

/* `base` holds the case, and stays as it is. */
void survey_take(Survey *survey, const Pass *pass, const Draft *base);
/* Returns the case with the places from `first` up to `end` edited. */
Draft survey_edit(const Survey *survey, const Pass *pass, const Draft *base, size_t first, size_t end);
