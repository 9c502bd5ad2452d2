#include "vm/classfile/image.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef bool ResourceVisitor(void *file, const char *module, const char *version, const char *package, const char *name,
                             const char *extension, void *user);

struct Image {
    void *file;
    const char *(*package_to_module)(void *file, const char *package);
    int64_t (*find_resource)(void *file, const char *module, const char *version, const char *name, int64_t *size);
    int64_t (*get_resource)(void *file, int64_t location, char *buffer, int64_t size);
    void (*iterate)(void *file, ResourceVisitor *visit, void *user);
};

/* libjimage builds paths in buffers of 4096 bytes, and not all of its copies are checked. */
enum { LONGEST_NAME = 2048 };

static void *open_library(const char *jdk_home, const char *name) {
    char *path = xformat("%s/lib/%s", jdk_home, name);
    void *library = dlopen(path, RTLD_LAZY);
    free(path);
    return library;
}

const Image *image_open(const char *jdk_home) {
    /* libjimage lists libjvm.so as needed, though it calls nothing there. In the VM that is the VM itself. A tool has
     * none, and maps the JDK's only to satisfy the loader. */
    if (!dlopen("libjvm.so", RTLD_LAZY | RTLD_NOLOAD)) open_library(jdk_home, "server/libjvm.so");
    void *library = open_library(jdk_home, "libjimage.so");
    if (!library) return NULL;
    void *(*open_file)(const char *path, int32_t *error) = dlsym(library, "JIMAGE_Open");
    char *path = xformat("%s/lib/modules", jdk_home);
    int32_t error = 0;
    void *file = open_file(path, &error);
    free(path);
    if (!file) return NULL;
    Image *image = xcalloc(1, sizeof *image);
    *image = (Image){file, dlsym(library, "JIMAGE_PackageToModule"), dlsym(library, "JIMAGE_FindResource"),
                     dlsym(library, "JIMAGE_GetResource"), dlsym(library, "JIMAGE_ResourceIterator")};
    return image;
}

const char *image_module_of(const Image *image, const char *class_name) {
    const char *slash = strrchr(class_name, '/');
    if (!slash || slash - class_name >= LONGEST_NAME) return NULL;
    char package[LONGEST_NAME];
    snprintf(package, sizeof package, "%.*s", (int)(slash - class_name), class_name);
    return image->package_to_module(image->file, package);
}

Bytes image_read_class(const Image *image, Arena *arena, const char *module, const char *class_name) {
    char name[LONGEST_NAME];
    if ((size_t)snprintf(name, sizeof name, "%s.class", class_name) + strlen(module) >= sizeof name) return (Bytes){0};
    int64_t size = 0;
    int64_t location = image->find_resource(image->file, module, "9.0", name, &size);
    if (!location) return (Bytes){0};
    char *data = arena_alloc(arena, (size_t)size);
    image->get_resource(image->file, location, data, size);
    return (Bytes){(const uint8_t *)data, (size_t)size};
}

typedef struct {
    ImageVisitor *visit;
    void *user;
} Visit;

static bool visit_resource(void *file, const char *module, const char *version, const char *package, const char *name,
                           const char *extension, void *user) {
    if (strcmp(extension, "class") != 0) return true;
    const Visit *visit = user;
    char class_name[LONGEST_NAME];
    snprintf(class_name, sizeof class_name, "%s%s%s", package, *package ? "/" : "", name);
    return visit->visit(visit->user, module, class_name);
}

void image_visit_classes(const Image *image, ImageVisitor *visit, void *user) {
    image->iterate(image->file, visit_resource, &(Visit){visit, user});
}
