#include "vm/trace/notes.h"

#include "vm/heap/handles.h"

Note *find_note(const Notes *notes, const void *subject) {
    Note *note = map_get(&notes->by_subject, (const char *)&subject, sizeof subject);
    return note && note_is_live(note) ? note : NULL;
}

Note *add_note(Notes *notes, const void *subject, const Class *owner) {
    Note *note = xcalloc(1, sizeof *note);
    *note = (Note){.subject = subject, .mirror = hold_globally(owner->mirror, GLOBAL_WEAK), .id = notes->all.count};
    map_put(&notes->by_subject, (const char *)&note->subject, sizeof subject, note);
    VEC_PUSH(notes->all, note);
    return note;
}
