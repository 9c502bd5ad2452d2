/* What known.def lists, and a few objects that the VM makes for itself. */
#pragma once

#include "vm/classes/boxes.h"

typedef struct {
#define KNOWN_CLASS(name, path) Class *name;
#define KNOWN_FIELD(owner, name) uint32_t owner##_##name;
#include "vm/classes/known.def"
#undef KNOWN_CLASS
#undef KNOWN_FIELD
    Box boxes[BOX_COUNT];
    uint32_t security_manager; /* the offset of System.security */
    Class *byte_array;
    Class *backtrace;
    Handle main_group;
    Handle out_of_memory; /* for when there is no room for a new one */
} Known;

/* Loads them all. Returns false if the class library cannot be read. */
bool load_known_classes(Thread *thread);
