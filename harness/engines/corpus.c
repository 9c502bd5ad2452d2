#include "harness/engines/corpus.h"

#include "fuzz/model/pack.h"
#include "oracle/files.h"

#include <xxhash.h>

struct Corpus {
    char *folder, *pool, *prefix;
    GMutex lock;
    GHashTable *names;
};

static char *name_of(const Corpus *corpus, Bytes input) {
    return g_strdup_printf("%s%016" G_GINT64_MODIFIER "x" PACKED_CASE_EXTENSION, corpus->prefix,
                           XXH3_64bits(input.data, input.length));
}

static GBytes *read_input(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *data;
    size_t length;
    return g_file_get_contents(path, &data, &length, NULL) ? g_bytes_new_take(data, length) : NULL;
}

static Bytes bytes_of(GBytes *bytes) { return (Bytes){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)}; }

/* A file whose name is not its hash is damaged, or another run's, and is left alone. */
static bool resume(Corpus *corpus, GError **error) {
    g_autoptr(GPtrArray) names = list_folder(corpus->folder, error);
    for (unsigned i = 0; names && i < names->len; i++) {
        g_autoptr(GBytes) input = read_input(corpus->folder, names->pdata[i]);
        g_autofree char *name = input ? name_of(corpus, bytes_of(input)) : NULL;
        if (g_strcmp0(name, names->pdata[i]) != 0) continue;
        if (!write_file(corpus->pool, name, bytes_of(input), error)) return false;
        g_hash_table_add(corpus->names, g_steal_pointer(&name));
    }
    return names != NULL;
}

Corpus *corpus_open(const char *out, const GenOptions *options, const char *pool, GError **error) {
    Corpus *corpus = g_new0(Corpus, 1);
    corpus->folder = g_build_filename(out, "corpus", NULL);
    corpus->pool = g_strdup(pool);
    corpus->prefix = options->class_version || options->without
                         ? g_strdup_printf("%u-%" G_GINT64_MODIFIER "x-", options->class_version, options->without)
                         : g_strdup("");
    corpus->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (make_folder(corpus->folder, error) && make_folder(pool, error) && resume(corpus, error)) return corpus;
    corpus_free(corpus);
    return NULL;
}

void corpus_free(Corpus *corpus) {
    g_free(corpus->folder);
    g_free(corpus->pool);
    g_free(corpus->prefix);
    g_hash_table_unref(corpus->names);
    g_free(corpus);
}

bool corpus_add(Corpus *corpus, Bytes input, GError **error) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&corpus->lock);
    g_autofree char *name = name_of(corpus, input), *path = g_build_filename(corpus->folder, name, NULL);
    if (!g_hash_table_add(corpus->names, g_strdup(name))) return true;
    GFileSetContentsFlags flags = G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING;
    return g_file_set_contents_full(path, (const char *)input.data, (gssize)input.length, flags, 0666, error) &&
           write_file(corpus->pool, name, input, error);
}

static void remove_files(const Corpus *corpus, const char *name) {
    g_autofree char *stored = g_build_filename(corpus->folder, name, NULL),
                    *copy = g_build_filename(corpus->pool, name, NULL);
    unlink(stored);
    unlink(copy);
}

void corpus_remove(Corpus *corpus, Bytes input) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&corpus->lock);
    g_autofree char *name = name_of(corpus, input);
    if (g_hash_table_remove(corpus->names, name)) remove_files(corpus, name);
}

size_t corpus_size(Corpus *corpus) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&corpus->lock);
    return g_hash_table_size(corpus->names);
}

bool corpus_keep_only(Corpus *corpus, const char *folder, GError **error) {
    g_autoptr(GPtrArray) files = list_folder(folder, error);
    if (!files) return false;
    g_autoptr(GHashTable) dropped = corpus->names;
    corpus->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < files->len; i++) {
        g_autoptr(GBytes) input = read_input(folder, files->pdata[i]);
        g_autofree char *name = input ? name_of(corpus, bytes_of(input)) : NULL;
        if (name && g_hash_table_remove(dropped, name)) g_hash_table_add(corpus->names, g_steal_pointer(&name));
    }
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(dropped, NULL);
    for (const char **name = names; *name; name++) remove_files(corpus, *name);
    return true;
}
