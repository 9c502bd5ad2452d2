/* What a trace keeps about a method or a routine. Their classes may be unloaded, and their addresses used again. */
#pragma once

#include "vm/base/map.h"
#include "vm/base/vector.h"
#include "vm/classes/class.h"

typedef struct {
    const void *subject;
    Handle mirror; /* of the subject's class; weak */
    uint32_t id;
    uint64_t count;
    void *details;
} Note;

typedef struct {
    Map by_subject;
    VEC(Note *) all; /* by id */
} Notes;

/* Returns NULL if there is none yet. */
Note *find_note(const Notes *notes, const void *subject);
Note *add_note(Notes *notes, const void *subject, const Class *owner);

static inline bool note_is_live(const Note *note) { return deref(note->mirror) != NULL; }
