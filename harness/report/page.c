#include "harness/report/page.h"

#include "oracle/embed.h"

#include <glib.h>
#include <stdbool.h>

EMBED_FILE(page_template, "harness/report/page.html")
EMBED_FILE(page_style, "harness/report/page.css")
EMBED_FILE(page_script, "harness/report/page.js")

char *page_html(const Page *page, const char *json) {
    /* Without a <, no text can end the element that holds it. */
    g_auto(GStrv) pieces = g_strsplit_set(json, "<", -1);
    g_autofree char *data = g_strjoinv("\\u003c", pieces);
    const char *const parts[][2] = {
        {"{{title}}", page->title},
        {"{{fallback}}", page->fallback},
        {"{{common style}}", (const char *)page_style().data},
        {"{{style}}", (const char *)page->style.data},
        {"{{common script}}", (const char *)page_script().data},
        {"{{script}}", (const char *)page->script.data},
        {"{{data}}", data},
    };
    GString *text = g_string_new((const char *)page_template().data);
    for (size_t i = 0; i < COUNT_OF(parts); i++) g_string_replace(text, parts[i][0], parts[i][1], 1);
    return g_string_free(text, false);
}
