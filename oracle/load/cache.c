#include "oracle/load/cache.h"

#include <glib.h>
#include <xxhash.h>

/* An entry is a hash of the files, and their names and bytes. Another layout needs another folder. */
#define ENTRY_TYPE "(ta(ayay))"
#define FOLDER "jvmdiff/classes-1"

static GVariant *pack(const Case *files) {
    GVariantBuilder list;
    g_variant_builder_init(&list, G_VARIANT_TYPE("a(ayay)"));
    VEC_FOREACH (file, files->classes) {
        g_variant_builder_add(&list, "(^ay@ay)", file->name,
                              g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, file->bytes.data, file->bytes.length, 1));
    }
    return g_variant_ref_sink(g_variant_new(ENTRY_TYPE, (guint64)case_hash(files), &list));
}

char *cache_path(const Case *sources, Bytes compiler) {
    g_autoptr(GVariant) packed = pack(sources);
    XXH64_hash_t seed = XXH3_64bits(compiler.data, compiler.length);
    XXH128_hash_t key = XXH3_128bits_withSeed(g_variant_get_data(packed), g_variant_get_size(packed), seed);
    return g_strdup_printf("%s/" FOLDER "/%016llx%016llx", g_get_user_cache_dir(), (unsigned long long)key.high64,
                           (unsigned long long)key.low64);
}

static void unpack(GVariantIter *list, Case *files) {
    const char *name;
    GVariant *contents;
    while (g_variant_iter_next(list, "(^&ay@ay)", &name, &contents)) {
        Bytes bytes;
        bytes.data = g_variant_get_fixed_array(contents, &bytes.length, 1);
        case_add(files, name, bytes);
        g_variant_unref(contents);
    }
}

bool cache_read(const char *path, Case *compiled) {
    g_autofree char *data = NULL;
    size_t length;
    if (!g_file_get_contents(path, &data, &length, NULL)) return false;
    g_autoptr(GVariant) entry = g_variant_new_from_data(G_VARIANT_TYPE(ENTRY_TYPE), data, length, false, NULL, NULL);
    guint64 hash;
    g_autoptr(GVariantIter) list = NULL;
    g_variant_get(entry, ENTRY_TYPE, &hash, &list);
    Case files = {0};
    unpack(list, &files);
    bool intact = files.classes.count && case_hash(&files) == hash;
    for (size_t i = 0; intact && i < files.classes.count; i++) {
        case_add(compiled, files.classes.items[i].name, files.classes.items[i].bytes);
    }
    case_free(&files);
    return intact;
}

void cache_write(const char *path, const Case *compiled) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GVariant) entry = pack(compiled);
    (void)g_mkdir_with_parents(folder, 0700);
    (void)g_file_set_contents_full(path, g_variant_get_data(entry), (gssize)g_variant_get_size(entry),
                                   G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, NULL);
}
