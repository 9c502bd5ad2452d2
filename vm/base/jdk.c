#include "vm/base/jdk.h"

#include "vm/base/memory.h"

#include <libgen.h>
#include <pthread.h>
#include <stdlib.h>

static const char *home = JDK_HOME;

static void anchor_home(void) {
    char *program = realpath("/proc/self/exe", NULL);
    if (!program) fatal("cannot find this program through /proc/self/exe");
    home = xformat("%s/%s", dirname(program), home);
    free(program);
}

const char *jdk_home(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (*JDK_HOME != '/') pthread_once(&once, anchor_home);
    return home;
}
