/* An offline page of HTML, which its script draws from JSON. */
#pragma once

#include "vm/base/memory.h"

typedef struct {
    const char *title;
    const char *fallback; /* a sentence for a reader without JavaScript */
    Bytes style, script;  /* they follow page.css and page.js, and end in a NUL */
} Page;

/* Returns the page, for the caller to free. The script finds the JSON in `data`. */
char *page_html(const Page *page, const char *json);
