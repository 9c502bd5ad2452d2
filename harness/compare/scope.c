#include "harness/compare/scope.h"

#include "fuzz/model/symbol.h"
#include "harness/cli/printed.h"
#include "harness/store/json.h"
#include "oracle/drive/plan.h"
#include "vm/classfile/print.h"

typedef struct {
    Scope *scope;
    GHashTable *namesakes; /* for each signature, a list of the case's methods */
    GHashTable *entered;   /* those lists, and the dynamic constants, that are in the scope */
} Search;

bool next_instruction(const MethodInfo *method, Instruction *instruction) {
    uint32_t offset = instruction->offset + instruction->length;
    return method->code && offset < method->code->code.length &&
           decode_instruction(method->code->code, offset, instruction);
}

/* Only a constructor is known by its class, as any other method may be inherited or overridden. */
static char *key_of(Scope *scope, const char *owner, const char *name, const char *descriptor) {
    return arena_format(&scope->arena, "%s;%s;%s", g_str_equal(name, "<init>") ? owner : "", name, descriptor);
}

static GSList *named(Search *search, const char *owner, const char *name, const char *descriptor) {
    return g_hash_table_lookup(search->namesakes, key_of(search->scope, owner, name, descriptor));
}

static void enter(Search *search, const char *owner, const char *name, const char *descriptor) {
    GSList *methods = named(search, owner, name, descriptor);
    if (!methods || !g_hash_table_add(search->entered, methods)) return;
    for (; methods; methods = methods->next) VEC_PUSH(search->scope->methods, *(CaseMethod *)methods->data);
}

static void note_member(Search *search, const ClassFile *file, Opcode opcode, uint16_t index) {
    Scope *scope = search->scope;
    MemberRef member = pool_member(file, index);
    Use use = {file, opcode, pool_text(file, member.owner), member.name, member.descriptor};
    VEC_PUSH(scope->uses, use);
    if (scope->extent == SCOPE_INSTRUCTION) {
        scope->is_indirect |=
            g_str_has_prefix(use.owner, "java/lang/invoke/") || g_str_has_prefix(use.owner, "java/lang/reflect/");
        return;
    }
    if (g_str_equal(use.name, "<init>")) g_hash_table_add(scope->receivers, (void *)use.owner);
    if (scope->extent == SCOPE_STEP) enter(search, use.owner, use.name, use.descriptor);
}

static void note_handle(Search *search, const ClassFile *file, uint16_t index) {
    static const Opcode behaviours[] = {
        [REF_getField] = OP_getfield,
        [REF_getStatic] = OP_getstatic,
        [REF_putField] = OP_putfield,
        [REF_putStatic] = OP_putstatic,
        [REF_invokeVirtual] = OP_invokevirtual,
        [REF_invokeStatic] = OP_invokestatic,
        [REF_invokeSpecial] = OP_invokespecial,
        [REF_newInvokeSpecial] = OP_invokespecial,
        [REF_invokeInterface] = OP_invokeinterface,
    };
    note_member(search, file, behaviours[file->constants[index].first], file->constants[index].second);
}

static void note_bootstrap(Search *search, const ClassFile *file, uint16_t handle) {
    MemberRef member = pool_member(file, file->constants[handle].second);
    const char *owner = pool_text(file, member.owner);
    for (GSList *each = named(search, owner, member.name, member.descriptor); each; each = each->next)
        VEC_PUSH(search->scope->bootstraps, *(CaseMethod *)each->data);
}

/* Dynamic constants can be each other's arguments, to any depth and in a circle. */
static void note_constant(Search *search, const ClassFile *file, uint16_t first) {
    VEC(uint16_t) pending = {0};
    VEC_PUSH(pending, first);
    while (pending.count) {
        uint16_t index = VEC_POP(pending);
        ConstantTag tag = pool_tag(file, index);
        if (tag == CONSTANT_MethodHandle) note_handle(search, file, index);
        if (tag != CONSTANT_Dynamic && tag != CONSTANT_InvokeDynamic) continue;
        if (!g_hash_table_add(search->entered, (void *)&file->constants[index])) continue;
        const BootstrapMethod *bootstrap = &file->bootstraps[pool_member(file, index).owner];
        if (tag == CONSTANT_Dynamic) note_bootstrap(search, file, bootstrap->method_handle);
        VEC_PUSH(pending, bootstrap->method_handle);
        for (uint32_t i = 0; i < bootstrap->arguments.count; i++) VEC_PUSH(pending, bootstrap->arguments.items[i]);
    }
    VEC_FREE(pending);
}

static void note_instruction(Search *search, const ClassFile *file, const Instruction *instruction) {
    Opcode opcode = instruction->general;
    if (opcode == OP_ldc || opcode == OP_ldc2_w || opcode == OP_invokedynamic)
        note_constant(search, file, instruction->index);
    if (opcode >= OP_getstatic && opcode <= OP_invokeinterface && tag_is_member(pool_tag(file, instruction->index)))
        note_member(search, file, opcode, instruction->index);
}

static bool is_printed_as(const char *text, const json_t *divergence, const char *key) {
    g_autofree char *printed = PRINTED(out, print_text(out, text));
    return g_str_equal(printed, json_text(divergence, key));
}

static void take_instruction(Search *search, const json_t *divergence) {
    Scope *scope = search->scope;
    VEC_FOREACH (each, scope->all) {
        Instruction instruction;
        if (!each->method->code || !is_printed_as(each->file->name, divergence, "class") ||
            !is_printed_as(each->method->name, divergence, "method") ||
            !is_printed_as(each->method->descriptor, divergence, "descriptor") ||
            !decode_instruction(each->method->code->code, json_count(divergence, "offset"), &instruction))
            continue;
        VEC_PUSH(scope->methods, *each);
        note_instruction(search, each->file, &instruction);
    }
    const json_t *inputs = json_object_get(divergence, "inputs");
    /* A handle or a Method comes before the receiver. */
    for (size_t i = 0; i < MIN(json_array_size(inputs), scope->is_indirect ? 2 : 1); i++) {
        char *name = arena_format(&scope->arena, "%s", json_string_value(json_array_get(inputs, i)));
        g_hash_table_add(scope->receivers, g_strdelimit(name, ".", '/'));
    }
}

static void start_at_step(Search *search, const Hearing *hearing) {
    Plan plan = plan_trial(&search->scope->arena, hearing->trial);
    if (hearing->line >= plan.steps.count) return;
    const Step *step = &plan.steps.items[hearing->line];
    search->scope->step_class = step->class_name;
    if (step->method) enter(search, step->class_name, step->method->name, step->method->descriptor);
    if (step->constructor) {
        enter(search, step->class_name, "<init>", step->constructor->descriptor);
        g_hash_table_add(search->scope->receivers, (void *)step->class_name);
    }
    if (step->kind == STEP_CALL || step->kind == STEP_LOAD) enter(search, step->class_name, "<clinit>", "()V");
}

static void list_methods(Search *search) {
    Scope *scope = search->scope;
    VEC_FOREACH (member, scope->classes->classes) {
        ClassError ignored;
        const ClassFile *file = classfile_parse(&scope->arena, member->bytes, 0, &ignored);
        for (size_t i = 0; file && i < file->method_count; i++)
            VEC_PUSH(scope->all, (CaseMethod){file, &file->methods[i]});
    }
    VEC_FOREACH (each, scope->all) {
        char *key = key_of(scope, each->file->name, each->method->name, each->method->descriptor);
        GSList *link = ARENA_NEW(&scope->arena, GSList, 1);
        *link = (GSList){each, g_hash_table_lookup(search->namesakes, key)};
        g_hash_table_insert(search->namesakes, key, link);
    }
}

Scope scope_of(const Hearing *hearing) {
    Scope scope = {.classes = hearing->trial->classes,
                   .extent = hearing->divergence          ? SCOPE_INSTRUCTION
                             : hearing->trial->main_class ? SCOPE_PROGRAM
                                                          : SCOPE_STEP,
                   .receivers = g_hash_table_new(g_str_hash, g_str_equal)};
    g_autoptr(GHashTable) namesakes = g_hash_table_new(g_str_hash, g_str_equal), entered = g_hash_table_new(NULL, NULL);
    Search search = {&scope, namesakes, entered};
    list_methods(&search);
    if (scope.extent == SCOPE_INSTRUCTION) {
        take_instruction(&search, hearing->divergence);
        return scope;
    }
    if (scope.extent == SCOPE_STEP) start_at_step(&search, hearing);
    for (size_t i = 0; scope.extent == SCOPE_PROGRAM && i < scope.all.count; i++)
        VEC_PUSH(scope.methods, scope.all.items[i]);
    for (size_t i = 0; i < scope.methods.count; i++) {
        CaseMethod each = scope.methods.items[i];
        for (Instruction instruction = {0}; next_instruction(each.method, &instruction);)
            note_instruction(&search, each.file, &instruction);
    }
    return scope;
}

void scope_clear(Scope *scope) {
    VEC_FREE(scope->all);
    VEC_FREE(scope->methods);
    VEC_FREE(scope->uses);
    VEC_FREE(scope->bootstraps);
    g_hash_table_unref(scope->receivers);
    arena_free(&scope->arena);
}
