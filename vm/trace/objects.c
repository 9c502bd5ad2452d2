#include "vm/trace/objects.h"

#include "vm/classes/names.h"
#include "vm/classfile/print.h"
#include "vm/classfile/utf8.h"
#include "vm/heap/allocate.h"
#include "vm/trace/records.h"
#include "vm/vm.h"

#include <inttypes.h>

enum { LONGEST_STRING = 80 };

typedef struct {
    Object *address; /* since the last collection */
    Handle weak;
    uint64_t number;
} Shown;

static struct {
    VEC(Shown *) live;
    Map by_address;
    uint64_t count, collections;
} objects;

static void print_string(FILE *out, const Object *string) {
    uint16_t units[LONGEST_STRING];
    char text[3 * LONGEST_STRING + 1];
    int32_t length = string_length(string), shown = length < LONGEST_STRING ? length : LONGEST_STRING;
    string_characters(string, 0, shown, units);
    utf8_encode(units, (size_t)shown, text);
    print_quoted(out, text);
    if (shown < length) fputs("...", out);
}

static const char *source_name(Arena *arena, const Class *klass) {
    return klass->component ? type_name(arena, klass->name) : class_name(arena, klass);
}

static void print_description(FILE *out, const Object *object) {
    SCRATCH_ARENA(scratch);
    const Class *klass = object->klass;
    const char *name = source_name(&scratch, klass);
    if (klass == vm.known.String && get_ref(object, vm.known.String_value)) {
        print_string(out, object);
    } else if (klass == vm.known.Class && class_of_mirror(object)) {
        print_text(out, arena_format(&scratch, "%s.class", source_name(&scratch, class_of_mirror(object))));
    } else if (klass->component) {
        const char *rest = strchr(name, '[') + 1;
        print_text(out, arena_format(&scratch, "%.*s%d%s", (int)(rest - name), name, object->length, rest));
    } else {
        print_text(out, name);
    }
}

static void index_address(Shown *shown) {
    shown->address = deref(shown->weak);
    map_put(&objects.by_address, (const char *)&shown->address, sizeof(Object *), shown);
}

void print_object(FILE *out, Object *object) {
    if (!object) {
        fputs("null", out);
        return;
    }
    Shown *shown = map_get(&objects.by_address, (const char *)&object, sizeof(Object *));
    if (!shown) {
        shown = xcalloc(1, sizeof *shown);
        *shown = (Shown){.weak = hold_globally(object, GLOBAL_WEAK), .number = ++objects.count};
        VEC_PUSH(objects.live, shown);
        index_address(shown);
    }
    print_description(out, object);
    fprintf(out, "#%" PRIu64, shown->number);
}

void record_collected_objects(void) {
    if (objects.collections == vm.heap.collections) return;
    objects.collections = vm.heap.collections;
    map_free(&objects.by_address);
    size_t left = 0;
    VEC_FOREACH (shown, objects.live) {
        if (deref((*shown)->weak)) {
            index_address(objects.live.items[left++] = *shown);
            continue;
        }
        record_begin("collected");
        record_number("object", (int64_t)(*shown)->number);
        record_end();
        release_global((*shown)->weak);
        free(*shown);
    }
    objects.live.count = left;
}
