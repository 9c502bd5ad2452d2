/* An offline page of HTML, which its script draws from JSON. */
#pragma once

#include "oracle/failure.h"
#include "vm/base/memory.h"

typedef struct {
    const char *title;
    const char *fallback; /* a sentence for a reader without JavaScript */
    Bytes style, script;  /* they follow page.css and page.js, and end in a NUL */
} Page;

/* Replaces the file atomically. The script finds the JSON in `data`. */
bool page_write(const char *path, const Page *page, const char *json, GError **error);
