#include "vm/base/jdk.h"

#include "vm/base/memory.h"

#include <libgen.h>
#include <pthread.h>
#include <stdlib.h>

static const char *home = JDK_HOME;

char *program_folder(void) {
    char *path = realpath("/proc/self/exe", NULL);
    if (!path) fatal("cannot find this program through /proc/self/exe");
    return dirname(path);
}

static void anchor_home(void) {
    char *folder = program_folder();
    home = xformat("%s/%s", folder, home);
    free(folder);
}

const char *jdk_home(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (*JDK_HOME != '/') pthread_once(&once, anchor_home);
    return home;
}
