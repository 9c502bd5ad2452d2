#include "harness/conform/failures.h"

#include "harness/store/lines.h"

#define FORMAT_LINE "format 1"
#define EVERY_SUBJECT ""

/* Presets' names have no letter case. */
static char *key_of(const char *subject, const char *name) {
    g_autofree char *folded = g_ascii_strdown(subject, -1);
    return g_strconcat(folded, "\n", name, NULL);
}

static bool read_file(const char *path, GHashTable *names, GHashTable *known, GError **error) {
    g_auto(GStrv) lines = lines_of_file(path, error);
    const char *subject = EVERY_SUBJECT;
    for (size_t i = 0; lines && lines[i]; i++) {
        char *line = g_strstrip(lines[i]);
        if (line_says_nothing(line) || g_ascii_strcasecmp(line, FORMAT_LINE) == 0) continue;
        if (*line == '[' && g_str_has_suffix(line, "]")) {
            line[strlen(line) - 1] = '\0';
            subject = g_strstrip(line + 1);
            continue;
        }
        g_auto(GStrv) parts = g_regex_split_simple("\\s+#\\s*(.*)", line, 0, 0);
        if (!g_hash_table_contains(names, parts[0])) {
            return fail(error, "%s:%zu: '%s' is no case of the suite, [SUBJECT] or '" FORMAT_LINE "'", path, i + 1,
                        parts[0]);
        }
        g_hash_table_replace(known, key_of(subject, parts[0]), g_strdup(parts[1] ? parts[1] : ""));
    }
    return lines != NULL;
}

GHashTable *failures_read(char **paths, const Suite *suite, GError **error) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    VEC_FOREACH (entry, suite->cases) g_hash_table_add(names, entry->name);
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (char **path = paths; path && *path; path++) {
        if (!read_file(*path, names, known, error)) return NULL;
    }
    return g_steal_pointer(&known);
}

const char *failures_note(GHashTable *known, const char *subject, const char *name) {
    g_autofree char *own = key_of(subject, name);
    g_autofree char *common = key_of(EVERY_SUBJECT, name);
    const char *note = g_hash_table_lookup(known, own);
    return note ? note : g_hash_table_lookup(known, common);
}

void failures_append_subject(GString *out, const char *subject) {
    g_string_append_printf(out, "%s\n[%s]\n", out->len ? "" : FORMAT_LINE "\n", subject);
}

void failures_append_case(GString *out, const char *name, const char *note) {
    g_string_append_printf(out, "%s%s%s\n", name, *note ? "  # " : "", note);
}
