/* Prints a JSON object for each table row of the suite in the folder that is named: its name, what is expected of it,
 * the opcodes in its class T, and the rule by which our parser or verifier refuses T. */
#include "fuzz/class_path.h"
#include "harness/conform/expectation.h"
#include "harness/store/json.h"
#include "vm/classfile/opcodes.h"

static json_t *opcodes_in(const ClassFile *file) {
    json_t *names = json_array();
    for (size_t i = 0; i < file->method_count; i++) {
        const Code *code = file->methods[i].code;
        Instruction next;
        for (uint32_t at = 0; code && at < code->code.length && decode_instruction(code->code, at, &next);
             at += next.length) {
            json_set_insert(names, opcode_table[next.opcode].name);
            if (next.wide) json_set_insert(names, "wide");
        }
    }
    return names;
}

static void report(const SuiteCase *entry, ClassPath *jdk) {
    ClassPath path = {.parent = jdk};
    VEC_FOREACH (member, entry->loaded.classes.classes) class_path_add(&path, member->name, member->bytes);
    ClassError error = {0};
    PathClass *klass = class_path_load(&path, TABLE_CLASS, &error);
    bool linked = klass && class_path_link(klass, &error);
    g_autofree char *expected = entry->expected ? g_strjoinv("\n", entry->expected) : NULL;
    g_autoptr(json_t) facts =
        json_pack("{ss ss? so ss?}", "name", entry->name, "expected", expected, "opcodes",
                  linked ? opcodes_in(class_path_file(klass)) : json_array(), "rule", linked ? NULL : error.rule);
    json_dumpf(facts, stdout, 0);
    putchar('\n');
    class_path_free(&path);
}

int main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    g_auto(Suite) suite = {0};
    Workspace *workspace = workspace_open(true, &error);
    if (!workspace || !suite_find(argv[1], &suite, &error)) fatal("%s", error->message);
    VEC_FOREACH (entry, suite.cases) entry->selected = entry->row != NULL;
    if (!expectations_read(&suite, &error) || !suite_load(&suite, workspace, &error)) fatal("%s", error->message);
    ClassPath jdk = class_path_of_jdk();
    VEC_FOREACH (entry, suite.cases) {
        if (entry->selected) report(entry, &jdk);
    }
    class_path_free(&jdk);
    workspace_close(workspace);
    return 0;
}
