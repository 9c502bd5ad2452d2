#include "oracle/drive/driver.h"

#include "fuzz/model/writer.h"
#include "oracle/drive/edges.h"
#include "oracle/drive/plan.h"
#include "vm/classfile/descriptor.h"

#define BASE "jvmdiff/Driver"
#define STRING "Ljava/lang/String;"

enum {
    /* No JVM is too old for 49. HotSpot checks 52 faster, and a call of an interface's static method needs it. */
    OLD_VERSION = 49,
    NEW_VERSION = 52,
    /* What one driver's steps may weigh, so that its methods stay under 64 KB. */
    MOST_WEIGHT = 1500,
    /* Classes are told apart by one character, of the range that takes three bytes at most. */
    OWNER_CODES = 0xd7ff,
};

/* A run of steps that one driver takes. */
typedef struct {
    const Step *steps;
    uint32_t count;
    const char *name;
    const char *next; /* or NULL */
} Part;

typedef VEC(Part) PartList;

char *binary_name(const char *internal_name) { return g_strdelimit(g_strdup(internal_name), "/", '.'); }

static void emit_owned_string(Builder *builder, char *text) {
    emit_string(builder, arena_string(builder->arena, text, strlen(text)));
    g_free(text);
}

static void emit_report(Builder *builder, char type) {
    const char *descriptor = type == 'V'               ? "()V"
                             : type == 'J'             ? "(J)V"
                             : type == 'F'             ? "(F)V"
                             : type == 'D'             ? "(D)V"
                             : type_is_reference(type) ? "(Ljava/lang/Object;)V"
                                                       : "(I)V";
    emit_member(builder, OP_invokestatic, BASE, "result", descriptor);
}

static void emit_invocation(Builder *builder, const Step *step, Opcode opcode, const MethodInfo *method) {
    unsigned position = 0;
    for (const char *type = method->descriptor + 1; *type != ')'; type = descriptor_skip(type)) {
        edge_emit(builder, type, step_argument(step, position++));
    }
    ConstantTag tag = step->file->access & ACC_INTERFACE ? CONSTANT_InterfaceMethodref : CONSTANT_Methodref;
    emit_symbol(builder, opcode,
                symbol_member(builder->arena, tag, step->class_name, method->name, method->descriptor));
}

static void emit_call(Builder *builder, const Step *step) {
    char result = *descriptor_result(step->method->descriptor);
    if (step->method->access & ACC_STATIC) {
        emit_invocation(builder, step, OP_invokestatic, step->method);
    } else {
        emit_class(builder, OP_new, step->class_name);
        emit(builder, OP_dup);
        emit_invocation(builder, step, OP_invokespecial, step->constructor ? step->constructor : step->method);
        /* Where there is no result, the object shows what was done. */
        if (step->constructor && result == 'V') emit(builder, OP_dup);
        if (step->constructor) emit_invocation(builder, step, OP_invokevirtual, step->method);
        if (result == 'V') result = 'L';
    }
    emit_report(builder, result);
}

static void emit_static(Builder *builder, const Step *step) {
    emit_member(builder, OP_getstatic, step->class_name, step->field->name, step->field->descriptor);
    emit_report(builder, *step->field->descriptor);
}

/* The other steps are methods of the base class, which take the class's name. */
static void emit_by_name(Builder *builder, const Step *step) {
    static const struct {
        const char *name, *descriptor;
    } methods[] = {
        [STEP_LINK] = {"link", "(" STRING ")V"},
        [STEP_LOAD] = {"load", "(I" STRING ")V"},
        [STEP_HIDDEN_STATIC] = {"hiddenStatic", "(" STRING STRING ")V"},
        [STEP_COMPILE] = {"compile", "(" STRING ")V"},
        [STEP_MAIN] = {"callMain", "(" STRING ")V"},
    };
    emit_load(builder, 'L', 0);
    if (step->kind == STEP_LOAD) emit_load(builder, 'I', 1);
    emit_owned_string(builder, binary_name(step->class_name));
    if (step->field) emit_string(builder, step->field->name);
    emit_member(builder, OP_invokevirtual, BASE, methods[step->kind].name, methods[step->kind].descriptor);
}

static void emit_step(Builder *builder, const Step *step) {
    (step->kind == STEP_CALL ? emit_call : step->kind == STEP_STATIC ? emit_static : emit_by_name)(builder, step);
    emit_return(builder, 'V');
}

static void emit_label(Builder *builder, const Step *step) {
    emit_owned_string(builder, step_label(step));
    emit_return(builder, 'L');
}

static Builder add_method(Arena *arena, ClassModel *klass, uint16_t access, const char *name, const char *descriptor) {
    return (Builder){arena, model_add_method(arena, klass, access, name, descriptor)->code};
}

/* Fills a method that switches on its argument, with an arm for each step. */
static void emit_arms(Builder builder, const Part *part, void (*emit_arm)(Builder *, const Step *)) {
    SwitchCase *cases = ARENA_NEW(builder.arena, SwitchCase, part->count);
    for (uint32_t i = 0; i < part->count; i++) cases[i] = (SwitchCase){(int32_t)i, new_label(&builder)};
    emit_load(&builder, 'I', 1);
    emit_switch(&builder, OP_tableswitch, cases[0].target, cases, part->count);
    for (uint32_t i = 0; i < part->count; i++) {
        bind_label(&builder, cases[i].target);
        emit_arm(&builder, &part->steps[i]);
    }
}

static void emit_constructor(Builder builder, const Part *part) {
    GString *owners = g_string_new(NULL);
    for (uint32_t i = 0; i < part->count; i++)
        g_string_append_unichar(owners, 1 + part->steps[i].class_index % OWNER_CODES);
    emit_load(&builder, 'L', 0);
    emit_owned_string(&builder, g_string_free(owners, false));
    emit_member(&builder, OP_invokespecial, BASE, "<init>", "(" STRING ")V");
    emit_return(&builder, 'V');
}

static void fill_driver(Arena *arena, ClassModel *klass, const Part *part, bool standalone) {
    emit_constructor(add_method(arena, klass, ACC_PUBLIC, "<init>", "()V"), part);
    if (part->count) emit_arms(add_method(arena, klass, ACC_PROTECTED, "step", "(I)V"), part, emit_step);
    if (part->count && standalone) {
        emit_arms(add_method(arena, klass, ACC_PROTECTED, "label", "(I)" STRING), part, emit_label);
    }
    if (part->next) {
        Builder next = add_method(arena, klass, ACC_PROTECTED, "next", "()L" BASE ";");
        emit_plain_new(&next, part->next);
        emit_return(&next, 'L');
    }
}

static size_t package_length(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash ? (size_t)(slash + 1 - name) : 0;
}

static bool can_take(const Part *part, const Step *step) {
    size_t length = package_length(part->name);
    if (!step->needs_package) return true;
    return length == package_length(step->class_name) && strncmp(part->name, step->class_name, length) == 0;
}

/* Some 40 bytes of code, which is what the longest argument takes. */
static unsigned step_weight(const Step *step) {
    return 1 + (step->method ? step->method->argument_slots : 0) +
           (step->constructor ? step->constructor->argument_slots : 0);
}

static PartList split_plan(Arena *arena, const Plan *plan, const char *first_name) {
    PartList parts = {0};
    LIST_PUSH(arena, parts, (Part){.steps = plan->steps.items, .name = first_name});
    unsigned weight = 0;
    VEC_FOREACH (step, plan->steps) {
        weight += step_weight(step);
        if (weight > MOST_WEIGHT || !can_take(&VEC_LAST(parts), step)) {
            /* No loader may define a class in a package of java's. The step is skipped, as its class fails too. */
            bool beside = step->needs_package && !g_str_has_prefix(step->class_name, "java/");
            int package = beside ? (int)package_length(step->class_name) : 0;
            const char *name = arena_format(arena, "%.*sJvmdiffDriver%zu", package, step->class_name, parts.count);
            VEC_LAST(parts).next = name;
            LIST_PUSH(arena, parts, (Part){.steps = step, .name = name});
            weight = step_weight(step);
        }
        VEC_LAST(parts).count++;
    }
    return parts;
}

const char *driver_entry_name(const Trial *trial) {
    return case_find(trial->classes, "Main") ? "JvmdiffDriver" : "Main";
}

static bool write_model(Arena *arena, const CaseModel *model, Case *out, GError **error) {
    ModelError problem;
    bool written = model_write(model, NULL, out, &problem);
    arena_free(arena);
    return written || fail(error, "cannot write a driver: %s", problem.message);
}

bool driver_write(const Trial *trial, bool standalone, Case *out, GError **error) {
    Arena arena = {0};
    Plan plan = plan_trial(&arena, trial);
    PartList parts = split_plan(&arena, &plan, driver_entry_name(trial));
    uint16_t version = plan.newest_version >= NEW_VERSION ? NEW_VERSION : OLD_VERSION;
    CaseModel model = {0};
    VEC_FOREACH (part, parts) {
        ClassModel *klass = model_add_class(&arena, &model, version, ACC_PUBLIC | ACC_SUPER, part->name, BASE);
        fill_driver(&arena, klass, part, standalone);
        if (!standalone || part != parts.items) continue;
        Builder main = add_method(&arena, klass, ACC_PUBLIC | ACC_STATIC, "main", MAIN_DESCRIPTOR);
        emit_plain_new(&main, part->name);
        emit_member(&main, OP_invokevirtual, BASE, plan.has_huge_frames ? "printInThread" : "run", "()V");
        emit_return(&main, 'V');
    }
    return write_model(&arena, &model, out, error);
}

bool driver_write_launcher(const Trial *trial, Case *out, GError **error) {
    Arena arena = {0};
    CaseModel model = {0};
    ClassModel *klass = model_add_class(&arena, &model, OLD_VERSION, ACC_PUBLIC | ACC_SUPER, driver_entry_name(trial),
                                        "java/lang/Object");
    Builder main = add_method(&arena, klass, ACC_PUBLIC | ACC_STATIC, "main", MAIN_DESCRIPTOR);
    emit_owned_string(&main, binary_name(trial->main_class));
    emit_member(&main, OP_invokestatic, BASE, "launch", "(" STRING ")V");
    emit_return(&main, 'V');
    return write_model(&arena, &model, out, error);
}
