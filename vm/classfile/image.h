/* The JDK's runtime image, lib/modules, read through the JDK's own libjimage. Any thread may use an open image. */
#pragma once

#include "vm/base/arena.h"

#include <stdbool.h>

typedef struct Image Image;

/* Returns NULL if the JDK has no image that can be read. An image stays open until the process ends. */
const Image *image_open(const char *jdk_home);

/* The module that holds the package of a class, given in internal form; or NULL. */
const char *image_module_of(const Image *image, const char *class_name);

/* A class file of a module, copied into `arena`. Its `data` is NULL if there is none. */
Bytes image_read_class(const Image *image, Arena *arena, const char *module, const char *class_name);

/* Calls `visit` for each class file, module-info included, until it returns false. */
typedef bool ImageVisitor(void *user, const char *module, const char *class_name);
void image_visit_classes(const Image *image, ImageVisitor *visit, void *user);
