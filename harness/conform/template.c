#include "harness/conform/template.h"

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"
#define PAIR_OPEN "<< "
#define PAIR_MIDDLE "~"
#define PAIR_CLOSE " >>"

enum { MOST_NESTING = 32, MOST_MEGABYTES = 4 };

typedef struct {
    const Bindings *bindings;
    GString *out;
    size_t read; /* bounds the work, which names that stand for nothing would hide from the output's length */
} Filling;

static bool fill(Filling *filling, const char *text, int depth, GError **error);

static bool fill_name(Filling *filling, const char *name, int depth, GError **error) {
    const Bindings *bindings = filling->bindings;
    const char *value = g_hash_table_lookup(bindings->row, name);
    if (!value) value = g_hash_table_lookup(bindings->defaults, name);
    if (!value) return fail(error, "$%s has no value (write $$ for a dollar sign)", name);
    if (depth == MOST_NESTING) return fail(error, "$%s stands for itself, or nests over %d deep", name, MOST_NESTING);
    g_hash_table_add(bindings->used, g_strdup(name));
    return fill(filling, value, depth + 1, error);
}

static bool fill(Filling *filling, const char *text, int depth, GError **error) {
    filling->read += strlen(text);
    if (filling->read > MOST_MEGABYTES << 20) return fail(error, "the source grows past %d MB", MOST_MEGABYTES);
    for (const char *dollar; (dollar = strchr(text, '$'));) {
        bool escaped = dollar[1] == '$';
        g_string_append_len(filling->out, text, dollar + escaped - text);
        text = dollar + 2;
        if (escaped) continue;
        bool braced = dollar[1] == '{';
        const char *start = dollar + 1 + braced;
        g_autofree char *name = g_strndup(start, strspn(start, NAME_CHARACTERS));
        text = start + strlen(name);
        if (braced && *text++ != '}') return fail(error, "${%s lacks its closing brace", name);
        if (!fill_name(filling, name, depth, error)) return false;
    }
    g_string_append(filling->out, text);
    return true;
}

char *template_fill(const char *text, const Bindings *bindings, GError **error) {
    Filling filling = {bindings, g_string_new(NULL), 0};
    return g_string_free(filling.out, !fill(&filling, text, 0, error));
}

typedef struct {
    const char *open, *middle, *close;
} Pair;

static bool find_pair(const char *text, Pair *pair) {
    pair->open = strstr(text, PAIR_OPEN);
    pair->middle = pair->open ? strstr(pair->open, PAIR_MIDDLE) : NULL;
    pair->close = pair->middle ? strstr(pair->middle, PAIR_CLOSE) : NULL;
    return pair->close != NULL;
}

bool template_has_pair(const char *text) { return find_pair(text, &(Pair){0}); }

char *template_choose(const char *text, bool breaks) {
    GString *out = g_string_new(NULL);
    for (Pair pair; find_pair(text, &pair); text = pair.close + strlen(PAIR_CLOSE)) {
        const char *start = breaks ? pair.middle + strlen(PAIR_MIDDLE) : pair.open + strlen(PAIR_OPEN);
        g_autofree char *side = g_strndup(start, (breaks ? pair.close : pair.middle) - start);
        g_string_append_len(out, text, pair.open - text);
        g_string_append(out, g_strstrip(side));
    }
    return g_string_free(g_string_append(out, text), false);
}
