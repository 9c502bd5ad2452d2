/* Reads class files from folders and jars, for the bootstrap loader, which cannot use the class library for that. */
#pragma once

#include "vm/base/arena.h"

/* `path` is a list with colons. The bytes, and the entry that had them, live in `arena`. `data` is NULL if none has. */
Bytes read_from_class_path(Arena *arena, const char *path, const char *class_name, const char **source);
