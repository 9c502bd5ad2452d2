/* Our side of ci/verdicts/compare.py: defines and links the classes of a stream of cases, and prints a line for each.
 * With "rules" it lists the rules of the parser and of the verifier instead. */
#include "fuzz/class_path.h"
#include "tests/native/case_stream.h"
#include "vm/classfile/print.h"
#include "vm/classfile/rules.h"
#include "vm/classfile/utf8.h"
#include "vm/flow/rules.h"

static void print_request(const char *name) {
    putchar(' ');
    for (const char *end = name + strlen(name); name < end;) {
        uint16_t unit = utf8_next(&name, end);
        putchar(unit > ' ' && unit <= '~' ? unit : '?');
    }
}

static void try_class(void *user, ClassPath *path, const char *name) {
    ClassError error;
    path->requests.count = 0;
    PathClass *klass = class_path_load(path, name, &error);
    bool is_linked = klass && class_path_link(klass, &error);
    if (is_linked)
        fputs("ok\t", stdout);
    else
        printf("%s %s\t", klass ? "link" : "define", strrchr(error.exception, '/') + 1);
    VEC_FOREACH (request, path->requests) print_request(*request);
    printf("\t%s\t", is_linked ? "" : error.rule);
    if (!is_linked) print_text(stdout, error.message);
    putchar('\n');
}

static void list_rules(void) {
    for (FormatRule rule = 0; rule < FORMAT_RULE_COUNT; rule++) printf("define %s\n", format_rules[rule].name);
    for (VerifyRule rule = 0; rule < VERIFY_RULE_COUNT; rule++) printf("link %s\n", verify_rules[rule].name);
}

int main(int argc, char **argv) {
    if (argc > 1)
        list_rules();
    else
        try_each_class(try_class, NULL);
    return 0;
}
