#include "oracle/run/support.h"

#include "oracle/embed.h"
#include "oracle/files.h"

EMBED_FILE(driver_class, SUPPORT_CLASSES "jvmdiff/Driver.class")
EMBED_FILE(values_class, SUPPORT_CLASSES "jvmdiff/Values.class")
EMBED_FILE(loader_class, SUPPORT_CLASSES "jvmdiff/CaseLoader.class")
EMBED_FILE(runner_class, SUPPORT_CLASSES "jvmdiff/Runner.class")
EMBED_FILE(compiling_class, SUPPORT_CLASSES "jvmdiff/Compiling.class")
EMBED_FILE(white_box_class, SUPPORT_CLASSES "jdk/test/whitebox/WhiteBox.class")
EMBED_FILE(probe_class, SUPPORT_CLASSES "jvmdiff/Probe.class")

static const struct {
    const char *name;
    Bytes (*bytes)(void);
    Support needed_for;
} classes[] = {
    {"jvmdiff/Driver", driver_class, SUPPORT_DRIVER},
    {"jvmdiff/Values", values_class, SUPPORT_DRIVER},
    {"jvmdiff/Compiling", compiling_class, SUPPORT_COMPILING},
    {WHITE_BOX_FOLDER "/jdk/test/whitebox/WhiteBox", white_box_class, SUPPORT_COMPILING},
    {"jvmdiff/CaseLoader", loader_class, SUPPORT_RUNNER},
    {"jvmdiff/Runner", runner_class, SUPPORT_RUNNER},
};

enum { MAJOR_VERSION_LOW_BYTE = 7, OLDEST_VERSION_WITH_CLASS_CONSTANTS = 49 };

/* javac 17 writes no version this old, but the classes use nothing newer, and so suit an unfinished JVM too. */
static void add_with_old_version(Case *out, const char *name, Bytes bytes) {
    g_autofree uint8_t *file = g_memdup2(bytes.data, bytes.length);
    file[MAJOR_VERSION_LOW_BYTE] = OLDEST_VERSION_WITH_CLASS_CONSTANTS;
    case_add(out, name, (Bytes){file, bytes.length});
}

void support_add_probe(Case *probed) { add_with_old_version(probed, PROBE_CLASS, probe_class()); }

void support_add(Case *out, Support support) {
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (classes[i].needed_for <= support) add_with_old_version(out, classes[i].name, classes[i].bytes());
    }
}

bool support_write(const char *folder, Support support, GError **error) {
    Case files = {0};
    support_add(&files, support);
    bool written = write_case(folder, &files, ".class", error);
    case_free(&files);
    return written;
}
