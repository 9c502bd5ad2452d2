#include "harness/store/store.h"

#include "harness/cli/console.h"
#include "oracle/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

#define RECORD_NAME "finding.json"

static const char *const JOINED_SETS[] = {"symptoms", "subjects"};

bool store_create(const char *out, GError **error) {
    g_autofree char *findings = g_build_filename(out, "findings", NULL);
    g_autofree char *runs = g_build_filename(out, "runs", NULL);
    if (!*out) return fail(error, "the name of the output folder is empty");
    if (!make_folder(out, error) || !make_folder(findings, error) || !make_folder(runs, error)) return false;
    return (access(out, W_OK) == 0 && access(findings, W_OK) == 0) || fail_errno(error, "cannot write in %s", out);
}

bool store_exists(const char *out, GError **error) {
    g_autofree char *findings = g_build_filename(out, "findings", NULL);
    g_autofree char *runs = g_build_filename(out, "runs", NULL);
    if (access(out, R_OK) != 0) return fail_errno(error, "cannot read %s", out);
    /* Archives of CI systems drop empty folders. */
    return g_file_test(findings, G_FILE_TEST_IS_DIR) || g_file_test(runs, G_FILE_TEST_IS_DIR) ||
           fail(error, "%s is no output folder of jvmdiff: it has neither findings/ nor runs/", out);
}

StoreLock store_lock(const char *out, GError **error) {
    StoreLock lock = open(out, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0 && flock(lock, LOCK_EX) == 0) return lock;
    fail_errno(error, "cannot lock %s", out);
    if (lock >= 0) close(lock);
    return -1;
}

/* Closing alone would leave it with any child that is between fork and exec. */
void store_unlock(StoreLock lock) {
    flock(lock, LOCK_UN);
    close(lock);
}

char *finding_id(const char *signature) {
    uint64_t hash = XXH3_64bits(signature, strlen(signature));
    return g_strdup_printf("%0*" G_GINT64_MODIFIER "x", FINDING_ID_LENGTH, hash >> (64 - 4 * FINDING_ID_LENGTH));
}

char *finding_folder(const char *out, const char *id) { return g_build_filename(out, "findings", id, NULL); }

/* An ID becomes a path, so only hexadecimal ones are taken. */
static json_t *read_record(const char *path, const char *id, GError **error) {
    g_autoptr(json_t) record = json_read(path, error);
    if (record && (!g_str_equal(json_text(record, "id"), id) || id[strspn(id, "0123456789abcdef")])) {
        fail(error, "%s does not hold the ID that it is filed under", path);
        return NULL;
    }
    return g_steal_pointer(&record);
}

static char *without_sets(const json_t *record) {
    g_autoptr(json_t) copy = json_copy((json_t *)record);
    for (size_t i = 0; i < COUNT_OF(JOINED_SETS); i++) json_object_del(copy, JOINED_SETS[i]);
    return json_dumps(copy, JSON_SORT_KEYS | JSON_REAL_PRECISION(10));
}

static bool is_better(const json_t *record, const json_t *other) {
    bool always = g_str_equal(json_text(record, "recurs"), "always");
    if (always != g_str_equal(json_text(other, "recurs"), "always")) return always;
    static const char *const measures[] = {"instructions", "bytes"};
    for (size_t i = 0; i < COUNT_OF(measures); i++) {
        json_int_t size = json_count(json_object_get(record, "min"), measures[i]);
        json_int_t other_size = json_count(json_object_get(other, "min"), measures[i]);
        if (size != other_size) return size < other_size;
    }
    g_autofree char *text = without_sets(record);
    g_autofree char *other_text = without_sets(other);
    return strcmp(text, other_text) < 0;
}

static void join_sets(json_t *record, const json_t *other) {
    for (size_t i = 0; i < COUNT_OF(JOINED_SETS); i++) {
        const json_t *items = json_object_get(other, JOINED_SETS[i]);
        for (size_t at = 0; at < json_array_size(items); at++) {
            json_set_insert(json_object_get(record, JOINED_SETS[i]), json_string_value(json_array_get(items, at)));
        }
    }
}

static bool install(const char *staging, const char *folder, GError **error) {
    if (rename(staging, folder) == 0 || renameat2(AT_FDCWD, staging, AT_FDCWD, folder, RENAME_EXCHANGE) == 0)
        return true;
    /* Where the file system cannot exchange folders, the finding that is there stays. */
    return errno == EINVAL || fail_errno(error, "cannot write %s", folder);
}

bool store_put_finding(const char *out, json_t *record, FindingWriter *write, const void *user, GError **error) {
    g_auto(StoreLock) lock = store_create(out, error) ? store_lock(out, error) : -1;
    if (lock < 0) return false;
    const char *id = json_text(record, "id");
    g_autofree char *folder = finding_folder(out, id);
    g_autofree char *path = g_build_filename(folder, RECORD_NAME, NULL);
    g_autoptr(json_t) stored = read_record(path, id, NULL);
    if (stored && !is_better(record, stored)) {
        join_sets(stored, record);
        return json_write(path, stored, error);
    }
    join_sets(record, stored);
    g_autofree char *staging = g_build_filename(out, ".staging", NULL);
    g_autofree char *staged = g_build_filename(staging, RECORD_NAME, NULL);
    remove_tree(staging);
    bool written = make_folder(staging, error) && write(staging, user, error) && json_write(staged, record, error) &&
                   install(staging, folder, error);
    remove_tree(staging);
    return written;
}

bool store_add_symptom(const char *out, const char *id, const char *symptom, GError **error) {
    g_auto(StoreLock) lock = store_lock(out, error);
    g_autofree char *path = g_build_filename(out, "findings", id, RECORD_NAME, NULL);
    g_autoptr(json_t) record = lock < 0 ? NULL : read_record(path, id, error);
    return record &&
           (!json_set_insert(json_object_get(record, "symptoms"), symptom) || json_write(path, record, error));
}

/* Reads OUT/kind/ID followed by `suffix`, which names a file in that folder or ends that file's name. */
static json_t *read_all(const char *out, const char *kind, const char *suffix, size_t *damaged) {
    g_autofree char *folder = g_build_filename(out, kind, NULL);
    g_autoptr(GError) unlisted = NULL;
    g_autoptr(GPtrArray) names = list_folder(folder, &unlisted);
    if (unlisted && !g_error_matches(unlisted, G_FILE_ERROR, G_FILE_ERROR_NOENT)) {
        console_problem("%s", unlisted->message);
        ++*damaged;
    }
    json_t *records = json_array();
    for (unsigned i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *id = g_strndup(name, strcspn(name, "."));
        if (!*id || !g_str_equal(name + strlen(id), *suffix == '.' ? suffix : "")) continue;
        g_autofree char *path = g_strconcat(folder, "/", id, suffix, NULL);
        g_autoptr(GError) error = NULL;
        if (json_array_append_new(records, read_record(path, id, &error)) == 0) continue;
        console_problem("%s", error->message);
        ++*damaged;
    }
    return records;
}

json_t *store_findings(const char *out, size_t *damaged) { return read_all(out, "findings", "/" RECORD_NAME, damaged); }

json_t *store_runs(const char *out, size_t *damaged) { return read_all(out, "runs", ".json", damaged); }

bool store_put_run(const char *out, const json_t *run, GError **error) {
    g_autofree char *path = g_strdup_printf("%s/runs/%s.json", out, json_text(run, "id"));
    g_autoptr(json_t) stored = json_read(path, NULL);
    return json_count(stored, "revision") >= json_count(run, "revision") || json_write(path, run, error);
}
