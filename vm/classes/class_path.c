#include "vm/classes/class_path.h"

#include "vm/vm.h"

#include <dlfcn.h>
#include <stdio.h>
#include <sys/stat.h>

static Bytes read_file(Arena *arena, const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file) return (Bytes){0};
    struct stat status;
    Bytes bytes = {0};
    if (fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= INT32_MAX) {
        uint8_t *data = arena_alloc(arena, (size_t)status.st_size + 1);
        bytes = (Bytes){data, fread(data, 1, (size_t)status.st_size, file)};
    }
    fclose(file);
    return bytes;
}

/* The JDK's own zip library, which keeps each archive open and finds it again by its path. */
static Bytes read_from_jar(Arena *arena, const char *jar, char *name) {
    void *library = dlopen(arena_format(arena, "%s/lib/libzip.so", vm.options.java_home), RTLD_LAZY);
    if (!library) return (Bytes){0};
    void *(*open_zip)(const char *path, char **error) = dlsym(library, "ZIP_Open");
    void *(*find_entry)(void *zip, char *name, jint *size, jint *name_length) = dlsym(library, "ZIP_FindEntry");
    jboolean (*read_entry)(void *zip, void *entry, uint8_t *data, char *name) = dlsym(library, "ZIP_ReadEntry");
    char *error = NULL;
    jint size = 0, name_length = 0;
    void *zip = open_zip(jar, &error);
    void *entry = zip ? find_entry(zip, name, &size, &name_length) : NULL;
    if (!entry || size < 0) return (Bytes){0};
    uint8_t *data = arena_alloc(arena, (size_t)size + 1);
    bool read = read_entry(zip, entry, data, arena_alloc(arena, (size_t)name_length + 1));
    return read ? (Bytes){data, (size_t)size} : (Bytes){0};
}

Bytes read_from_class_path(Arena *arena, const char *path, const char *class_name, const char **source) {
    /* No class's name has a dot, and one could lead out of the folder. */
    if (strchr(class_name, '.')) return (Bytes){0};
    char *name = arena_format(arena, "%s.class", class_name), *rest = arena_string(arena, path, strlen(path));
    for (const char *entry; (entry = strsep(&rest, ":"));) {
        struct stat status;
        if (stat(entry, &status) != 0) continue;
        Bytes bytes = S_ISDIR(status.st_mode) ? read_file(arena, arena_format(arena, "%s/%s", entry, name))
                                              : read_from_jar(arena, entry, name);
        if (!bytes.data) continue;
        *source = entry;
        return bytes;
    }
    return (Bytes){0};
}
