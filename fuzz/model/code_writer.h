/* The Code attribute (JVMS 4.7.3), with the limits and the stack map that the flow engine finds. */
#pragma once

#include "fuzz/model/case_hierarchy.h"
#include "fuzz/model/layout.h"
#include "fuzz/model/writer.h"

/* What the parts of one class share while it is written. */
typedef struct {
    Arena *scratch;
    Pool pool;
    CaseHierarchy *hierarchy;
    const ClassModel *klass;
    ModelError *error;
} ClassWriter;

/* Lays out a method's code and infers its types; the results live in the scratch arena. Returns false with the error
 * filled. */
bool infer_code(ClassWriter *writer, const MemberModel *method, const CodeModel *code, CodeLayout *layout,
                MethodFrames *frames);

/* Appends the whole attribute. Returns false with the error filled. */
bool write_code(ClassWriter *writer, const MemberModel *method, Output *out);

/* Appends an attribute's name and room for its length, and returns the place that end_attribute needs. */
size_t begin_attribute(ClassWriter *writer, Output *out, const char *name);
void end_attribute(Output *out, size_t body_start);
/* Appends the attributes, without their count. */
void write_attributes(ClassWriter *writer, Output *out, const AttributeList *attributes);
