#include "harness/store/lines.h"

#include "oracle/files.h"

#include <stdio.h>

char **lines_of(const char *text, size_t length) {
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    const char *start = valid + (g_str_has_prefix(valid, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    char **lines = g_strsplit(start, "\n", -1);
    size_t count = 0;
    for (; lines[count]; count++) {
        for (char *end = strchr(lines[count], '\0'); end > lines[count] && end[-1] == '\r';) *--end = '\0';
    }
    while (count && !*lines[count - 1]) {
        count--;
        g_clear_pointer(&lines[count], g_free);
    }
    return lines;
}

static bool read_text(const char *path, GString *text, GError **error) {
    FILE *file = fopen(path, "re");
    if (!file) return fail_errno(error, "cannot read %s", path);
    const size_t most = (size_t)MOST_TEXT_MEGABYTES << 20;
    for (char block[BUFSIZ]; text->len <= most && !feof(file) && !ferror(file);)
        g_string_append_len(text, block, (gssize)fread(block, 1, sizeof block, file));
    bool read = !ferror(file) || fail_errno(error, "cannot read %s", path);
    (void)fclose(file);
    return read && (text->len <= most || fail(error, "%s is over %d MB", path, MOST_TEXT_MEGABYTES));
}

char **lines_of_file(const char *path, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (!read_text(path, text, error)) return NULL;
    if (g_str_has_prefix(text->str, "\xff\xfe") || g_str_has_prefix(text->str, "\xfe\xff")) {
        fail(error, "%s is in UTF-16; save it as UTF-8", path);
        return NULL;
    }
    if (!memchr(text->str, '\n', text->len)) g_strdelimit(text->str, "\r", '\n');
    return lines_of(text->str, text->len);
}

bool line_says_nothing(const char *line) { return *line == '#' || !line[strspn(line, " \t")]; }
