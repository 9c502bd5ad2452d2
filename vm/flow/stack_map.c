#include "vm/flow/stack_map.h"

#include "vm/flow/failure.h"

enum {
    SAME_LOCALS_1_STACK_ITEM = 64,
    FIRST_RESERVED = 128,
    SAME_LOCALS_1_STACK_ITEM_EXTENDED = 247,
    SAME_FRAME_EXTENDED = 251, /* chop frames lie below it and append frames above */
    FULL_FRAME = 255,
};

/* Each frame is a change from the one before, so it is built in the engine's own rows. */
typedef struct {
    Flow *flow;
    Bytes rest;
    uint32_t offset;      /* of the frame being read */
    uint32_t local_count; /* the slots that it declares */
    bool names_no_new;    /* HotSpot reads on to the end of the list, where it may find worse */
} MapReader;

#define REFUSE(reader, rule, ...) flow_fail_at((reader)->flow, (reader)->offset, VERIFY_##rule, __VA_ARGS__)

static bool read_number(MapReader *reader, size_t size, uint32_t *number) {
    if (reader->rest.length < size) return REFUSE(reader, stack_map_length, "the StackMapTable is cut short");
    *number = size == 1 ? reader->rest.data[0] : read_u2(reader->rest.data);
    reader->rest = (Bytes){reader->rest.data + size, reader->rest.length - size};
    return true;
}

static bool read_item(MapReader *reader, VType *type) {
    Flow *flow = reader->flow;
    uint32_t operand = 0;
    if (!read_number(reader, 1, type)) return false;
    if (*type < ITEM_Object) return true;
    if (*type > ITEM_Uninitialized) return REFUSE(reader, stack_map_tag, "a frame has an item with tag %u", *type);
    if (!read_number(reader, 2, &operand)) return false;
    if (*type == ITEM_Object) {
        if (pool_tag(flow->file, operand) != CONSTANT_Class)
            return REFUSE(reader, stack_map_class, "a frame names constant %u, which is no class", operand);
        *type = flow_class_at(flow, (uint16_t)operand);
        return true;
    }
    *type = vtype_make(ITEM_Uninitialized, operand);
    reader->names_no_new |= !flow_starts_instruction(flow, operand) || flow->code->code.data[operand] != OP_new;
    return true;
}

static bool check_list(MapReader *reader, const char *limit_name, uint32_t slots, uint32_t limit) {
    if (reader->names_no_new)
        return REFUSE(reader, stack_map_new, "a frame has an uninitialised object that no new makes");
    return slots <= limit ||
           REFUSE(reader, stack_map_size, "a frame needs %s %u, but it is %u", limit_name, slots, limit);
}

static bool append_locals(MapReader *reader, uint32_t count) {
    Flow *flow = reader->flow;
    for (uint32_t i = 0; i < count; i++) {
        VType type = ITEM_Top;
        if (!read_item(reader, &type)) return false;
        if (reader->local_count < flow->locals.count) flow_set_local(flow, reader->local_count, type);
        flow->this_uninitialized |= type == ITEM_UninitializedThis;
        reader->local_count += 1 + vtype_is_wide(type);
    }
    return check_list(reader, "max_locals", reader->local_count, flow->code->max_locals);
}

static bool read_stack(MapReader *reader, uint32_t count) {
    Flow *flow = reader->flow;
    uint32_t depth = 0;
    for (uint32_t i = 0; i < count; i++) {
        VType type = ITEM_Top;
        if (!read_item(reader, &type)) return false;
        depth += 1 + vtype_is_wide(type);
        if (depth <= flow->stack_limit) flow_push(flow, type);
    }
    return check_list(reader, "max_stack", depth, flow->stack_limit);
}

static bool chop_locals(MapReader *reader, uint32_t count) {
    Flow *flow = reader->flow;
    for (; count > 0; count--) {
        if (reader->local_count == 0) return REFUSE(reader, stack_map_size, "a frame chops more locals than there are");
        reader->local_count--;
        if (reader->local_count > 0 && vtype_is_wide(flow->locals.slots[reader->local_count - 1]))
            reader->local_count--;
        flow_set_local(flow, reader->local_count, ITEM_Top);
    }
    if (!flow->this_uninitialized) return true;
    flow->this_uninitialized = false;
    for (uint32_t i = 0; i < reader->local_count && !flow->this_uninitialized; i++)
        flow->this_uninitialized = flow->locals.slots[i] == ITEM_UninitializedThis;
    return true;
}

static bool read_full_frame(MapReader *reader) {
    while (reader->local_count > 0) flow_set_local(reader->flow, --reader->local_count, ITEM_Top);
    reader->flow->this_uninitialized = false;
    uint32_t count = 0;
    return read_number(reader, 2, &count) && append_locals(reader, count) && read_number(reader, 2, &count) &&
           read_stack(reader, count);
}

/* `reader->offset` is the lowest that the frame can have, and becomes its own. */
static bool read_frame(MapReader *reader) {
    uint32_t kind = 0;
    if (!read_number(reader, 1, &kind)) return false;
    uint32_t delta = kind % SAME_LOCALS_1_STACK_ITEM;
    if (kind >= FIRST_RESERVED && !read_number(reader, 2, &delta)) return false;
    reader->offset += delta;
    reader->flow->stack.count = 0;
    if (kind < SAME_LOCALS_1_STACK_ITEM) return true;
    if (kind < FIRST_RESERVED || kind == SAME_LOCALS_1_STACK_ITEM_EXTENDED) return read_stack(reader, 1);
    if (kind < SAME_LOCALS_1_STACK_ITEM_EXTENDED)
        return REFUSE(reader, stack_map_tag, "frame type %u is reserved", kind);
    if (kind < SAME_FRAME_EXTENDED) return chop_locals(reader, SAME_FRAME_EXTENDED - kind);
    return kind < FULL_FRAME ? append_locals(reader, kind - SAME_FRAME_EXTENDED) : read_full_frame(reader);
}

bool stack_map_read(Flow *flow, StackMap *map) {
    *map = (StackMap){0};
    MapReader reader = {.flow = flow, .rest = flow->code->stack_map, .local_count = flow->method->argument_slots};
    uint32_t count = 0;
    if (reader.rest.length == 0) return true;
    if (!read_number(&reader, 2, &count)) return false;
    SavedFrame entry = flow_save(flow);
    DeclaredFrame *frames =
        ARENA_NEW(flow->arena, DeclaredFrame, count < reader.rest.length ? count : reader.rest.length);
    for (uint32_t i = 0; i < count; i++, reader.offset++) {
        if (!read_frame(&reader) || !flow_spend(flow, 1)) return false;
        if (!flow_starts_instruction(flow, reader.offset))
            return REFUSE(&reader, stack_map_offset, "there is a frame, but no instruction starts here");
        flow->marks[reader.offset] |= MARK_TARGET;
        frames[i] = (DeclaredFrame){flow_save(flow), reader.offset, reader.local_count};
    }
    flow_restore(flow, &entry);
    *map = (StackMap){frames, count};
    return reader.rest.length == 0 || REFUSE(&reader, stack_map_length, "the StackMapTable has bytes left over");
}

const DeclaredFrame *stack_map_find(const StackMap *map, uint32_t offset) {
    if (map->count == 0) return NULL;
    const DeclaredFrame *frame = map->frames;
    for (uint32_t count = map->count; count > 1; count -= count / 2)
        if (frame[count / 2].offset <= offset) frame += count / 2;
    return frame->offset == offset ? frame : NULL;
}
