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
    const char *path;
    Bytes (*bytes)(void);
    Support needed_for;
} classes[] = {
    {"jvmdiff/Driver.class", driver_class, SUPPORT_DRIVER},
    {"jvmdiff/Values.class", values_class, SUPPORT_DRIVER},
    {"jvmdiff/Compiling.class", compiling_class, SUPPORT_COMPILING},
    {WHITE_BOX_FOLDER "/jdk/test/whitebox/WhiteBox.class", white_box_class, SUPPORT_COMPILING},
    {"jvmdiff/CaseLoader.class", loader_class, SUPPORT_RUNNER},
    {"jvmdiff/Runner.class", runner_class, SUPPORT_RUNNER},
};

enum { MAJOR_VERSION_LOW_BYTE = 7, OLDEST_VERSION_WITH_CLASS_CONSTANTS = 49 };

/* javac 17 writes no version this old, but the classes use nothing newer, and so suit an unfinished JVM too. */
static uint8_t *with_old_version(Bytes bytes) {
    uint8_t *file = g_memdup2(bytes.data, bytes.length);
    file[MAJOR_VERSION_LOW_BYTE] = OLDEST_VERSION_WITH_CLASS_CONSTANTS;
    return file;
}

void support_add_probe(Case *probed) {
    g_autofree uint8_t *file = with_old_version(probe_class());
    case_add(probed, PROBE_CLASS, (Bytes){file, probe_class().length});
}

bool support_write(const char *folder, Support support, GError **error) {
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (classes[i].needed_for > support) continue;
        Bytes bytes = classes[i].bytes();
        g_autofree uint8_t *file = with_old_version(bytes);
        if (!write_file(folder, classes[i].path, (Bytes){file, bytes.length}, error)) return false;
    }
    return true;
}
