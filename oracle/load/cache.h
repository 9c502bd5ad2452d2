/* Compiled cases, kept in the user's cache folder under a hash of their sources. A cache that is damaged or cannot be
 * written costs time and nothing else. */
#pragma once

#include "fuzz/model/case.h"

#include <stdbool.h>

/* Where the result of compiling `sources` with `compiler` belongs. The caller frees it. */
char *cache_path(const Case *sources, Bytes compiler);

/* Adds the cached files to `compiled`, if there are any. */
bool cache_read(const char *path, Case *compiled);
void cache_write(const char *path, const Case *compiled);
