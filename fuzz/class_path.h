/* Loads and verifies classes without a VM. A class path stands for a class loader that tries its own classes first and
 * then its parent; the one without a parent reads the JDK's image. It judges what the parser and the verifier judge,
 * and not whether a class may extend its superclass. */
#pragma once

#include "fuzz/model/case.h"
#include "vm/base/map.h"
#include "vm/classfile/image.h"
#include "vm/flow/verify.h"

typedef struct ClassPath {
    struct ClassPath *parent;
    const Image *image; /* without a parent */
    uint32_t loading;   /* how many classes are waiting for a supertype */
    Arena arena;
    Map classes;                /* its own, and those that it has had from its parent */
    VEC(const char *) requests; /* the names that a JVM would have asked the loader for, in order */
} ClassPath;

typedef struct PathClass PathClass;

typedef struct {
    Hierarchy base;
    ClassError load_error; /* why the last load failed */
} PathHierarchy;

/* Ends the process if the JDK has no image. */
ClassPath class_path_of_jdk(void);

/* Offers a class, which is parsed when it is first needed. The name and the bytes are borrowed. */
void class_path_add(ClassPath *path, const char *name, Bytes bytes);

/* Parses the class and its supertypes. Returns NULL and fills `error` if one is missing or malformed. */
PathClass *class_path_load(ClassPath *path, const char *name, ClassError *error);

/* Verifies the supertypes of a class, and then the class. */
bool class_path_link(PathClass *klass, ClassError *error);

/* Verifies one method of a class with one verifier, whatever its other methods and its supertypes hold. */
bool class_path_verify_method(PathClass *klass, uint32_t index, FlowMode mode, ClassError *error);

const ClassFile *class_path_file(const PathClass *klass);

/* What the flow engine needs to work on the class. */
void class_path_hierarchy(const PathClass *klass, PathHierarchy *hierarchy);

void class_path_free(ClassPath *path);
