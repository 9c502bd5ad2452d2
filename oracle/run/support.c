#include "oracle/run/support.h"

#include "oracle/embed.h"
#include "oracle/files.h"

EMBED_FILE(driver_class, SUPPORT_CLASSES "Driver.class")
EMBED_FILE(values_class, SUPPORT_CLASSES "Values.class")
EMBED_FILE(loader_class, SUPPORT_CLASSES "CaseLoader.class")
EMBED_FILE(runner_class, SUPPORT_CLASSES "Runner.class")
EMBED_FILE(probe_class, SUPPORT_CLASSES "Probe.class")

static const struct {
    const char *path;
    Bytes (*bytes)(void);
    bool runner_only;
} classes[] = {
    {"jvmdiff/Driver.class", driver_class, false},
    {"jvmdiff/Values.class", values_class, false},
    {"jvmdiff/CaseLoader.class", loader_class, true},
    {"jvmdiff/Runner.class", runner_class, true},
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

bool support_write(const char *folder, bool with_runner, GError **error) {
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (classes[i].runner_only && !with_runner) continue;
        Bytes bytes = classes[i].bytes();
        g_autofree uint8_t *file = with_old_version(bytes);
        if (!write_file(folder, classes[i].path, (Bytes){file, bytes.length}, error)) return false;
    }
    return true;
}
