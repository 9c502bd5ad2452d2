#include "harness/store/known.h"

#include "harness/store/lines.h"
#include "harness/store/store.h"
#include "oracle/files.h"

#define BEFORE_FORMAT "# Known findings of jvmdiff, format "
#define HEADING BEFORE_FORMAT "1: an ID and a note on each line."

struct poptOption known_option(char **path) {
    return (struct poptOption){"known",      0, POPT_ARG_STRING,
                               (void *)path, 0, "the list of known findings (default: known.txt in the folder)",
                               "FILE"};
}

static char *known_path(const char *out, const char *given) {
    return given ? g_strdup(given) : g_build_filename(out, "known.txt", NULL);
}

static char **read_lines(const char *path, bool optional, GError **error) {
    if (optional && !g_file_test(path, G_FILE_TEST_EXISTS)) return g_strdupv((char *[]){HEADING, NULL});
    g_auto(GStrv) lines = lines_of_file(path, error);
    if (lines && *lines && g_str_has_prefix(*lines, BEFORE_FORMAT) &&
        strtol(*lines + strlen(BEFORE_FORMAT), NULL, 10) > STORED_FORMAT) {
        fail(error, "%s is not in format %d; a newer jvmdiff wrote it", path, STORED_FORMAT);
        return NULL;
    }
    return g_steal_pointer(&lines);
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

static void append_entry(GString *text, const char *id, const json_t *notes) {
    const char *note = json_string_value(json_object_get(notes, id));
    g_autofree char *line = note ? g_strdelimit(g_strdup(note), "\n", ' ') : NULL;
    if (line) g_string_append_printf(text, "%s  %s\n", id, line);
}

/* Entries go in by their IDs, so that the order of merges does not show, and branches rarely conflict. */
bool known_update(const char *out, const char *given, json_t *notes, GError **error) {
    g_autofree char *path = known_path(out, given);
    g_auto(StoreLock) lock = store_lock(out, error);
    g_auto(GStrv) lines = lock < 0 ? NULL : read_lines(path, true, error);
    if (!lines) return false;
    g_autoptr(GList) ids = NULL;
    const char *id;
    json_t *note;
    json_object_foreach(notes, id, note) ids = g_list_prepend(ids, (char *)id);
    ids = g_list_sort(ids, (GCompareFunc)strcmp);
    const GList *next = ids;
    g_autoptr(GString) text = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        g_autofree char *listed = id_on(*line);
        for (; next && listed && strcmp(next->data, listed) <= 0; next = next->next)
            append_entry(text, next->data, notes);
        bool replaced = listed && json_object_get(notes, listed);
        if (!replaced) g_string_append_printf(text, "%s\n", *line);
    }
    for (; next; next = next->next) append_entry(text, next->data, notes);
    return given ? replace_named_file(path, text->str, error) : replace_file(path, text->str, -1, error);
}
