/* Prints the first diverging instruction of each case between HotSpot and a subject, as a line of JSON.
 *
 * Usage: explain SUBJECT CASE... */
#include "harness/explain/explain.h"
#include "oracle/load/load.h"
#include "tests/native/one_jvm.h"

typedef struct {
    Executor executors[SIDE_COUNT];
    const char *main_class;
} Sides;

static char *run_side(void *user, const Case *probed, Side side) {
    Sides *sides = user;
    g_auto(Order)
        order = {.trial = {.classes = probed, .main_class = sides->main_class, .depth = DEPTH_QUICK, .timeout = 120}};
    g_auto(Outcome) outcome = executor_run(&sides->executors[side], &order);
    return g_strdup(outcome.text->str);
}

int main(int argc, char **argv) {
    if (argc < 3) return 2;
    Sides sides = {.executors = {one_jvm_open("hotspot"), one_jvm_open(argv[1])}};
    for (int i = 2; i < argc; i++) {
        g_autoptr(GError) error = NULL;
        g_auto(LoadedCase) loaded = {0};
        if (!load_case(sides.executors->workspace, argv[i], &loaded, &error)) fatal("%s", error->message);
        sides.main_class = loaded.main_class;
        print_line(explain_difference(&loaded.classes, &(ProbeRunner){&sides, run_side}));
    }
    one_jvm_close(&sides.executors[SIDE_SUBJECT]);
    one_jvm_close(&sides.executors[SIDE_ORACLE]);
    return 0;
}
