/* Disassembles each class that a stream of cases tries (see ci/verdicts/compare.py). After each it says whether the
 * class is annotated as deprecated. */
#include "tests/native/case_stream.h"
#include "vm/classfile/print.h"

static void disassemble(void *user, ClassPath *path, const char *name) {
    ClassError error;
    const PathClass *klass = class_path_load(path, name, &error);
    if (!klass) fatal("%s", error.message);
    const ClassFile *file = class_path_file(klass);
    print_class(stdout, file);
    puts(has_annotation(file, file->metadata->annotations, "Ljava/lang/Deprecated;") ? "deprecated" : "not deprecated");
}

int main(void) {
    try_each_class(disassemble, NULL);
    return 0;
}
