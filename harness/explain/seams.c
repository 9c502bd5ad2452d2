#include "harness/explain/seams.h"

#include "fuzz/model/reader.h"
#include "harness/explain/probes.h"

#include <glib.h>

enum { NO_SITE = -1 };

static char *run_cut(const CaseModel *model, const Case *test_case, const ProbeRunner *runner, int32_t site) {
    ProbedCase probed = probes_insert(model, test_case, PROBE_CUT, site);
    char *text = runner->run(runner->user, &probed.classes, SIDE_SUBJECT);
    probed_case_free(&probed);
    return text;
}

static bool same_method(Site one, Site other) { return one.klass == other.klass && one.method == other.method; }

bool count_seam_opcodes(const Case *test_case, const ProbeRunner *runner, size_t counts[OPCODE_COUNT]) {
    Arena arena = {0};
    CaseModel model = model_read(&arena, test_case);
    ProbedCase uncut = probes_insert(&model, test_case, PROBE_CUT, NO_SITE);
    g_autofree char *expected = runner->run(runner->user, &uncut.classes, SIDE_ORACLE);
    g_autofree char *actual = runner->run(runner->user, &uncut.classes, SIDE_SUBJECT);
    /* Writing the methods anew, with other limits and frames, may be all that it takes. */
    bool still_differs = expected && g_strcmp0(expected, actual) != 0, found = false;
    const Site *sites = uncut.sites.items;
    for (size_t i = 0; still_differs && i < uncut.sites.count; i++) {
        g_autofree char *cut = run_cut(&model, test_case, runner, (int32_t)i);
        if (g_strcmp0(expected, cut) != 0) continue;
        found = true;
        counts[site_insn(&model, sites[i])->opcode]++;
        if (i && same_method(sites[i - 1], sites[i])) counts[site_insn(&model, sites[i - 1])->opcode]++;
    }
    probed_case_free(&uncut);
    arena_free(&arena);
    return found;
}
