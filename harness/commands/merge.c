#include "harness/campaign/campaign.h"
#include "harness/cli/console.h"
#include "harness/commands/commands.h"
#include "harness/report/reports.h"
#include "harness/store/known.h"
#include "harness/store/store.h"
#include "oracle/files.h"
#include "oracle/load/gather.h"

#include <sys/stat.h>

/* Copies the files that `to` lacks. Links and hidden files are passed over. */
static bool copy_missing(const char *from, const char *to, int depth, GError **error) {
    struct stat status;
    if (lstat(from, &status) != 0) return true;
    if (S_ISREG(status.st_mode) && !g_file_test(to, G_FILE_TEST_EXISTS)) {
        g_autofree char *bytes = NULL;
        size_t length;
        return g_file_get_contents(from, &bytes, &length, error) && replace_file(to, bytes, (gssize)length, error);
    }
    if (!S_ISDIR(status.st_mode)) return true;
    if (depth > MOST_FOLDER_DEPTH) return fail(error, "%s is over %d folders deep", from, MOST_FOLDER_DEPTH);
    g_autoptr(GPtrArray) names = make_folder(to, error) ? list_folder(from, error) : NULL;
    for (unsigned i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *source = g_build_filename(from, name, NULL);
        g_autofree char *target = g_build_filename(to, name, NULL);
        if (*name != '.' && !copy_missing(source, target, depth + 1, error)) return false;
    }
    return names != NULL;
}

static bool copy_finding(const char *folder, const void *source, GError **error) {
    return copy_missing(source, folder, 0, error);
}

static bool merge_findings(const char *from, const char *out, size_t *damaged, GError **error) {
    g_autoptr(json_t) records = store_findings(from, damaged);
    for (size_t i = 0; i < json_array_size(records); i++) {
        g_autofree char *folder = finding_folder(from, json_text(json_array_get(records, i), "id"));
        if (!store_put_finding(out, json_array_get(records, i), copy_finding, folder, error)) return false;
    }
    return true;
}

static bool merge_runs(const char *from, const char *out, size_t *damaged, GError **error) {
    g_autoptr(json_t) runs = store_runs(from, damaged);
    for (size_t i = 0; i < json_array_size(runs); i++) {
        if (!store_put_run(out, json_array_get(runs, i), error)) return false;
    }
    return true;
}

/* Of two notes the one that sorts first stays, so that the order of the folders does not matter. */
static bool merge_known(const char *from, const char *out, GError **error) {
    g_autoptr(json_t) theirs = known_read(from, NULL, error);
    g_autoptr(json_t) ours = theirs ? known_read(out, NULL, error) : NULL;
    if (!ours) return false;
    g_autoptr(json_t) changed = json_object();
    const char *id;
    json_t *note;
    json_object_foreach(theirs, id, note) {
        if (json_object_get(ours, id) && strcmp(json_text(ours, id), json_string_value(note)) <= 0) continue;
        json_object_set(changed, id, note);
    }
    return !json_object_size(changed) || known_update(out, NULL, changed, error);
}

static bool merge_folder(const char *from, const char *out, GError **error) {
    g_autofree char *corpus = g_build_filename(from, "corpus", NULL);
    g_autofree char *joined_corpus = g_build_filename(out, "corpus", NULL);
    size_t damaged = 0;
    return store_exists(from, error) && merge_findings(from, out, &damaged, error) &&
           merge_runs(from, out, &damaged, error) && copy_missing(corpus, joined_corpus, 0, error) &&
           merge_known(from, out, error) && (!damaged || fail(error, "%s holds files that cannot be read", from));
}

static Status report(const OutputOptions *output, GError **error) {
    g_autoptr(json_t) known = known_read(output->out, output->known, error);
    g_autoptr(json_t) summary = NULL;
    if (!known || !reports_write(output->out, known, &summary, error)) return STATUS_TROUBLE;
    json_int_t new_count = json_count(summary, "new_findings");
    size_t runs = json_array_size(json_object_get(summary, "runs"));
    json_int_t compared = json_count(summary, "compared");
    console_result("%zu run%s (%" JSON_INTEGER_FORMAT " unfinished) compared %" JSON_INTEGER_FORMAT " case%s", runs,
                   plural(runs), json_count(summary, "unfinished_runs"), compared, plural(compared));
    reports_announce(output->out, (size_t)new_count, (size_t)json_count(summary, "known_findings"));
    if (json_count(summary, "damaged_files")) {
        fail(error, "%s holds files that cannot be read", output->out);
    } else if (!compared && !json_count(summary, "findings")) {
        fail(error, "nothing was compared");
    }
    return new_count ? STATUS_DIFFERENCE : STATUS_CLEAN;
}

/* Where there is none, the error is the first one's. */
static bool has_a_store(char **folders, GError **error) {
    for (char **folder = folders + 1; *folder; folder++) {
        if (store_exists(*folder, NULL)) return true;
    }
    return store_exists(*folders, error);
}

static Status run(int argc, const char **argv, GError **error) {
    g_auto(OutputOptions) output = {0};
    const struct poptOption table[] = {output_options(&output), POPT_TABLEEND};
    g_auto(GStrv) folders = command_parse(&merge_command, argc, argv, table, error);
    if (!folders || !(output.out || fail(error, "merge needs --out DIR; see jvmdiff merge --help")) ||
        !has_a_store(folders, error) || !store_create(output.out, error)) {
        return STATUS_TROUBLE;
    }
    /* One bad shard does not cost the findings of the rest. */
    bool whole = true;
    for (char **folder = folders; *folder; folder++) {
        g_autoptr(GError) problem = NULL;
        if (!merge_folder(*folder, output.out, &problem)) console_problem("%s", problem->message);
        whole &= !problem;
    }
    Status status = report(&output, error);
    return whole ? status : STATUS_TROUBLE;
}

const Command merge_command = {
    .name = "merge",
    .operands = "DIR...",
    .summary = "Join the findings, corpora and counts of output folders",
    .examples = "  jvmdiff merge shard-* --out night\n"
                "  jvmdiff merge night --out all --known known.txt\n",
    .run = run,
};
