/* Writes classes into jars. Entries are stored as they are and have no date, so the same case gives the same bytes. */
#pragma once

#include "fuzz/model/case.h"
#include "oracle/failure.h"

#include <zip.h>

/* The classes have to live until the jar is closed. */
void jar_add_classes(zip_t *jar, const Case *classes);
bool jar_write(const char *path, const Case *classes, GError **error);
