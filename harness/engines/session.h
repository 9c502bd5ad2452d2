/* What the threads of one run of a fuzzer share. */
#pragma once

#include "fuzz/mutate/mutate.h"
#include "harness/engines/corpus.h"
#include "harness/engines/fuzzer.h"

typedef struct {
    const Fuzzer *fuzzer;
    Campaign *campaign;
    const FuzzSettings *settings;
    GenOptions generator;
    char *scratch, *target;
    bool has_donors;
    Corpus *corpus;
    unsigned instance_count;
    GMutex lock;
    GHashTable *collected;   /* the paths of the queue's files that have been taken */
    GHashTable *crash_sites; /* how many inputs have crashed at each */
} Session;

#define DONORS_FILE "donors"
/* A sanitizer writes its report to this name, a dot and the number of its process. */
#define REPORT_FILE "report"

/* `env` and the variables that every process of the session gets. */
GStrvBuilder *session_begin_command(const Session *session);

/* Runs instance number `number` for as long as the campaign goes on, and compares what it makes on the bench. */
void session_supervise(Bench *bench, unsigned number, void *session);
