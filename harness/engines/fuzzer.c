#include "harness/engines/fuzzer.h"

#include "fuzz/model/list.h"
#include "fuzz/model/pack.h"
#include "fuzz/mutate/contain.h"
#include "fuzz/mutate/mix.h"
#include "harness/cli/console.h"
#include "harness/engines/mailbox.h"
#include "harness/engines/session.h"
#include "oracle/files.h"
#include "oracle/process/interrupt.h"

enum { SEED_COUNT = 64, MOST_DONOR_BYTES = 32 << 20, PRUNING_SECONDS = 120, MOST_PRUNING_STARTS = 10 };
enum { SMALL_CORPUS = 2000, LARGE_CORPUS = 15000, PRUNED_FOR_EACH_SECOND = 50 };

/* AFL++ insists on the first two. The harness runs a case that crashed once more, and that gives the full report. A
 * small quarantine keeps the memory in the cache, and still spans several cases. */
#define SANITIZER_OPTIONS                                                                                              \
    "abort_on_error=1:symbolize=0:malloc_context_size=0:quarantine_size_mb=2"                                          \
    ":thread_local_quarantine_size_kb=64:log_path=" REPORT_FILE

#define PRUNED_FOLDER "pruned"
#define PRUNER "./pruner"
#define MERGED "MERGE-OUTER: successful in "

void command_add_format(GStrvBuilder *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *word = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add(command, word);
}

GStrvBuilder *session_begin_command(const Session *session) {
    GStrvBuilder *command = g_strv_builder_new();
    g_autofree char *with = features_format(session->generator.with);
    g_autofree char *without = features_format(session->generator.without);
    g_strv_builder_add_many(command, "/usr/bin/env", "ASAN_OPTIONS=" SANITIZER_OPTIONS, "TMPDIR=.", NULL);
    command_add_format(command, DONORS_VARIABLE "=%s", session->has_donors ? DONORS_FILE : "");
    command_add_format(command, VERSION_VARIABLE "=%u", session->generator.class_version);
    command_add_format(command, WITH_VARIABLE "=%s", with);
    command_add_format(command, WITHOUT_VARIABLE "=%s", without);
    return command;
}

/* Each process holds its donors in memory, so of a large corpus it gets a part, and another with each seed. */
static bool write_donors(Session *session, const Case *donors, GError **error) {
    Random random = {session->settings->seed + session->settings->shard};
    size_t total = case_byte_count(donors);
    Case part = {0};
    VEC_FOREACH (donor, donors->classes)
        if (random_below(&random, total) < MOST_DONOR_BYTES) LIST_PUSH(&part.arena, part.classes, *donor);
    Output packed = {0};
    case_pack(&part, &packed);
    session->has_donors = part.classes.count > 0;
    bool written = write_file(session->scratch, DONORS_FILE, (Bytes){packed.items, packed.count}, error);
    VEC_FREE(packed);
    case_free(&part);
    return written;
}

static bool add_seeds(Session *session, const Case *donors, GError **error) {
    MutateOptions options = {session->generator, donors};
    bool added = true;
    for (uint64_t number = 0; added && corpus_size(session->corpus) < SEED_COUNT; number++) {
        Case seed = {0};
        Output packed = {0};
        mix_case(gen_case_seed(session->settings->seed, number), &options, &seed);
        if (case_contain(&seed)) case_pack(&seed, &packed);
        if (packed.count && packed.count <= LONGEST_INPUT)
            added = corpus_add(session->corpus, (Bytes){packed.items, packed.count}, error);
        VEC_FREE(packed);
        case_free(&seed);
    }
    return added;
}

static bool prepare(Session *session, GError **error) {
    if (access(session->target, X_OK) != 0)
        return fail_errno(error, "cannot run the fuzz target %s, which `make engines` builds", session->target);
    session->scratch = workspace_new_folder(campaign_panel(session->campaign)->workspace, error);
    if (!session->scratch) return false;
    g_autofree char *pool = g_build_filename(session->scratch, POOL_FOLDER, NULL);
    session->corpus = corpus_open(session->settings->out, &session->generator, pool, error);
    if (!session->corpus) return false;
    campaign_set_figure(session->campaign, "corpus_resumed", (double)corpus_size(session->corpus));
    const Case *donors = session->settings->donors;
    return write_donors(session, donors, error) && add_seeds(session, donors, error);
}

/* Keeps the smallest inputs that between them have all the coverage. A pruning that fails leaves every input. */
static bool prune(Session *session, GError **error) {
    g_autofree char *target = installed_path(LIBFUZZER_TARGET),
                    *pruned = g_build_filename(session->scratch, PRUNED_FOLDER, NULL);
    g_autoptr(GStrvBuilder) builder = session_begin_command(session);
    /* libFuzzer starts itself through a shell, and does not quote its own path. */
    g_autofree char *alias = g_build_filename(session->scratch, PRUNER, NULL);
    if (symlink(target, alias) != 0) return fail_errno(error, "cannot make %s", alias);
    g_strv_builder_add_many(builder, PRUNER, "-merge=1", "-timeout=20", "-rss_limit_mb=0", PRUNED_FOLDER, POOL_FOLDER,
                            NULL);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_auto(Process) process = {0};
    if (!make_folder(pruned, error) || !process_start(&process, campaign_panel(session->campaign)->workspace, command,
                                                      session->scratch, session->scratch, error))
        return false;
    Wait wait = {.deadline = clock_seconds() + PRUNING_SECONDS, .interruptible = true};
    bool ended = process_wait(&process, &wait) == PROCESS_ENDED && process.wait_status == 0;
    /* It drops an input that crashes, and starts again. If many do, they are worth more once the VM is mended. */
    const char *attempts = strstr(process.errors->str, MERGED);
    if (ended && attempts && strtoul(attempts + strlen(MERGED), NULL, 10) <= MOST_PRUNING_STARTS)
        return corpus_keep_only(session->corpus, pruned, error);
    if (!interrupt_requested()) console_problem("the corpus is not pruned, as inputs crashed or the time ran out");
    return true;
}

/* Pruning runs each input on one core, which is not to add much to a short run. */
static bool is_worth_pruning(size_t inputs, double seconds) {
    return inputs <= SMALL_CORPUS || inputs >= LARGE_CORPUS || (double)inputs <= seconds * PRUNED_FOR_EACH_SECOND;
}

static bool run_session(Session *session, GError **error) {
    if (!prepare(session, error)) return false;
    double start = clock_seconds();
    benches_work(campaign_panel(session->campaign), session->instance_count, session_supervise, session);
    if (session->fuzzer->report) session->fuzzer->report(session->campaign, session->scratch);
    campaign_set_figure(session->campaign, "corpus_unpruned", (double)corpus_size(session->corpus));
    bool pruned = interrupt_requested() || !is_worth_pruning(corpus_size(session->corpus), clock_seconds() - start) ||
                  prune(session, error);
    campaign_set_figure(session->campaign, "corpus", (double)corpus_size(session->corpus));
    return pruned;
}

bool fuzzer_run(const Fuzzer *fuzzer, Campaign *campaign, const FuzzSettings *settings, GError **error) {
    Session session = {.fuzzer = fuzzer,
                       .campaign = campaign,
                       .settings = settings,
                       .generator = settings_generator(settings, settings->newest_version - OLDEST_CLASS_VERSION),
                       .target = installed_path(fuzzer->target),
                       .instance_count = campaign_panel(campaign)->jobs,
                       .collected = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       .crash_sites = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    bool ran = run_session(&session, error);
    if (session.corpus) corpus_free(session.corpus);
    g_hash_table_unref(session.collected);
    g_hash_table_unref(session.crash_sites);
    g_free(session.scratch);
    g_free(session.target);
    return ran;
}
