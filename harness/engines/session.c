#include "harness/engines/session.h"

#include "fuzz/model/pack.h"
#include "fuzz/mutate/contain.h"
#include "harness/compare/crash.h"
#include "harness/engines/mailbox.h"
#include "oracle/files.h"
#include "oracle/process/interrupt.h"

#include <signal.h>

enum {
    BATCH_SIZE = 128,
    MOST_SAMPLES_A_SECOND = 300, /* a slow JVM may take the fuzzer's core, but a fast one leaves most of it */
    BOOT_SECONDS = 20,           /* the first input of a process waits for the VM to start */
    STOP_SECONDS = 5,
    MOST_FRUITLESS_STARTS = 3,
    MOST_VICTIMS_OF_A_SITE = 4,
};
static const double PAUSE_SECONDS = 0.02, COLLECTION_SECONDS = 1, BATCH_SECONDS = 0.25;

typedef struct {
    Session *session;
    Bench *bench;
    Instance instance;
    Mailbox *mailbox;
    char *queue; /* its path */
    Process process;
    unsigned starts, fruitless_starts;
    uint64_t executed, counted; /* by the target; of those, as cases of the campaign */
    VEC(Case) waiting;          /* to be compared */
    size_t batch_size;
    double next_collection, next_samples;
    Letter letter;
} Supervisor;

static char *mailbox_name(const Supervisor *self) { return g_strdup_printf("mailbox%u", self->instance.number); }

static bool start(Supervisor *self, GError **error) {
    Session *session = self->session;
    const FuzzSettings *settings = session->settings;
    uint64_t stream = (uint64_t)self->starts++ * session->instance_count + self->instance.number;
    Random random = {gen_case_seed(settings->seed, stream * settings->shard_count + settings->shard)};
    self->instance.seed = 1 + random_below(&random, INT32_MAX);
    self->fruitless_starts++;
    g_autoptr(GStrvBuilder) builder = session_begin_command(session);
    g_autofree char *mailbox = mailbox_name(self);
    command_add_format(builder, MAILBOX_VARIABLE "=%s", mailbox);
    session->fuzzer->add_command(builder, session->target, &self->instance);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    process_clear(&self->process);
    if (!process_start(&self->process, campaign_panel(session->campaign)->workspace, command, session->scratch,
                       session->scratch, error))
        return false;
    self->process.discard_output = true;
    return true;
}

static bool read_input(Bytes input, Case *test_case) {
    bool usable = case_unpack(input, test_case) && case_contain(test_case);
    if (!usable) case_free(test_case);
    return usable;
}

static Specimen specimen_of(const Supervisor *self, const Case *test_case) {
    return (Specimen){.trial = {.classes = test_case, .depth = DEPTH_QUICK}, .origin = self->session->fuzzer->name};
}

static bool claim_file(Session *session, const char *path) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&session->lock);
    return g_hash_table_add(session->collected, g_strdup(path));
}

static bool is_claimed(Session *session, const char *path) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&session->lock);
    return g_hash_table_contains(session->collected, path);
}

/* Stores the folder's new inputs, and has them compared. One that does not unpack may be only half written. */
static bool collect(Supervisor *self, const char *folder, GError **error) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL), *data = NULL;
        size_t length;
        Case kept = {0};
        if (is_claimed(self->session, path) || !g_file_get_contents(path, &data, &length, NULL)) continue;
        Bytes input = {(const uint8_t *)data, length};
        if (!read_input(input, &kept)) continue;
        VEC_PUSH(self->waiting, kept);
        if (claim_file(self->session, path) && !corpus_add(self->session->corpus, input, error)) return false;
    }
    self->next_collection = clock_seconds() + COLLECTION_SECONDS;
    return true;
}

/* A compared case counts as executed by itself, and one that the target has run may be compared much later. */
static void count_executions(Supervisor *self, bool is_last) {
    Campaign *campaign = self->session->campaign;
    uint64_t executed = atomic_exchange(&self->mailbox->executed, 0);
    if (executed) self->fruitless_starts = 0;
    self->executed += executed;
    uint64_t due = self->counted + (is_last ? 0 : self->waiting.count + SAMPLE_SLOTS);
    if (self->executed > due) {
        campaign_count_executed(campaign, self->executed - due);
        self->counted += self->executed - due;
    }
    campaign_count_discarded(campaign, "not contained", atomic_exchange(&self->mailbox->refused, 0));
    if (self->instance.number > 0 || !executed) return;
    campaign_set_figure(campaign, "edges", self->mailbox->edges);
    campaign_set_figure(campaign, "behaviours", self->mailbox->behaviours);
}

/* What the fuzzer has kept comes first, and samples of the rest fill the batch. Returns how many it compared. */
static size_t compare_batch(Supervisor *self, bool with_samples) {
    while (with_samples && self->waiting.count < self->batch_size &&
           mailbox_take_sample(self->mailbox, &self->letter)) {
        Case sample = {0};
        if (read_input((Bytes){self->letter.input, self->letter.length}, &sample)) VEC_PUSH(self->waiting, sample);
    }
    size_t count = MIN(self->waiting.count, self->batch_size);
    if (!count) return 0;
    Case *cases = self->waiting.items + (self->waiting.count -= count);
    Specimen specimens[BATCH_SIZE];
    for (size_t i = 0; i < count; i++) specimens[i] = specimen_of(self, &cases[i]);
    double began = clock_seconds();
    campaign_compare(self->session->campaign, self->bench, specimens, count, NULL);
    double fitting = (double)count * BATCH_SECONDS / (clock_seconds() - began);
    self->batch_size = (size_t)CLAMP(fitting, 1, MIN(2 * self->batch_size, BATCH_SIZE));
    self->counted += count;
    for (size_t i = 0; i < count; i++) case_free(&cases[i]);
    return count;
}

/* Each look at a crash costs the start of a JVM, so a frequent one would leave no time for anything else. Its site is
 * the offsets of its top frames, as the report has no names. */
static bool is_worn_site(Session *session, const char *report) {
    g_autoptr(GRegex) regex =
        g_regex_new("libjvm\\.so\\+(0x\\w+).*?libjvm\\.so\\+(0x\\w+)", G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, report, 0, &match)) return false;
    char *site = g_match_info_expand_references(match, "\\1 \\2", NULL);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&session->lock);
    unsigned victims = GPOINTER_TO_UINT(g_hash_table_lookup(session->crash_sites, site)) + 1;
    g_hash_table_insert(session->crash_sites, site, GUINT_TO_POINTER(victims));
    return victims > MOST_VICTIMS_OF_A_SITE;
}

/* A target leaves no report if it was killed for taking too long. The comparison then shows whether that was a hang. */
static void examine_victim(Supervisor *self, const Letter *letter) {
    Session *session = self->session;
    Bytes input = {letter->input, letter->length};
    Case victim = {0};
    corpus_remove(session->corpus, input);
    self->fruitless_starts = 0;
    if (!read_input(input, &victim)) return;
    g_autofree char *path = g_strdup_printf("%s/" REPORT_FILE ".%d", session->scratch, letter->process), *report = NULL;
    g_file_get_contents(path, &report, NULL, NULL);
    unlink(path);
    bool crashed = report && !strstr(report, "libFuzzer: timeout") &&
                   shows_crash(&(Outcome){.ending = ENDING_EXITED, .status = 1, .log = report});
    Specimen specimen = specimen_of(self, &victim);
    if (crashed && is_worn_site(session, report))
        campaign_count_discarded(session->campaign, "crashed at a known place", 1);
    else if (crashed)
        campaign_submit_crash(session->campaign, self->bench, &specimen, report);
    else
        campaign_compare(session->campaign, self->bench, &specimen, 1, NULL);
    case_free(&victim);
}

static void examine_victims(Supervisor *self) {
    for (int i = 0; i < VICTIM_SLOTS && mailbox_take_victim(self->mailbox, &self->letter); i++)
        examine_victim(self, &self->letter);
}

static bool give_up(const Supervisor *self, GError **error) {
    g_autofree char *log = g_utf8_make_valid(self->process.errors->str, -1);
    const char *abort = strstr(g_strchomp(log), "ABORT"), *last = strrchr(log, '\n');
    const char *line = abort ? abort : last ? last + 1 : log;
    return fail(error, "the engine %s does not start: %.*s", self->session->fuzzer->name, (int)strcspn(line, "\n"),
                line);
}

/* Lets the process run, and starts another once a crash has ended it. */
static bool tend(Supervisor *self, double pause, GError **error) {
    if (process_wait(&self->process, &(Wait){.deadline = clock_seconds() + pause, .survives_deadline = true}) ==
        PROCESS_TIMED_OUT)
        return true;
    mailbox_recover(self->mailbox);
    count_executions(self, false);
    examine_victims(self);
    return self->fruitless_starts >= MOST_FRUITLESS_STARTS ? give_up(self, error) : start(self, error);
}

/* AFL++ needs the chance to write its figures and to free its shared memory. */
static void stop(Supervisor *self) {
    if (self->process.pid) {
        kill(self->process.pid, SIGINT);
        process_wait(&self->process, &(Wait){.deadline = clock_seconds() + STOP_SECONDS});
    }
    process_clear(&self->process);
}

/* Comparing the corpus can use up --cases before the target has started. */
static bool goes_on(const Supervisor *self) {
    Campaign *campaign = self->session->campaign;
    return campaign_goes_on(campaign) ||
           (!self->executed && !interrupt_requested() && campaign_seconds_left(campaign) > 0);
}

static bool supervise(Supervisor *self, GError **error) {
    Campaign *campaign = self->session->campaign;
    g_autofree char *pool = g_build_filename(self->session->scratch, POOL_FOLDER, NULL);
    if (!start(self, error) || (self->instance.number == 0 && !collect(self, pool, error))) return false;
    while (goes_on(self)) {
        if (clock_seconds() >= self->next_collection && !collect(self, self->queue, error)) return false;
        size_t wanted = self->batch_size;
        double now = clock_seconds();
        bool is_due = now >= self->next_samples;
        size_t compared = compare_batch(self, is_due);
        if (is_due) self->next_samples = now + (double)compared / MOST_SAMPLES_A_SECOND;
        bool has_more = compared == wanted;
        count_executions(self, false);
        examine_victims(self);
        if (!tend(self, has_more ? 0 : PAUSE_SECONDS, error)) return false;
    }
    stop(self);
    if (!collect(self, self->queue, error)) return false;
    examine_victims(self);
    for (double end = clock_seconds() + MAX(STOP_SECONDS, campaign_seconds_left(campaign));
         !interrupt_requested() && clock_seconds() < end && compare_batch(self, false);)
        continue;
    count_executions(self, true);
    campaign_count_discarded(campaign, "kept, and left for the next run to compare", self->waiting.count);
    return self->executed || interrupt_requested() ||
           fail(error, "the engine %s ran no case in the time given", self->session->fuzzer->name);
}

void session_supervise(Bench *bench, unsigned number, void *session) {
    g_autofree Supervisor *self = g_new(Supervisor, 1);
    unsigned timeout = BOOT_SECONDS + (unsigned)bench_panel(bench)->timeout;
    *self = (Supervisor){
        .session = session, .bench = bench, .instance = {number, .timeout_seconds = timeout}, .batch_size = 1};
    g_autofree char *name = mailbox_name(self), *path = g_build_filename(self->session->scratch, name, NULL);
    g_autofree char *queue = self->session->fuzzer->queue_folder(&self->instance);
    self->queue = g_build_filename(self->session->scratch, queue, NULL);
    GError *error = NULL;
    self->mailbox = mailbox_open(path, &error);
    if (!self->mailbox || !supervise(self, &error)) campaign_fail(self->session->campaign, error);
    stop(self);
    if (self->mailbox) mailbox_close(self->mailbox);
    VEC_FOREACH (test_case, self->waiting) case_free(test_case);
    VEC_FREE(self->waiting);
    g_free(self->queue);
}
