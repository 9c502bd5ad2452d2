/* Reads one case (see ci/verdicts/compare.py), and prints the CPU-seconds that each kind of work takes on those of its
 * classes that verify. They and the classes that they need are loaded beforehand, so no reading is counted. An
 * argument picks one kind, for a profile. */
#include "tests/native/case_stream.h"
#include "vm/flow/depths.h"
#include "vm/flow/frames.h"
#include "vm/flow/verify.h"

#include <time.h>

typedef void Work(Arena *arena, const ClassFile *file, Hierarchy *hierarchy);

static void parse(Arena *arena, const ClassFile *file, Hierarchy *hierarchy) {
    ClassError error;
    classfile_parse(arena, file->bytes, 0, &error);
}

static void parse_trusted(Arena *arena, const ClassFile *file, Hierarchy *hierarchy) {
    ClassError error;
    classfile_parse(arena, file->bytes, PARSE_TRUSTED, &error);
}

static const ClassFile *fresh_file;

static const ClassFile *fresh_file_of(Hierarchy *self, const void *klass) {
    return klass == self->current ? fresh_file : class_path_file(klass);
}

static void parse_and_verify(Arena *arena, const ClassFile *file, Hierarchy *hierarchy) {
    ClassError error;
    fresh_file = classfile_parse(arena, file->bytes, 0, &error);
    hierarchy->file_of = fresh_file_of;
    verify_class(hierarchy, &error);
}

static void find_depths(Arena *arena, const ClassFile *file, Hierarchy *hierarchy) {
    Depths depths;
    for (uint32_t i = 0; i < file->method_count; i++)
        if (file->methods[i].code) flow_depths(arena, file, &file->methods[i], &depths);
}

static void find_frames(Arena *arena, const ClassFile *file, Hierarchy *hierarchy) {
    ClassError error;
    MethodFrames frames;
    for (uint32_t i = 0; i < file->method_count; i++)
        if (file->methods[i].code) flow_frames(arena, hierarchy, &file->methods[i], &frames, &error);
}

static const struct {
    const char *name;
    Work *work;
} works[] = {{"parse", parse},
             {"parse_trusted", parse_trusted},
             {"parse_and_verify", parse_and_verify},
             {"depths", find_depths},
             {"frames", find_frames}};

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

typedef VEC(PathClass *) Classes;

static void keep_class(void *user, ClassPath *path, const char *name) {
    ClassError error;
    PathClass *klass = class_path_load(path, name, &error);
    if (klass && class_path_link(klass, &error)) VEC_PUSH(*(Classes *)user, klass);
}

int main(int argc, char **argv) {
    static ClassPath jdk, library = {.parent = &jdk};
    static Case test_case;
    static Classes classes;
    jdk = class_path_of_jdk();
    uint32_t tried = 0;
    if (read_case(&test_case, &tried)) try_case(keep_class, &classes, &library, &test_case, tried);
    for (size_t i = 0; i < COUNT_OF(works); i++) {
        if (argc > 1 && strcmp(argv[1], works[i].name) != 0) continue;
        double start = cpu_seconds();
        VEC_FOREACH (klass, classes) {
            Arena arena = {0};
            PathHierarchy hierarchy;
            class_path_hierarchy(*klass, &hierarchy);
            works[i].work(&arena, class_path_file(*klass), &hierarchy.base);
            arena_free(&arena);
        }
        printf("%s %.4f\n", works[i].name, cpu_seconds() - start);
    }
    return 0;
}
