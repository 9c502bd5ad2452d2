/* The message of an instruction's NullPointerException: what it could not do, and what was null (JEP 358). */
#include "vm/flow/effect.h"
#include "vm/interp/backtrace.h"
#include "vm/jdk/objects.h"
#include "vm/jdk/origins.h"

/* How many fields and elements deep an expression is spelled out. */
enum { MAX_DETAIL = 5 };

typedef struct {
    Arena *arena;
    const Method *method;
    const ClassFile *file;
    Origins **origins;
} Describer;

static Instruction instruction_at(const Describer *describer, uint32_t offset) {
    return known_instruction(describer->method->info->code->code, offset);
}

static const char *owner_of(const Describer *describer, MemberRef member) {
    const char *name = dotted_name(describer->arena, pool_text(describer->file, member.owner));
    bool common = strcmp(name, "java.lang.Object") == 0 || strcmp(name, "java.lang.String") == 0;
    return common ? name + strlen("java.lang.") : name;
}

static const char *describe_method(const Describer *describer, uint16_t index) {
    MemberRef member = pool_member(describer->file, index);
    const char *parameters = "";
    for (const char *type = member.descriptor + 1; *type != ')'; type = descriptor_skip(type)) {
        const char *name = type_name(describer->arena, type);
        if (starts_with(name, "java.lang.Object") || starts_with(name, "java.lang.String"))
            name += strlen("java.lang.");
        parameters = arena_format(describer->arena, "%s%s%s", parameters, *parameters ? ", " : "", name);
    }
    return arena_format(describer->arena, "%s.%s(%s)", owner_of(describer, member), member.name, parameters);
}

static const char *describe_local(const Describer *describer, const Instruction *load, uint64_t written) {
    const MethodInfo *info = describer->method->info;
    const char *name = code_local_name(describer->file, info->code, load->offset, load->index);
    if (name) return name;
    if (load->index < 64 && !(written >> load->index & 1)) {
        int slot = info->access & ACC_STATIC ? 0 : 1, number = 1;
        if (load->index < slot) return "this";
        for (const char *type = info->descriptor + 1; *type != ')'; type = descriptor_skip(type), number++)
            if (load->index < (slot += type_slots(*type)))
                return arena_format(describer->arena, "<parameter%d>", number);
    }
    return arena_format(describer->arena, "<local%d>", load->index);
}

static bool is_plain_call(Opcode opcode) { return opcode >= OP_invokevirtual && opcode <= OP_invokeinterface; }

/* `under` counts the slots above the operand, before the instruction at `user`. */
static uint16_t origin_of(const Describer *describer, uint32_t user, uint32_t under) {
    const Origins *state = describer->origins[user];
    return state ? state->offsets[state->depth - 1 - under] : NO_ORIGIN;
}

/* The operand as source code, or NULL if it cannot be told. */
static const char *describe_operand(const Describer *describer, uint32_t user, uint32_t under, int detail) {
    uint16_t origin = origin_of(describer, user, under);
    if (origin == NO_ORIGIN || detail == 0) return NULL;
    Arena *arena = describer->arena;
    Instruction source = instruction_at(describer, origin);
    switch (source.general) {
    case OP_aconst_null: return "null";
    case OP_iconst_m1 ... OP_iconst_5:
    case OP_bipush:
    case OP_sipush: return arena_format(arena, "%d", source.value);
    case OP_iload:
    case OP_aload: return describe_local(describer, &source, describer->origins[user]->written_locals);
    case OP_iaload:
    case OP_aaload: {
        const char *array = describe_operand(describer, origin, 1, detail - 1);
        const char *index = describe_operand(describer, origin, 0, detail);
        return arena_format(arena, "%s[%s]", array ? array : "<array>", index ? index : "...");
    }
    case OP_getstatic: {
        MemberRef field = pool_member(describer->file, source.index);
        return arena_format(arena, "%s.%s", owner_of(describer, field), field.name);
    }
    case OP_getfield: {
        const char *object = describe_operand(describer, origin, 0, detail - 1);
        const char *name = pool_member(describer->file, source.index).name;
        return object ? arena_format(arena, "%s.%s", object, name) : name;
    }
    default: return is_plain_call(source.general) ? describe_method(describer, source.index) : NULL;
    }
}

/* NULL if the instruction cannot raise the exception, which a constructor call means was made on purpose. */
static const char *describe_action(const Describer *describer, const Instruction *failed) {
    static const char *const elements[] = {"int", "long", "float", "double", "object", "byte/boolean", "char", "short"};
    Arena *arena = describer->arena;
    Opcode opcode = failed->general;
    const char *name = opcode_uses_member(opcode) ? pool_member(describer->file, failed->index).name : "";
    switch (opcode) {
    case OP_iaload ... OP_saload: return arena_format(arena, "load from %s array", elements[opcode - OP_iaload]);
    case OP_iastore ... OP_sastore: return arena_format(arena, "store to %s array", elements[opcode - OP_iastore]);
    case OP_arraylength: return "read the array length";
    case OP_athrow: return "throw exception";
    case OP_monitorenter: return "enter synchronized block";
    case OP_monitorexit: return "exit synchronized block";
    case OP_getfield: return arena_format(arena, "read field \"%s\"", name);
    case OP_putfield: return arena_format(arena, "assign field \"%s\"", name);
    case OP_invokevirtual:
    case OP_invokespecial:
    case OP_invokeinterface:
        return *name == '<' ? NULL : arena_format(arena, "invoke \"%s\"", describe_method(describer, failed->index));
    default: return NULL;
    }
}

static const char *null_message(Arena *arena, const Method *method, uint32_t offset) {
    Describer describer = {.arena = arena, .method = method, .file = method->owner->file};
    Instruction failed = instruction_at(&describer, offset);
    const char *action = describe_action(&describer, &failed);
    Effect effect;
    if (!action || !instruction_effect(describer.file, &failed, &effect)) return NULL;
    describer.origins = trace_origins(arena, describer.file, method->info->code, offset);
    const char *operand = describe_operand(&describer, offset, effect.pops - 1, MAX_DETAIL);
    if (!operand) return arena_format(arena, "Cannot %s", action);
    bool returned = is_plain_call(instruction_at(&describer, origin_of(&describer, offset, effect.pops - 1)).general);
    return arena_format(arena, "Cannot %s because %s\"%s\" is null", action, returned ? "the return value of " : "",
                        operand);
}

JVM_FUNCTION(jstring, JVM_GetExtendedNPEMessage, JNIEnv *env, jthrowable throwable) {
    ENTER_VM(env);
    const Object *backtrace = get_ref(deref(throwable), vm.known.Throwable_backtrace);
    if (vm.options.terse_null_messages || !backtrace || !backtrace->length || backtrace_hides_top(deref(throwable)))
        return NULL;
    BacktraceEntry top = backtrace_entry(backtrace, 0);
    SCRATCH_ARENA(scratch);
    return top.method->info->code ? hold(thread, new_string(thread, null_message(&scratch, top.method, top.offset)))
                                  : NULL;
}
