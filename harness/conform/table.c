#include "harness/conform/table.h"

#include "harness/conform/template.h"
#include "harness/store/lines.h"
#include "oracle/files.h"

#define HEADING "--- "
#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-"

enum { MOST_CASES = 100000, MOST_FILES = 256, MOST_MEGABYTES = 512 };

typedef struct {
    char **lines;
    size_t next, entry_start; /* indexes of lines */
    GTree *templates;         /* from a file's name to its text */
    GHashTable *defaults;
    GArray *cases;
    GHashTable *names; /* of the cases */
    size_t bytes;      /* in the cases */
} Reader;

static GHashTable *new_text_map(void) { return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free); }

static bool in_block(const Reader *reader) {
    return reader->lines[reader->next] && !g_str_has_prefix(reader->lines[reader->next], HEADING);
}

/* Returns a line with the indented ones that follow it, or NULL at the end of the block. */
static char *next_entry(Reader *reader) {
    while (in_block(reader) && line_says_nothing(reader->lines[reader->next])) reader->next++;
    if (!in_block(reader)) return NULL;
    reader->entry_start = reader->next;
    GString *entry = g_string_new(reader->lines[reader->next++]);
    while (in_block(reader) && g_ascii_isspace(*reader->lines[reader->next])) {
        g_string_append(g_string_append_c(entry, '\n'), reader->lines[reader->next++]);
    }
    return g_string_free(entry, false);
}

static bool assign(GHashTable *map, const char *assignment, GError **error) {
    g_auto(GStrv) sides = g_strsplit(assignment, "=", 2);
    if (g_strv_length(sides) < 2)
        return fail(error, "'%.*s' is no NAME = TEXT", (int)strcspn(assignment, "\n"), assignment);
    g_hash_table_replace(map, g_strdup(g_strstrip(sides[0])), g_strdup(g_strstrip(sides[1])));
    return true;
}

static bool read_template(Reader *reader, const char *name, GError **error) {
    GString *text = g_string_new(NULL);
    while (in_block(reader)) {
        const char *line = reader->lines[reader->next++];
        if (*line != '#') g_string_append_c(g_string_append(text, line), '\n');
    }
    g_tree_replace(reader->templates, g_strdup(name), g_string_free(text, false));
    return g_tree_nnodes(reader->templates) <= MOST_FILES || fail(error, "a table has at most %d files", MOST_FILES);
}

static bool read_defaults(Reader *reader, GError **error) {
    for (;;) {
        g_autofree char *entry = next_entry(reader);
        if (!entry) return true;
        if (!assign(reader->defaults, entry, error)) return false;
    }
}

static bool add_case(Reader *reader, const char *name, Choice choice, Case files, GError **error) {
    TableCase added = {.name = g_strdup(name), .files = files};
    if (choice.reason && *choice.reason) added.choice = (Choice){g_strdup(choice.reason), g_strdup(choice.instead)};
    g_array_append_val(reader->cases, added);
    reader->bytes += case_byte_count(&files);
    if (reader->cases->len > MOST_CASES || reader->bytes > (size_t)MOST_MEGABYTES << 20) {
        return fail(error, "a table makes at most %d cases and %d MB", MOST_CASES, MOST_MEGABYTES);
    }
    return g_hash_table_add(reader->names, added.name) || fail(error, "there is a case %s already", name);
}

/* A file that comes out blank is no part of the case. */
static bool fill_files(Reader *reader, const Bindings *bindings, Case sides[2], bool *has_pair, GError **error) {
    for (GTreeNode *file = g_tree_node_first(reader->templates); file; file = g_tree_node_next(file)) {
        g_autofree char *filled = template_fill(g_tree_node_value(file), bindings, error);
        if (!filled) return false;
        *has_pair |= template_has_pair(filled);
        for (int breaks = 0; breaks < 2; breaks++) {
            g_autofree char *text = template_choose(filled, breaks);
            if (text[strspn(text, " \t\n")]) case_add(&sides[breaks], g_tree_node_key(file), text_bytes(text));
        }
    }
    return true;
}

static bool add_cases(Reader *reader, const char *name, const Bindings *bindings, GError **error) {
    Case sides[2] = {0};
    bool has_pair = false;
    g_autofree char *reason = template_fill("$choice", bindings, error);
    g_autofree char *instead = reason ? template_fill("$instead", bindings, error) : NULL;
    g_autofree char *keeps = g_strconcat(name, ".keeps", NULL);
    g_autofree char *breaks = g_strconcat(name, ".breaks", NULL);
    bool added = instead && fill_files(reader, bindings, sides, &has_pair, error) &&
                 (!has_pair || add_case(reader, keeps, (Choice){0}, case_copy(&sides[0]), error)) &&
                 add_case(reader, has_pair ? breaks : name, (Choice){reason, instead}, case_copy(&sides[1]), error);
    case_free(&sides[0]);
    case_free(&sides[1]);
    return added;
}

static bool add_versions(Reader *reader, const Bindings *bindings, GError **error) {
    g_autofree char *name = template_fill("$name", bindings, error);
    g_autofree char *list = name ? template_fill("$version", bindings, error) : NULL;
    if (!list) return false;
    if (!*name || name[strspn(name, NAME_CHARACTERS)]) return fail(error, "a name is letters, digits, _ and -");
    g_auto(GStrv) versions = g_regex_split_simple("\\s+", list, 0, 0);
    if (g_strv_length(versions) < 2) return add_cases(reader, name, bindings, error);
    for (char **version = versions; *version; version++) {
        g_autofree char *versioned = g_strconcat(name, ".v", *version, NULL);
        g_hash_table_replace(bindings->row, g_strdup("version"), g_strdup(*version));
        if (!add_cases(reader, versioned, bindings, error)) return false;
    }
    return true;
}

static bool read_row(Reader *reader, char **columns, const char *entry, GError **error) {
    g_autoptr(GHashTable) row = new_text_map();
    g_autoptr(GHashTable) used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) cells = g_strsplit(entry, "|", -1);
    for (char **cell = cells; *cell; cell++) {
        const char *column = *columns ? *columns++ : NULL;
        if (!*g_strstrip(*cell)) continue;
        if (column) g_hash_table_replace(row, g_strdup(column), g_strdup(*cell));
        if (!column && !assign(row, *cell, error)) return false;
    }
    if (!add_versions(reader, &(Bindings){row, reader->defaults, used}, error)) return false;
    GHashTableIter names;
    g_hash_table_iter_init(&names, row);
    for (void *name; g_hash_table_iter_next(&names, &name, NULL);) {
        if (!g_hash_table_contains(used, name)) return fail(error, "no file uses $%s", (char *)name);
    }
    return true;
}

static bool read_rows(Reader *reader, const char *header, GError **error) {
    g_auto(GStrv) columns = g_strsplit(header, "|", -1);
    for (char **column = columns; *column; column++) g_strstrip(*column);
    for (;;) {
        g_autofree char *entry = next_entry(reader);
        if (!entry) return true;
        if (!read_row(reader, columns, entry, error)) return false;
    }
}

static bool read_block(Reader *reader, GError **error) {
    reader->entry_start = reader->next;
    const char *line = reader->lines[reader->next++];
    if (line_says_nothing(line)) return true;
    g_auto(GStrv) parts = g_regex_split_simple("^" HEADING " *(file|defaults|rows)\\b", line, G_REGEX_CASELESS, 0);
    if (g_strv_length(parts) != 3) return fail(error, "expected --- file NAME, --- defaults or --- rows COLUMNS");
    switch (g_ascii_tolower(*parts[1])) {
    case 'f': return read_template(reader, g_strstrip(parts[2]), error);
    case 'd': return read_defaults(reader, error);
    default: return read_rows(reader, parts[2], error);
    }
}

void choice_clear(Choice *choice) {
    g_free(choice->reason);
    g_free(choice->instead);
}

static void table_case_clear(void *data) {
    TableCase *made = data;
    g_free(made->name);
    choice_clear(&made->choice);
    case_free(&made->files);
}

static int compare_names(const void *a, const void *b, void *user) { return strcmp(a, b); }

GArray *table_expand(char **lines, GError **error) {
    g_autoptr(GTree) templates = g_tree_new_full(compare_names, NULL, g_free, g_free);
    g_autoptr(GHashTable) defaults = new_text_map();
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) cases = g_array_new(false, false, sizeof(TableCase));
    g_array_set_clear_func(cases, table_case_clear);
    assign(defaults, "version = 61", NULL);
    assign(defaults, "choice =", NULL);
    assign(defaults, "instead =", NULL);
    Reader reader = {.lines = lines, .templates = templates, .defaults = defaults, .cases = cases, .names = names};
    while (lines[reader.next]) {
        if (read_block(&reader, error)) continue;
        g_prefix_error(error, "%zu: ", reader.entry_start + 1);
        return NULL;
    }
    return g_steal_pointer(&cases);
}
