#include "fuzz/model/stack_map.h"

#include "vm/classfile/descriptor.h"

/* The values of frame_type. A chop of k is SAME_EXTENDED - k, and an append SAME_EXTENDED + k. */
enum { ONE_ITEM = 64, RESERVED = 128, ONE_ITEM_EXTENDED = 247, SAME_EXTENDED = 251, FULL = 255, MOST_CHANGED = 3 };

/* Frames in full can take far more room than the table. Past this many types, it is kept as bytes. */
enum { MOST_TYPES = 1 << 22 };

static MapType parameter_type(Arena *arena, const char *type) {
    size_t length = (size_t)(descriptor_skip(type) - type);
    switch (*type) {
    case 'J': return (MapType){.tag = ITEM_Long};
    case 'F': return (MapType){.tag = ITEM_Float};
    case 'D': return (MapType){.tag = ITEM_Double};
    case 'L': return (MapType){.tag = ITEM_Object, .name = arena_string(arena, type + 1, length - 2)};
    case '[': return (MapType){.tag = ITEM_Object, .name = arena_string(arena, type, length)};
    default: return (MapType){.tag = ITEM_Integer};
    }
}

MapTypeList stack_map_entry_locals(Arena *arena, const char *class_name, const MemberModel *method) {
    MapTypeList locals = {0};
    if (!method_is_static(method)) {
        bool unfinished = strcmp(method->name, "<init>") == 0 && strcmp(class_name, OBJECT_CLASS) != 0;
        LIST_PUSH(arena, locals,
                  (MapType){.tag = unfinished ? ITEM_UninitializedThis : ITEM_Object, .name = class_name});
    }
    if (!is_method_descriptor(method->descriptor)) return locals;
    for (const char *type = method->descriptor + 1; *type != ')'; type = descriptor_skip(type))
        LIST_PUSH(arena, locals, parameter_type(arena, type));
    return locals;
}

static MapTypeList types_of_slots(Arena *arena, const FrameItem *slots, uint32_t count) {
    MapTypeList types = {ARENA_NEW(arena, MapType, count), 0, count};
    for (uint32_t i = 0; i < count; i += slots[i].tag == ITEM_Long || slots[i].tag == ITEM_Double ? 2 : 1)
        types.items[types.count++] = (MapType){slots[i].tag, slots[i].offset, slots[i].name};
    return types;
}

MapFrame stack_map_frame_of(Arena *arena, const TypeFrame *frame) {
    return (MapFrame){frame->offset, types_of_slots(arena, frame->locals, frame->local_count),
                      types_of_slots(arena, frame->stack, frame->stack_count)};
}

static bool same_type(const MapType *a, const MapType *b) {
    if (a->tag != b->tag) return false;
    if (a->tag == ITEM_Object) return a->name == b->name || strcmp(a->name, b->name) == 0;
    return a->tag != ITEM_Uninitialized || a->creation == b->creation;
}

static bool one_begins_the_other(MapTypeList a, MapTypeList b) {
    for (size_t i = 0; i < a.count && i < b.count; i++)
        if (!same_type(&a.items[i], &b.items[i])) return false;
    return true;
}

static void write_types(Output *out, Pool *pool, MapTypeList types, size_t first) {
    for (size_t i = first; i < types.count; i++) {
        const MapType *type = &types.items[i];
        put_u1(out, type->tag);
        if (type->tag == ITEM_Object) put_u2(out, pool_add_class(pool, type->name));
        if (type->tag == ITEM_Uninitialized) put_u2(out, type->creation);
    }
}

static void write_frame(Output *out, Pool *pool, MapTypeList previous, const MapFrame *frame, uint32_t delta) {
    int64_t added = (int64_t)frame->locals.count - (int64_t)previous.count;
    bool fits = frame->stack.count == 0 ? llabs(added) <= MOST_CHANGED : frame->stack.count == 1 && added == 0;
    if (!fits || !one_begins_the_other(previous, frame->locals)) {
        put_u1(out, FULL);
        put_u2(out, delta);
        put_u2(out, (uint32_t)frame->locals.count);
        write_types(out, pool, frame->locals, 0);
        put_u2(out, (uint32_t)frame->stack.count);
    } else if (added == 0 && delta < ONE_ITEM) {
        put_u1(out, delta + (frame->stack.count ? ONE_ITEM : 0));
    } else {
        put_u1(out, frame->stack.count ? ONE_ITEM_EXTENDED : (uint32_t)(SAME_EXTENDED + added));
        put_u2(out, delta);
        write_types(out, pool, frame->locals, previous.count);
    }
    write_types(out, pool, frame->stack, 0);
}

void stack_map_encode(Output *out, Pool *pool, MapTypeList entry_locals, const MapFrame *frames, size_t count) {
    put_u2(out, (uint32_t)count);
    for (size_t i = 0; i < count; i++)
        write_frame(out, pool, i ? frames[i - 1].locals : entry_locals, &frames[i],
                    i ? frames[i].at - frames[i - 1].at - 1 : frames[i].at);
}

static void read_types(Arena *arena, Input *in, MapNames names, size_t count, MapTypeList *types) {
    for (; count > 0 && !in->failed; count--) {
        MapType type = {.tag = take_u1(in)};
        if (type.tag == ITEM_Object) type.name = names.class_name(names.user, in, take_u2(in));
        if (type.tag == ITEM_Uninitialized) type.creation = take_u2(in);
        in->failed |= type.tag > ITEM_Uninitialized || (type.tag == ITEM_Object && !type.name);
        LIST_PUSH(arena, *types, type);
    }
}

/* Changes `frame` from the previous one to the next, and returns offset_delta. */
static uint32_t read_frame(Arena *arena, Input *in, MapNames names, MapFrame *frame) {
    uint32_t type = take_u1(in), delta = type < RESERVED ? type % ONE_ITEM : take_u2(in);
    frame->stack = (MapTypeList){0};
    if (type == FULL) frame->locals.count = 0;
    LIST_UNSHARE(arena, frame->locals);
    if (type == FULL) {
        read_types(arena, in, names, take_u2(in), &frame->locals);
        read_types(arena, in, names, take_u2(in), &frame->stack);
    } else if (type >= SAME_EXTENDED) {
        read_types(arena, in, names, type - SAME_EXTENDED, &frame->locals);
    } else if (type > ONE_ITEM_EXTENDED) {
        in->failed |= SAME_EXTENDED - type > frame->locals.count;
        if (!in->failed) frame->locals.count -= SAME_EXTENDED - type;
    } else if (type >= ONE_ITEM) {
        in->failed |= type >= RESERVED && type != ONE_ITEM_EXTENDED;
        read_types(arena, in, names, 1, &frame->stack);
    }
    return delta;
}

bool stack_map_decode(Arena *arena, Input *in, MapNames names, MapTypeList entry_locals, CodeModel *code) {
    MapFrame frame = {.locals = entry_locals};
    size_t type_count = 0;
    for (uint32_t i = 0, count = take_u2(in); i < count && !in->failed; i++) {
        frame.at += read_frame(arena, in, names, &frame) + (i > 0);
        LIST_PUSH(arena, code->frames, frame);
        type_count += frame.locals.count;
        in->failed |= type_count > MOST_TYPES;
    }
    return input_is_spent(in);
}
