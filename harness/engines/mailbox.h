/* What a fuzz target tells the campaign that runs it, through a file that both map. It outlives the target, so the
 * input that killed one is still there. One target at a time writes, and one thread of the campaign reads. */
#pragma once

#include "oracle/failure.h"
#include "vm/base/memory.h"

#include <stdatomic.h>

/* The environment of a target, and of the mutator. Only the mailbox is particular to a campaign. */
#define MAILBOX_VARIABLE "JVMDIFF_MAILBOX"
#define DONORS_VARIABLE "JVMDIFF_DONORS"
#define VERSION_VARIABLE "JVMDIFF_CLASS_VERSION"
#define WITH_VARIABLE "JVMDIFF_WITH"
#define WITHOUT_VARIABLE "JVMDIFF_WITHOUT"

enum { LONGEST_INPUT = 32768, SAMPLE_SLOTS = 256, VICTIM_SLOTS = 16 };

typedef struct {
    uint32_t length;
    int32_t process;
    uint8_t input[LONGEST_INPUT];
} Letter;

typedef struct {
    atomic_uint_fast64_t written, read;
} Ring;

typedef struct {
    atomic_uint_fast64_t executed, refused; /* inputs; the reader takes these by setting them to 0 */
    unsigned edges, behaviours;             /* how many the latest target has met */
    atomic_bool is_running;                 /* `current` */
    Letter current;
    Ring sample_ring, victim_ring;
    Letter samples[SAMPLE_SLOTS]; /* inputs that have run, as far as there was room */
    Letter victims[VICTIM_SLOTS]; /* inputs that a target did not survive */
} Mailbox;

/* Makes the file if it is missing. Returns NULL on failure. */
Mailbox *mailbox_open(const char *path, GError **error);
void mailbox_close(Mailbox *mailbox);

/* A target calls these around each input of at most LONGEST_INPUT bytes. */
void mailbox_begin(Mailbox *mailbox, Bytes input);
void mailbox_end(Mailbox *mailbox);

/* Moves an input that was begun and not ended to the victims. No target may be running one. */
void mailbox_recover(Mailbox *mailbox);

/* These copy out the oldest letter, or return false if there is none. */
bool mailbox_take_sample(Mailbox *mailbox, Letter *letter);
bool mailbox_take_victim(Mailbox *mailbox, Letter *letter);
