/* judge CASE EXPECTED ACTUAL SUBJECT [CAUSE]: prints the verdict on two results of a case, and its reason. SUBJECT is a
 * preset, "older" for a JVM that knows class versions up to 55, "strict" for --strict, or "other". */
#include "harness/compare/verdict.h"
#include "oracle/load/load.h"

#include <stdio.h>

int main(int argc, char **argv) {
    GError *error = NULL;
    g_auto(LoadedCase) loaded = {0};
    if (argc != 5 && argc != 6) fatal("usage: judge CASE EXPECTED ACTUAL SUBJECT [CAUSE]");
    if (!load_case(NULL, argv[1], &loaded, &error)) fatal("%s", error->message);
    const Preset *preset = preset_find(argv[4]);
    Jvm oracle = {.kind = JVM_HOTSPOT, .newest_class_version = 61};
    Jvm subject = {.kind = preset ? preset->kind : JVM_COMMAND,
                   .compiles = preset && preset->compiles,
                   .newest_class_version = g_str_equal(argv[4], "older") ? 55 : 61};
    Hearing hearing = {&(Trial){.classes = &loaded.classes}, &oracle, &subject, g_str_equal(argv[4], "strict"),
                       argv[5]};
    Judgement judgement = judge_results(&hearing, argv[2], argv[3]);
    puts(judgement.reason ? judgement.reason : verdict_name(judgement.verdict));
    return 0;
}
