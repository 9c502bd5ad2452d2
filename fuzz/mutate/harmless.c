#include "fuzz/mutate/harmless.h"

#include "fuzz/model/output.h"
#include "vm/base/map.h"

#include <glib.h>

enum { SLOT_COUNT = 4096, LONGEST_FILE = 8192 };

typedef struct {
    Output file;
    bool uses_fuel;
} Harmless;

/* It is exported, so that a target and the mutator's library in it have one between them. */
struct {
    GMutex lock;
    Harmless slots[SLOT_COUNT];
} jvmdiff_harmless __attribute__((visibility("default")));

static Harmless *slot_of(Bytes file) {
    return &jvmdiff_harmless.slots[hash_bytes(file.data, file.length) % SLOT_COUNT];
}

void remember_harmless(Bytes file, bool uses_fuel) {
    if (file.length > LONGEST_FILE) return;
    Harmless *slot = slot_of(file);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&jvmdiff_harmless.lock);
    slot->file.count = 0;
    put_bytes(&slot->file, file.data, file.length);
    slot->uses_fuel = uses_fuel;
}

bool recall_harmless(Bytes file, bool *uses_fuel) {
    const Harmless *slot = slot_of(file);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&jvmdiff_harmless.lock);
    bool is_known = file.length && slot->file.count == file.length && !memcmp(slot->file.items, file.data, file.length);
    if (is_known) *uses_fuel = slot->uses_fuel;
    return is_known;
}
