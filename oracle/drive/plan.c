#include "oracle/drive/plan.h"

#include "fuzz/model/list.h"
#include "oracle/drive/edges.h"
#include "vm/classfile/descriptor.h"

#include <xxhash.h>

enum {
    QUICK_ROUNDS = 4,
    THOROUGH_ROUNDS = EDGE_COUNT * EDGE_COUNT,
    /* A large case gets fewer rounds: none starts once there are this many steps. */
    ENOUGH_STEPS = 20000,
    HUGE_FRAME_SLOTS = 1024,
    LONGEST_LABEL = 400,
};

/* It is odd, so the rounds go through every pair of values for the first two parameters before any comes again. */
static const uint64_t ARGUMENT_STRIDE = 0x9e3779b97f4a7c15;

typedef VEC(Step) StepList;

typedef struct {
    Arena *arena;
    const Trial *trial;
    Plan plan;
    StepList classes;        /* a STEP_LOAD for each */
    StepList quick, further; /* the first call of each method */
} Planner;

unsigned step_argument(const Step *step, unsigned position) {
    return (step->arguments >> (position * EDGE_BITS % 64)) % EDGE_COUNT;
}

static char *member_key(const char *class_name, const char *name, const char *descriptor) {
    return g_strconcat(class_name, ".", name, ":", descriptor, NULL);
}

char *step_member_key(const Step *step) {
    if (step->field) return member_key(step->class_name, step->field->name, step->field->descriptor);
    return step->method ? member_key(step->class_name, step->method->name, step->method->descriptor) : NULL;
}

static bool is_left_out(const Planner *planner, const Step *load, const char *name, const char *descriptor) {
    g_autofree char *key = planner->trial->left_out ? member_key(load->class_name, name, descriptor) : NULL;
    return key && g_hash_table_contains(planner->trial->left_out, key);
}

static bool is_constructor(const MethodInfo *method) { return g_str_equal(method->name, "<init>"); }

static bool is_public(const ClassFile *file, uint16_t access) { return file->access & access & ACC_PUBLIC; }

static bool is_callable(const Planner *planner, const Step *load, const MethodInfo *method) {
    if (!method->code || (method->access & ACC_PRIVATE) || g_str_equal(method->name, "<clinit>")) return false;
    /* Only from version 52 on can bytecode name an interface's static method (JVMS 4.9.1). */
    if ((load->file->access & ACC_INTERFACE) && load->file->major_version < 52) return false;
    return !is_left_out(planner, load, method->name, method->descriptor);
}

static const MethodInfo *first_constructor(const Planner *planner, const Step *load) {
    if (load->file->access & (ACC_ABSTRACT | ACC_INTERFACE)) return NULL;
    for (const MethodInfo *method = load->file->methods; method < load->file->methods + load->file->method_count;
         method++) {
        if (is_constructor(method) && is_callable(planner, load, method)) return method;
    }
    return NULL;
}

static void find_calls(Planner *planner, const Step *load) {
    const ClassFile *file = load->file;
    const MethodInfo *constructor = first_constructor(planner, load);
    for (const MethodInfo *method = file->methods; method < file->methods + file->method_count; method++) {
        bool is_static = method->access & ACC_STATIC;
        if (!is_callable(planner, load, method) || (!is_static && !constructor)) continue;
        Step call = *load;
        call.kind = STEP_CALL;
        call.method = method;
        call.constructor = is_static || is_constructor(method) ? NULL : constructor;
        call.arguments = XXH3_64bits(method->name, strlen(method->name));
        call.needs_package = !is_public(file, method->access & (call.constructor ? constructor->access : ACC_PUBLIC));
        StepList *list = is_static && !call.needs_package ? &planner->quick : &planner->further;
        LIST_PUSH(planner->arena, *list, call);
    }
}

/* Rounds past this would repeat the method's arguments. */
static unsigned useful_rounds(const Step *call) {
    const char *first = call->method->descriptor + 1;
    if (*first == ')') return call->constructor && call->constructor->descriptor[1] != ')' ? EDGE_COUNT : 1;
    return *descriptor_skip(first) == ')' ? EDGE_COUNT : THOROUGH_ROUNDS;
}

static void add_rounds(Planner *planner, const StepList *calls, unsigned first, unsigned end) {
    for (unsigned round = first; round < end && (round == 0 || planner->plan.steps.count < ENOUGH_STEPS); round++) {
        VEC_FOREACH (call, *calls) {
            if (round >= useful_rounds(call)) continue;
            LIST_PUSH(planner->arena, planner->plan.steps, *call);
            VEC_LAST(planner->plan.steps).arguments += round * ARGUMENT_STRIDE;
        }
    }
}

static void add_statics(Planner *planner, bool hidden_too) {
    VEC_FOREACH (load, planner->classes) {
        for (size_t i = 0; load->file && i < load->file->field_count; i++) {
            const FieldInfo *field = &load->file->fields[i];
            bool hidden = field->access & ACC_PRIVATE;
            if ((field->access & (ACC_STATIC | ACC_SYNTHETIC)) != ACC_STATIC || (hidden && !hidden_too)) continue;
            if (is_left_out(planner, load, field->name, field->descriptor)) continue;
            Step read = *load;
            read.kind = hidden ? STEP_HIDDEN_STATIC : STEP_STATIC;
            read.field = field;
            read.needs_package = !hidden && !is_public(load->file, field->access);
            LIST_PUSH(planner->arena, planner->plan.steps, read);
        }
    }
}

/* A class's first calls come before the next class is loaded, so that the case's own code gets to trigger initialisers.
 */
static void add_class(Planner *planner, Step load) {
    LIST_PUSH(planner->arena, planner->classes, load);
    LIST_PUSH(planner->arena, planner->plan.steps, load);
    size_t known = planner->quick.count;
    if (load.file) find_calls(planner, &load);
    for (size_t i = known; i < planner->quick.count; i++) {
        LIST_PUSH(planner->arena, planner->plan.steps, planner->quick.items[i]);
    }
}

/* The first pass has resolved what the methods name, without which compiled code only falls back to the interpreter. */
static void add_second_pass(Planner *planner) {
    size_t count = planner->plan.steps.count;
    VEC_FOREACH (load, planner->classes) {
        LIST_PUSH(planner->arena, planner->plan.steps, *load);
        VEC_LAST(planner->plan.steps).kind = STEP_COMPILE;
    }
    for (size_t i = 0; i < count; i++) {
        Step step = planner->plan.steps.items[i];
        if (step.kind != STEP_LOAD) LIST_PUSH(planner->arena, planner->plan.steps, step);
    }
}

static const ClassFile *parse(Planner *planner, const CaseClass *member) {
    ClassError ignored;
    const ClassFile *file = classfile_parse(planner->arena, member->bytes, 0, &ignored);
    /* Such a class never loads, and a driver that named it might not either. */
    if (file && !g_str_equal(file->name, member->name)) return NULL;
    if (file) planner->plan.newest_version = MAX(planner->plan.newest_version, file->major_version);
    for (size_t i = 0; file && i < file->method_count; i++) {
        const Code *code = file->methods[i].code;
        planner->plan.has_huge_frames |= code && code->max_stack + code->max_locals > HUGE_FRAME_SLOTS;
    }
    return file;
}

Plan plan_trial(Arena *arena, const Trial *trial) {
    Planner planner = {.arena = arena, .trial = trial};
    if (trial->main_class) {
        LIST_PUSH(arena, planner.plan.steps, (Step){.kind = STEP_MAIN, .class_name = trial->main_class});
        return planner.plan;
    }
    for (uint32_t index = 0; index < trial->classes->classes.count; index++) {
        const CaseClass *member = &trial->classes->classes.items[index];
        if (g_str_has_prefix(member->name, UNDRIVEN_CLASS_PREFIX)) continue;
        if (trial->only_class && !g_str_equal(trial->only_class, member->name)) continue;
        Step step = {.kind = STEP_LINK, .class_index = index, .class_name = member->name};
        if (trial->depth != DEPTH_LINK) {
            step.kind = STEP_LOAD;
            step.file = parse(&planner, member);
            add_class(&planner, step);
        } else {
            LIST_PUSH(arena, planner.plan.steps, step);
        }
    }
    add_rounds(&planner, &planner.quick, 1, QUICK_ROUNDS);
    add_statics(&planner, false);
    if (trial->depth == DEPTH_THOROUGH) {
        add_rounds(&planner, &planner.further, 0, trial->brief ? 1 : QUICK_ROUNDS);
        VEC_FOREACH (call, planner.further) LIST_PUSH(arena, planner.quick, *call);
        if (!trial->brief) add_rounds(&planner, &planner.quick, QUICK_ROUNDS, THOROUGH_ROUNDS);
        add_statics(&planner, true);
    }
    if (trial->twice) add_second_pass(&planner);
    return planner.plan;
}

static void describe_arguments(GString *out, const Step *step, const MethodInfo *method) {
    g_string_append_c(out, '(');
    unsigned position = 0;
    for (const char *type = method->descriptor + 1; *type != ')'; type = descriptor_skip(type), position++) {
        if (position) g_string_append(out, ", ");
        edge_describe(out, type, step_argument(step, position));
    }
    g_string_append_c(out, ')');
}

char *step_label(const Step *step) {
    g_autoptr(GString) label = g_string_new(step->class_name);
    if (step->method && !(step->method->access & ACC_STATIC)) {
        g_string_prepend(label, "new ");
        describe_arguments(label, step, step->constructor ? step->constructor : step->method);
    }
    if (step->method && !is_constructor(step->method)) {
        g_string_append_printf(label, ".%s", step->method->name);
        describe_arguments(label, step, step->method);
    }
    if (step->field) g_string_append_printf(label, ".%s", step->field->name);
    if (step->kind == STEP_COMPILE) g_string_prepend(label, "compile ");
    if (step->kind == STEP_MAIN) g_string_append(label, ".main");
    return g_strescape(g_string_truncate(label, LONGEST_LABEL)->str, "\"");
}
