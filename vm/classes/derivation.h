/* The classes that a thread is in the midst of loading. To need one of them again is a circularity (JVMS 5.3.5). */
#pragma once

#include "vm/classes/loader.h"

/* An entry of the list at thread->deriving. It lives in the C frame that does the work. */
struct Derivation {
    const Derivation *outer;
    const Loader *loader;
    const char *name;
    bool has_bytes; /* its supertypes are being loaded; otherwise its loader is being asked for it */
};

/* Returns false with ClassCircularityError pending. A loader that is being asked for a class may define it. */
bool check_not_circular(Thread *thread, const Loader *loader, const char *name, bool defines);
