/* Turns models into class files. The same model gives the same bytes. Any number of threads may write at once. */
#pragma once

#include "fuzz/model/case_hierarchy.h"

typedef struct {
    char message[256];
} ModelError;

/* Appends every class of the model to `out`. Stack maps are computed against the model's classes, then those of
 * `context` (which may be NULL), then the JDK's. Returns false, and fills `error` unless it is NULL, if a class cannot
 * be written: it passes a limit of the format, uses an unbound label, or has code too broken for what is to be computed
 * from it. `out` is the caller's to free either way. */
bool model_write(const CaseModel *model, const Case *context, Case *out, ModelError *error);

/* The same for one class. A hierarchy takes time in proportion to its case, so one serves for many calls. */
bool model_write_class(CaseHierarchy *hierarchy, ClassModel *klass, Case *out);
