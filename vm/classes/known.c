#include "vm/classes/known.h"

#include "vm/classes/arrays.h"
#include "vm/classes/mirror.h"
#include "vm/vm.h"

bool load_known_classes(Thread *thread) {
    Known *known = &vm.known;
#define KNOWN_CLASS(name, path)                                                                                        \
    known->name = find_class(thread, &vm.classes.boot, path);                                                          \
    if (!known->name) return false;
#define KNOWN_FIELD(owner, name) known->owner##_##name = field_offset(known->owner, #name);
#include "vm/classes/known.def"
#undef KNOWN_CLASS
#undef KNOWN_FIELD
    if (!start_making_mirrors(thread)) return false;
    known->security_manager = field_offset(known->System, "security");
    return create_primitive_classes(thread) && load_box_classes(thread);
}
