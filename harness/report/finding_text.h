/* A finding's record in words. */
#pragma once

#include "harness/store/json.h"

/* A bug report that stands by itself, and reads well on a terminal too. The caller frees it. */
char *finding_markdown(const json_t *record);

/* Adds a fenced block, which no text can break out of. */
void markdown_block(GString *out, const char *text);
