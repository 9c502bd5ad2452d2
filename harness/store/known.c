#include "harness/store/known.h"

#include "harness/cli/console.h"
#include "harness/store/store.h"

#define BEFORE_FORMAT "# Known findings of jvmdiff, format "
#define HEADING BEFORE_FORMAT "1: an ID and a note on each line.\n"

struct poptOption known_option(char **path) {
    return (struct poptOption){"known",      0, POPT_ARG_STRING,
                               (void *)path, 0, "the list of known findings (default: known.txt in the folder)",
                               "FILE"};
}

static char *known_path(const char *out, const char *given) {
    return given ? g_strdup(given) : g_build_filename(out, "known.txt", NULL);
}

static char **read_lines(const char *path, bool optional, GError **error) {
    g_autofree char *bytes = NULL;
    size_t length;
    if (optional && !g_file_test(path, G_FILE_TEST_EXISTS)) return g_strsplit(HEADING, "\n", -1);
    if (!g_file_get_contents(path, &bytes, &length, error)) return NULL;
    g_autofree char *text = g_utf8_make_valid(bytes, (gssize)length);
    const char *start = text + (g_str_has_prefix(text, "\ufeff") ? strlen("\ufeff") : 0);
    if (g_str_has_prefix(start, BEFORE_FORMAT) && strtol(start + strlen(BEFORE_FORMAT), NULL, 10) > STORED_FORMAT) {
        fail(error, "%s is not in format %d; a newer jvmdiff wrote it", path, STORED_FORMAT);
        return NULL;
    }
    return g_regex_split_simple("\r\n|\r|\n", start, 0, 0);
}

/* The first word in lower case, or NULL for a line that is blank or a comment. */
static char *id_on(const char *line) {
    line += strspn(line, " \t");
    return *line && *line != '#' ? g_ascii_strdown(line, (gssize)strcspn(line, " \t")) : NULL;
}

json_t *known_read(const char *out, const char *given, GError **error) {
    g_autofree char *path = known_path(out, given);
    g_auto(GStrv) lines = read_lines(path, !given, error);
    g_autoptr(json_t) notes = lines ? json_object() : NULL;
    for (size_t i = 0; lines && lines[i]; i++) {
        g_autofree char *id = id_on(g_strstrip(lines[i]));
        if (!id) continue;
        if (strspn(id, "0123456789abcdef") != FINDING_ID_LENGTH || id[FINDING_ID_LENGTH]) {
            fail(error, "%s:%zu: a line has to start with a finding's ID, of %d hexadecimal digits, or with #", path,
                 i + 1, FINDING_ID_LENGTH);
            return NULL;
        }
        json_object_set_new(notes, id, json_printable(g_strchug(lines[i] + FINDING_ID_LENGTH), SIZE_MAX));
    }
    return g_steal_pointer(&notes);
}

bool known_set(const char *out, const char *given, const char *id, const char *note, GError **error) {
    g_autofree char *path = known_path(out, given);
    g_auto(StoreLock) lock = store_lock(out, error);
    g_auto(GStrv) lines = lock < 0 ? NULL : read_lines(path, true, error);
    if (!lines) return false;
    g_autofree char *safe = note ? g_strdelimit(printable(note, -1), "\n", ' ') : NULL;
    g_autofree char *entry = safe ? g_strdup_printf("%s  %s\n", id, safe) : g_strdup("");
    g_autoptr(GString) text = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        g_autofree char *listed = id_on(*line);
        /* Entries go in by their IDs, so that the order of merges does not show, and branches rarely conflict. */
        if (listed && strcmp(listed, id) >= 0) {
            g_string_append(text, entry);
            *entry = '\0';
        }
        if (g_strcmp0(listed, id) != 0 && (**line || line[1])) g_string_append_printf(text, "%s\n", *line);
    }
    g_string_append(text, entry);
    return g_file_set_contents(path, text->str, (gssize)text->len, error);
}
