/* Turns models into class files. The same model gives the same bytes. Any number of threads may write at once. */
#pragma once

#include "fuzz/model/case.h"
#include "fuzz/model/model.h"

typedef struct {
    char message[256];
} ModelError;

/* Appends every class of the model to `out`. Stack maps are computed against the model's classes, then those of
 * `context` (which may be NULL), then the JDK's. Returns false, and fills `error` unless it is NULL, if a class cannot
 * be written: it passes a limit of the format, uses an unbound label, or has code too broken for what is to be computed
 * from it. `out` is the caller's to free either way. */
bool model_write(const CaseModel *model, const Case *context, Case *out, ModelError *error);
