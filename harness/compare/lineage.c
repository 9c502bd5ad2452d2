#include "harness/compare/lineage.h"

static void free_jdk(void *path) {
    class_path_free(path);
    g_free(path);
}

/* The JDK's classes are verified once in each thread. */
ClassPath class_path_of_case(const Case *classes) {
    static GPrivate jdk = G_PRIVATE_INIT(free_jdk);
    if (!g_private_get(&jdk)) g_private_set(&jdk, g_memdup2((ClassPath[]){class_path_of_jdk()}, sizeof(ClassPath)));
    ClassPath path = {.parent = g_private_get(&jdk)};
    VEC_FOREACH (member, classes->classes) class_path_add(&path, member->name, member->bytes);
    return path;
}

GPtrArray *lineage_of(ClassPath *path, const char *name) {
    GPtrArray *files = g_ptr_array_new();
    ClassError ignored;
    for (const PathClass *klass; name && (klass = class_path_load(path, name, &ignored));) {
        g_ptr_array_add(files, (void *)class_path_file(klass));
        name = class_path_file(klass)->super_name;
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < files->len; i++) {
        const ClassFile *file = files->pdata[i];
        for (uint32_t j = 0; j < file->interfaces.count; j++) {
            PathClass *interface = class_path_load(path, pool_text(file, file->interfaces.items[j]), &ignored);
            if (interface && g_hash_table_add(seen, interface))
                g_ptr_array_add(files, (void *)class_path_file(interface));
        }
    }
    return files;
}

bool descends_from(ClassPath *path, const char *name, const char *ancestor) {
    g_autoptr(GPtrArray) files = lineage_of(path, name);
    for (unsigned i = 0; i < files->len; i++) {
        if (g_str_equal(((const ClassFile *)files->pdata[i])->name, ancestor)) return true;
    }
    return false;
}
