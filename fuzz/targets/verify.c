/* Fuzzes the verifiers, against the input's other classes and the JDK's classes. For a class that verifies, the
 * engine's other analyses have to succeed and to agree with each other. */
#include "fuzz/class_path.h"
#include "fuzz/mutate/input.h"
#include "vm/flow/depths.h"
#include "vm/flow/frames.h"
#include "vm/flow/kinds.h"
#include "vm/flow/limits.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void expect(bool holds, const MethodInfo *method, const char *what) {
    if (!holds) fatal("%s%s verifies, but %s", method->name, method->descriptor, what);
}

static bool is_too_complex(const ClassError *error) { return strcmp(error->rule, "too_complex") == 0; }

static void check_analyses(Arena *arena, const ClassFile *file, const MethodInfo *method, const MethodFrames *frames) {
    const Code *code = method->code;
    ClassError error;
    FrameLimits limits;
    if (!flow_limits(file, method, &limits, &error)) {
        expect(is_too_complex(&error), method, "it has no limits");
        return;
    }
    expect(limits.stack.needed <= code->max_stack && limits.locals.needed <= code->max_locals, method,
           "it passes a limit");
    Depths depths;
    expect(flow_depths(arena, file, method, &depths), method, "it has no depths");
    expect(depths.deepest == frames->max_stack && depths.deepest <= limits.stack.needed, method,
           "its deepest stack is in doubt");
    const SlotKinds *analysis = flow_slot_kinds(arena, file, method);
    uint8_t *kinds = arena_alloc(arena, (size_t)code->max_locals + code->max_stack);
    for (const TypeFrame *frame = frames->frames; frame < frames->frames + frames->frame_count; frame++) {
        DepthPoint point = depths.points[frame->offset];
        expect(point.reached && point.depth == frame->stack_count &&
                   point.depth == slot_kinds_at(analysis, frame->offset, kinds),
               method, "its depth at a frame is in doubt");
    }
}

static void try_class(PathClass *klass) {
    ClassError error;
    bool is_valid = class_path_link(klass, &error);
    const ClassFile *file = class_path_file(klass);
    PathHierarchy hierarchy;
    class_path_hierarchy(klass, &hierarchy);
    for (const MethodInfo *method = file->methods; method < file->methods + file->method_count; method++) {
        if (!method->code) continue;
        Arena arena = {0};
        MethodFrames frames;
        bool has_frames = flow_frames(&arena, &hierarchy.base, method, &frames, &error);
        expect(!is_valid || has_frames || is_too_complex(&error), method, "it has no frames");
        if (is_valid && has_frames) check_analyses(&arena, file, method, &frames);
        arena_free(&arena);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static ClassPath jdk;
    if (!jdk.image) jdk = class_path_of_jdk();
    ClassPath path = {.parent = &jdk};
    Case input = {0};
    input_read((Bytes){data, size}, &input);
    VEC_FOREACH (member, input.classes) class_path_add(&path, member->name, member->bytes);
    VEC_FOREACH (member, input.classes) {
        ClassError error;
        PathClass *klass = class_path_load(&path, member->name, &error);
        if (klass) try_class(klass);
    }
    class_path_free(&path);
    case_free(&input);
    return 0;
}
