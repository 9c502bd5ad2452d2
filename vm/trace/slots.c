#include "vm/trace/slots.h"

#include "vm/classfile/print.h"
#include "vm/interp/code.h"
#include "vm/trace/objects.h"
#include "vm/trace/records.h"

#include <inttypes.h>

static const char *const kind_names[] = {
    [SLOT_INT] = "int",       [SLOT_FLOAT] = "float",         [SLOT_LONG] = "long",
    [SLOT_DOUBLE] = "double", [SLOT_REFERENCE] = "reference", [SLOT_RETURN_ADDRESS] = "returnAddress",
};

/* The kinds of the locals, and then of the operands. It is good until the next is asked for. */
typedef struct {
    const uint8_t *locals, *operands;
    uint32_t depth;
} Kinds;

static Kinds kinds_of(Activation at) {
    static uint8_t kinds[2 * UINT16_MAX];
    return (Kinds){kinds, kinds + at.method->info->code->max_locals, activation_kinds(at, kinds)};
}

static void print_value(FILE *out, SlotKind kind, Slot value) {
    switch (kind) {
    case SLOT_LONG: fprintf(out, "%" PRId64 "L", value.j); break;
    case SLOT_FLOAT: print_float(out, (uint32_t)value.bits); break;
    case SLOT_DOUBLE: print_double(out, value.bits); break;
    case SLOT_REFERENCE: print_object(out, value.ref); break;
    case SLOT_RETURN_ADDRESS: fprintf(out, "@%" PRId32, value.i); break;
    default: fprintf(out, "%" PRId32, value.i); break;
    }
}

static void record_value(SlotKind kind, Slot value) {
    record_text("type", kind_names[kind]);
    RECORD_PRINTED("value", out, print_value(out, kind, value));
}

/* `names` is NULL, or has an entry for each slot. */
static void record_row(const char *key, const uint8_t *kinds, const Slot *slots, const char **names, uint32_t count) {
    record_open(key, '[');
    for (uint32_t i = 0; i < count; i++) {
        if (!kind_names[kinds[i]]) continue;
        record_open(NULL, '{');
        record_number("slot", i);
        if (names && names[i]) record_text("name", names[i]);
        record_value(kinds[i], slots[i]);
        record_close('}');
    }
    record_close(']');
}

typedef struct {
    const ClassFile *file;
    uint32_t offset, count;
    const char **names;
} Naming;

static bool take_name(LocalVariable variable, const void *user) {
    const Naming *naming = user;
    if (variable.index < naming->count && variable_covers(variable, naming->offset) && !naming->names[variable.index])
        naming->names[variable.index] = pool_utf8(naming->file, variable.name);
    return false;
}

void record_slots(Activation at) {
    const Code *code = at.method->info->code;
    Kinds kinds = kinds_of(at);
    uint32_t used = code->max_locals;
    while (used && kinds.locals[used - 1] == SLOT_UNUSABLE) used--;
    Naming naming = {at.method->owner->file, activation_offset(at), used,
                     (const char **)xcalloc(used + 1, sizeof(char *))};
    code_find_variable(naming.file, code, take_name, &naming, &(LocalVariable){0});
    record_row("locals", kinds.locals, activation_local(at, 0), naming.names, used);
    record_row("stack", kinds.operands, activation_operands(at), NULL, kinds.depth);
    free((void *)naming.names);
    record_number("locals_used", used);
    record_number("max_locals", code->max_locals);
    record_number("stack_used", kinds.depth);
    record_number("max_stack", code->max_stack);
}

void record_result(Activation at) {
    char letter = *descriptor_result(at.method->info->descriptor);
    if (letter == 'V') return;
    Kinds kinds = kinds_of(at);
    uint32_t index = kinds.depth - (uint32_t)type_slots(letter);
    Slot value = load_value(&activation_operands(at)[index], letter);
    if (letter == 'Z') value.i &= 1;
    record_value(kinds.operands[index], value);
}

Object *receiver_of(Activation at, const Method *resolved) {
    return activation_operands(at)[kinds_of(at).depth - resolved->info->argument_slots].ref;
}
