/* The StackMapTable attribute (JVMS 4.7.4), to and from frames that are spelt out in full. Here the `creation` of a
 * type and the `at` of a frame are code offsets, not labels. */
#pragma once

#include "fuzz/model/input.h"
#include "fuzz/model/model.h"
#include "fuzz/model/pool.h"

/* The locals of the implicit first frame; a malformed descriptor adds none. */
MapTypeList stack_map_entry_locals(Arena *arena, const char *class_name, const MemberModel *method);

/* A frame of the flow engine, which has an item for each slot. */
MapFrame stack_map_frame_of(Arena *arena, const TypeFrame *frame);

/* Writes the attribute's body, each frame in its shortest form. */
void stack_map_encode(Output *out, Pool *pool, MapTypeList entry_locals, const MapFrame *frames, size_t count);

typedef struct {
    void *user;
    /* The name in the Class entry whose index was just read from `in`, or NULL. */
    const char *(*class_name)(void *user, const Input *in, uint16_t index);
} MapNames;

/* Reads the attribute's body into the code's frames. Returns false if it is malformed. */
bool stack_map_decode(Arena *arena, Input *in, MapNames names, MapTypeList entry_locals, CodeModel *code);
