#include "harness/conform/lines.h"

#include <sys/stat.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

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

char **lines_of_file(const char *path, GError **error) {
    struct stat status;
    g_autofree char *text = NULL;
    size_t length;
    if (stat(path, &status) != 0) {
        fail_errno(error, "cannot read %s", path);
    } else if (!S_ISREG(status.st_mode) || status.st_size > (off_t)MOST_TEXT_MEGABYTES << 20) {
        fail(error, "%s is not a text file of at most %d MB", path, MOST_TEXT_MEGABYTES);
    } else if (g_file_get_contents(path, &text, &length, error)) {
        return lines_of(memchr(text, '\n', length) ? text : g_strdelimit(text, "\r", '\n'), length);
    }
    return NULL;
}

bool line_says_nothing(const char *line) { return *line == '#' || !line[strspn(line, " \t")]; }
