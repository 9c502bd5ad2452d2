#include "vm/classes/derivation.h"

#include "vm/interp/throw.h"

bool check_not_circular(Thread *thread, const Loader *loader, const char *name, bool defines) {
    for (const Derivation *other = thread->deriving; other; other = other->outer) {
        if (other->loader != loader || (defines && !other->has_bytes) || strcmp(other->name, name) != 0) continue;
        throw_new(thread, "java/lang/ClassCircularityError", "%s", name);
        return false;
    }
    return true;
}
