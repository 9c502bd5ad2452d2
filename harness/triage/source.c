#include "harness/triage/source.h"

#include "fuzz/model/reader.h"
#include "fuzz/model/writer.h"
#include "oracle/files.h"
#include "oracle/load/compile.h"
#include "oracle/process/interrupt.h"
#include "oracle/process/process.h"

enum { TOOL_SECONDS = 60, BYTES_IN_A_LINE = 16 };

typedef struct {
    const char *tool; /* of asmtools, or NULL */
    const char *extension;
    bool keeps_pool;
} Form;

static const Form forms[] = {{"jdis", ".jasm", false}, {"jdec", ".jcod", true}, {NULL, ".jcod", true}};

static GString *spell_out(const CaseClass *member) {
    g_autofree char *name = member_file_name(member->name, ".class");
    g_autofree char *escaped = g_strescape(name, NULL);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "file \"%s\" {", escaped);
    for (size_t i = 0; i < member->bytes.length; i++) {
        g_string_append_printf(text, "%s0x%02X;", i % BYTES_IN_A_LINE ? " " : "\n  ", member->bytes.data[i]);
    }
    return g_string_append(text, "\n}\n");
}

/* The text is empty, or cut short, where the tool fails. */
static GString *disassemble(Workspace *workspace, const char *tool, const CaseClass *member, GError **error) {
    char java[] = JDK_HOME "/bin/java";
    char *command[] = {java, "-XX:TieredStopAtLevel=1", "-jar", ASMTOOLS, (char *)tool, "case.class", NULL};
    g_autofree char *folder = workspace_new_folder(workspace, error);
    g_auto(Process) process = {0};
    if (!folder || !write_file(folder, "case.class", member->bytes, error) ||
        !process_start(&process, workspace, command, folder, folder, error)) {
        return NULL;
    }
    process_wait(&process, &(Wait){.deadline = clock_seconds() + TOOL_SECONDS, .interruptible = true});
    return g_string_new_len(process.output->str, (gssize)process.output->len);
}

/* Writes the class with its pool in the writer's order, and without the name of its source. */
static bool normalise(Bytes bytes, Case *out) {
    Arena arena = {0};
    ClassError ignored;
    ClassModel *klass = classfile_parse(&arena, bytes, 0, &ignored) ? model_read_class(&arena, bytes) : NULL;
    if (klass) attribute_remove(&klass->attributes, "SourceFile");
    bool written = klass && model_write(&(CaseModel){{&klass, 1, 1}}, NULL, out, NULL);
    arena_free(&arena);
    return written;
}

static bool is_equivalent(Bytes original, Bytes assembled, bool exactly) {
    if (exactly)
        return original.length == assembled.length && memcmp(original.data, assembled.data, original.length) == 0;
    Case one = {0}, other = {0};
    bool equal = normalise(original, &one) && normalise(assembled, &other) && case_hash(&one) == case_hash(&other);
    case_free(&one);
    case_free(&other);
    return equal;
}

typedef struct {
    const CaseClass *member;
    Case source, assembled;
} Attempt;

static bool came_back(const Attempt *attempt, const Form *form) {
    g_autofree char *path = member_file_name(attempt->member->name, ".class");
    const CaseClass *file = case_find(&attempt->assembled, path);
    return file && is_equivalent(attempt->member->bytes, file->bytes, form->keeps_pool);
}

static bool write_source(Workspace *workspace, const Form *form, Attempt *attempt, GError **error) {
    g_autoptr(GString) text =
        form->tool ? disassemble(workspace, form->tool, attempt->member, error) : spell_out(attempt->member);
    g_autofree char *path = member_file_name(attempt->member->name, form->extension);
    if (text) case_add(&attempt->source, path, (Bytes){(const uint8_t *)text->str, text->len});
    return text != NULL;
}

/* Takes the classes that this form holds out of `pending`. */
static bool try_form(Workspace *workspace, const Form *form, GPtrArray *pending, Case *sources, GError **error) {
    size_t count = pending->len;
    g_autofree Attempt *attempts = g_new0(Attempt, count);
    g_autofree Compilation *compilations = g_new0(Compilation, count);
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        attempts[i].member = pending->pdata[i];
        compilations[i] = (Compilation){&attempts[i].source, &attempts[i].assembled, NULL};
        ok = ok && write_source(workspace, form, &attempts[i], error);
    }
    ok = ok && compile_many(workspace, compilations, count, error);
    for (size_t i = 0; i < count; i++) {
        if (ok && came_back(&attempts[i], form)) {
            case_add(sources, attempts[i].source.classes.items->name, attempts[i].source.classes.items->bytes);
            g_ptr_array_remove(pending, (void *)attempts[i].member);
        }
        g_clear_error(&compilations[i].error);
        case_free(&attempts[i].source);
        case_free(&attempts[i].assembled);
    }
    return ok;
}

bool classes_to_source(Workspace *workspace, const Case *classes, Case *sources, GError **error) {
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    VEC_FOREACH (member, classes->classes) g_ptr_array_add(pending, member);
    for (size_t i = 0; i < COUNT_OF(forms) && pending->len; i++) {
        if (!try_form(workspace, &forms[i], pending, sources, error)) return false;
    }
    return !pending->len ||
           fail(error, "asmtools cannot write the class %s", ((const CaseClass *)pending->pdata[0])->name);
}
