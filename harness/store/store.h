/* An output folder: its findings, and the counts of each run into it. Every change is atomic and is made under a lock
 * on the folder, so any number of threads and processes may share one, and a killed one leaves it whole. */
#pragma once

#include "harness/store/json.h"

enum { FINDING_ID_LENGTH = 12 };

/* Makes the folder where it is missing, and checks that it can be written. */
bool store_create(const char *out, GError **error);
/* Checks that a run has written there. */
bool store_exists(const char *out, GError **error);

/* Takes the lock, and returns a descriptor to close for its release, or -1 on failure. */
typedef int StoreLock;
StoreLock store_lock(const char *out, GError **error);
void store_unlock(StoreLock lock);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(StoreLock, store_unlock, -1)

/* These return text for the caller to free. */
char *finding_id(const char *signature);
char *finding_folder(const char *out, const char *id);

/* Writes all of a finding but finding.json into an empty folder. */
typedef bool FindingWriter(const char *folder, const void *user, GError **error);

/* Files a finding under its "id". Of two with one ID the better confirmed and then the smaller stays, with the
 * "symptoms" and "subjects" of both. The order in which they come makes no difference. */
bool store_put_finding(const char *out, json_t *record, FindingWriter *write, const void *user, GError **error);
bool store_add_symptom(const char *out, const char *id, const char *symptom, GError **error);

/* Return arrays of records, by ID. One that cannot be read is reported on the console, and counted in `damaged`. */
json_t *store_findings(const char *out, size_t *damaged);
json_t *store_runs(const char *out, size_t *damaged);

/* Files a run's counts under their "id", unless later ones of that run are there. */
bool store_put_run(const char *out, const json_t *run, GError **error);
