#include "fuzz/model/case_hierarchy.h"

#include "fuzz/model/outline.h"
#include "vm/base/jdk.h"
#include "vm/classfile/image.h"

#include <glib.h>

typedef struct {
    const ClassFile *file; /* NULL until `bytes` are read */
    Bytes bytes;
} KnownClass;

static const ClassFile *new_header(Arena *arena, const char *name, const char *super_name, uint16_t access) {
    return arena_copy(arena, &(ClassFile){.name = name, .super_name = super_name, .access = access}, sizeof(ClassFile));
}

static const ClassFile *read_header(Arena *arena, const char *name, Bytes bytes) {
    Arena scratch = {0};
    Outline outline = outline_class(&scratch, bytes);
    const ClassFile *header = NULL;
    if (outline.header_at) {
        const uint8_t *fields = bytes.data + outline.header_at;
        header = new_header(arena, arena_string(arena, name, strlen(name)),
                            outline_class_name(arena, &outline, read_u2(fields + 4)), read_u2(fields));
    }
    arena_free(&scratch);
    return header;
}

/* The JDK's classes are read once for the whole process. */
static const ClassFile *jdk_header(const char *name) {
    static GMutex lock;
    static const Image *image;
    static Arena arena;
    static Map headers;
    g_mutex_lock(&lock);
    const ClassFile *header = map_get(&headers, name, strlen(name));
    if (!image) image = image_open(jdk_home());
    const char *module = image && !header ? image_module_of(image, name) : NULL;
    if (module) {
        Arena scratch = {0};
        header = read_header(&arena, name, image_read_class(image, &scratch, module, name));
        if (header) map_put(&headers, header->name, strlen(name), (void *)header);
        arena_free(&scratch);
    }
    g_mutex_unlock(&lock);
    return header;
}

static KnownClass *know(CaseHierarchy *hierarchy, const char *name, KnownClass known) {
    KnownClass *kept = arena_copy(&hierarchy->arena, &known, sizeof known);
    map_put(&hierarchy->classes, name, strlen(name), kept);
    return kept;
}

static void index_classes(CaseHierarchy *hierarchy) {
    Arena *arena = &hierarchy->arena;
    know(hierarchy, OBJECT_CLASS, (KnownClass){.file = new_header(arena, OBJECT_CLASS, NULL, ACC_PUBLIC)});
    if (hierarchy->context)
        VEC_FOREACH (entry, hierarchy->context->classes)
            know(hierarchy, entry->name, (KnownClass){.bytes = entry->bytes});
    VEC_FOREACH (entry, hierarchy->model->classes) {
        const ClassModel *klass = *entry;
        KnownClass known = {.bytes = klass->verbatim};
        if (!known.bytes.data) known.file = new_header(arena, klass->name, klass->super_name, klass->access);
        know(hierarchy, klass->name, known);
    }
}

static KnownClass *find(CaseHierarchy *hierarchy, const char *name) {
    if (!hierarchy->classes.count) index_classes(hierarchy);
    KnownClass *known = name ? map_get(&hierarchy->classes, name, strlen(name)) : NULL;
    if (known && !known->file) known->file = read_header(&hierarchy->arena, name, known->bytes);
    if (known || !name) return known && known->file ? known : NULL;
    const ClassFile *header = jdk_header(name);
    return header ? know(hierarchy, header->name, (KnownClass){.file = header}) : NULL;
}

/* To the flow engine, a class is its ClassFile. */
static const void *load(Hierarchy *self, const char *name) {
    const ClassFile *current = self->current;
    if (strcmp(name, current->name) == 0) return current;
    const KnownClass *known = find((CaseHierarchy *)self, name);
    return known ? known->file : NULL;
}

static const ClassFile *file_of(Hierarchy *self, const void *klass) { return klass; }

/* A chain that is longer than the classes met so far has come round to one of them. */
static bool has_sound_ancestry(Hierarchy *self, const ClassFile *file) {
    for (size_t steps = 0; file && steps <= ((CaseHierarchy *)self)->classes.count + 1; steps++) {
        if (!file->super_name) return strcmp(file->name, OBJECT_CLASS) == 0;
        file = load(self, file->super_name);
    }
    return false;
}

/* A class that could not be loaded for want of a superclass is put straight under Object. */
static const void *super_of(Hierarchy *self, const void *klass) {
    const ClassFile *file = klass;
    if (strcmp(file->name, OBJECT_CLASS) == 0) return NULL;
    return load(self, has_sound_ancestry(self, file) ? file->super_name : OBJECT_CLASS);
}

CaseHierarchy case_hierarchy_open(const CaseModel *model, const Case *context) {
    return (CaseHierarchy){
        .base = {.load = load, .file_of = file_of, .super_of = super_of}, .model = model, .context = context};
}

void case_hierarchy_close(CaseHierarchy *hierarchy) {
    map_free(&hierarchy->classes);
    arena_free(&hierarchy->arena);
}
