#include "vm/classes/layout.h"

#include "vm/vm.h"

/* The classes of the JDK whose instances the VM looks into. */
static const struct {
    const char *name;
    Shape shape;
    bool has_peer;
} special_classes[] = {
    {"java/lang/Class", SHAPE_MIRROR, true},
    {"java/lang/ClassLoader", SHAPE_LOADER, true},
    {"java/lang/Module", SHAPE_PLAIN, true},
    {"java/lang/invoke/MemberName", SHAPE_PLAIN, true},
    {"java/lang/ref/SoftReference", SHAPE_SOFT_REFERENCE, false},
    {"java/lang/ref/WeakReference", SHAPE_WEAK_REFERENCE, false},
    {"java/lang/ref/FinalReference", SHAPE_FINAL_REFERENCE, false},
    {"java/lang/ref/PhantomReference", SHAPE_PHANTOM_REFERENCE, false},
};

typedef struct {
    Class *klass;
    bool statics;
    uint32_t end;
} Placement;

/* Places the remaining fields of one size, as long as they end by `limit`. */
static void place(Placement *placement, uint32_t size, bool references, uint32_t limit) {
    for (uint32_t i = 0; i < placement->klass->field_count; i++) {
        Field *field = &placement->klass->fields[i];
        char letter = field->info->descriptor[0];
        if (field->offset || field_is(field, ACC_STATIC) != placement->statics) continue;
        if (type_size(letter) != size || type_is_reference(letter) != references) continue;
        uint32_t offset = (uint32_t)align_up(placement->end, size);
        if (offset + size > limit) return;
        field->offset = offset;
        placement->end = offset + size;
    }
}

static void place_small(Placement *placement, uint32_t limit) {
    for (uint32_t size = sizeof(int32_t); size; size /= 2) place(placement, size, false, limit);
}

/* Small fields first fill the word that has been begun. The references lie together. */
static ReferenceRun place_all(Placement *placement) {
    uint32_t boundary = (uint32_t)align_up(placement->end, sizeof(Slot));
    if (boundary > placement->end) place_small(placement, boundary);
    place(placement, sizeof(Slot), true, UINT32_MAX);
    ReferenceRun run = {boundary, placement->end > boundary ? (placement->end - boundary) / sizeof(Slot) : 0};
    place(placement, sizeof(Slot), false, UINT32_MAX);
    place_small(placement, UINT32_MAX);
    return run;
}

static void add_run(Class *klass, ReferenceRun run) {
    if (!run.count) return;
    uint32_t count = klass->reference_run_count;
    ReferenceRun *runs = ARENA_NEW(&klass->arena, ReferenceRun, count + 1);
    if (count) memcpy(runs, klass->reference_runs, count * sizeof *runs);
    if (count && runs[count - 1].offset + runs[count - 1].count * sizeof(Slot) == run.offset)
        runs[count - 1].count += run.count;
    else
        runs[klass->reference_run_count++] = run;
    klass->reference_runs = runs;
}

void lay_out_instance(Class *klass) {
    Placement placement = {klass, false, FIRST_FIELD_OFFSET};
    if (klass->super) {
        placement.end = klass->super->fields_end;
        klass->shape = klass->super->shape;
        klass->reference_runs = klass->super->reference_runs;
        klass->reference_run_count = klass->super->reference_run_count;
    }
    bool from_boot = klass->loader == &vm.classes.boot;
    for (size_t i = 0; from_boot && i < COUNT_OF(special_classes); i++) {
        if (strcmp(klass->name, special_classes[i].name) != 0) continue;
        klass->shape = special_classes[i].shape;
        if (special_classes[i].has_peer) placement.end = PEER_OFFSET + sizeof(void *);
    }
    ReferenceRun run = place_all(&placement);
    if (from_boot && strcmp(klass->name, "java/lang/ref/Reference") == 0) {
        if (field_offset(klass, "referent") != run.offset) fatal("Reference.referent is not the first field");
        run = (ReferenceRun){run.offset + sizeof(Slot), run.count - 1};
    }
    add_run(klass, run);
    klass->fields_end = placement.end;
    klass->instance_size = (uint32_t)align_up(placement.end, sizeof(Slot));
}

void lay_out_statics(Class *klass, uint32_t start) {
    Placement placement = {klass, true, start};
    klass->static_references = place_all(&placement);
    klass->mirror_size = (uint32_t)align_up(placement.end, sizeof(Slot));
}
