/* seeds DIR: writes packed cases, for an engine that does not call the mutator and so cannot make its own. */
#include "fuzz/model/pack.h"
#include "fuzz/mutate/mix.h"

#include <glib.h>

enum { SEED_COUNT = 500 };

int main(int argc, char **argv) {
    if (argc != 2 || g_mkdir_with_parents(argv[1], 0777) != 0) fatal("seeds takes a folder that it can write");
    for (unsigned seed = 0; seed < SEED_COUNT; seed++) {
        Case test_case = {0};
        Output packed = {0};
        mix_case(seed, &(MutateOptions){0}, &test_case);
        case_pack(&test_case, &packed);
        g_autofree char *path = g_strdup_printf("%s/%u" PACKED_CASE_EXTENSION, argv[1], seed);
        g_autoptr(GError) error = NULL;
        if (!g_file_set_contents_full(path, (char *)packed.items, (gssize)packed.count, 0, 0666, &error))
            fatal("%s", error->message);
        VEC_FREE(packed);
        case_free(&test_case);
    }
    return 0;
}
