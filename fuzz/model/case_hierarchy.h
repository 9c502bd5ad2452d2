/* What the flow engine needs to merge types: the superclasses of a model's classes, of a case's, and of the JDK's. */
#pragma once

#include "fuzz/model/case.h"
#include "fuzz/model/model.h"
#include "vm/base/map.h"

typedef struct {
    Hierarchy base; /* for flow_frames alone; a class is a ClassFile, of which only the names and flags are filled */
    Arena arena;
    const CaseModel *model;
    const Case *context;
    Map classes; /* filled when two classes first meet */
} CaseHierarchy;

/* `context` may be NULL. */
CaseHierarchy case_hierarchy_open(const CaseModel *model, const Case *context);
void case_hierarchy_close(CaseHierarchy *hierarchy);
