#include "harness/campaign/given_case.h"
#include "harness/cli/console.h"
#include "harness/commands/commands.h"
#include "harness/findings/record.h"
#include "harness/report/finding_text.h"
#include "harness/report/reports.h"
#include "harness/store/known.h"
#include "harness/store/store.h"
#include "harness/triage/export.h"
#include "harness/triage/recheck.h"

#include <limits.h>

/* What tells `git bisect run` to skip a commit. */
enum { BISECT_SKIP = 125 };

typedef struct {
    const char *out;
    char *known_path;
    PanelOptions jvms;
    json_t *summary;
    char **operands; /* after the action's name */
} Triage;

static void triage_clear(Triage *triage) {
    g_free(triage->known_path);
    panel_options_clear(&triage->jvms);
    json_decref(triage->summary);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Triage, triage_clear)

static json_t *all_records(const Triage *triage) { return json_object_get(triage->summary, "records"); }

/* Any start of an ID will do that no other has. */
static json_t *find_record(const Triage *triage, const char *start, GError **error) {
    json_t *found = NULL;
    size_t count = 0;
    for (size_t i = 0; *start && i < json_array_size(all_records(triage)); i++) {
        json_t *record = json_array_get(all_records(triage), i);
        if (g_ascii_strncasecmp(json_text(record, "id"), start, strlen(start)) != 0) continue;
        found = record;
        count++;
    }
    if (count == 1) return found;
    fail(error, "%s has %s whose ID starts with '%s'", triage->out, count ? "more than one finding" : "no finding",
         start);
    return NULL;
}

static void fail_if_damaged(const Triage *triage, GError **error) {
    if (json_count(triage->summary, "damaged_files") && !*error)
        fail(error, "%s holds files that cannot be read", triage->out);
}

static Status list(Triage *triage, GError **error) {
    if (!json_array_size(all_records(triage))) console_result("no findings in %s", triage->out);
    if (json_array_size(all_records(triage))) console_result("ID            STATE  VERDICT    SEEN  INSNS  SIGNATURE");
    for (size_t i = 0; i < json_array_size(all_records(triage)); i++) {
        const json_t *record = json_array_get(all_records(triage), i);
        bool always = g_str_equal(json_text(record, "recurs"), "always");
        console_result("%s  %-5s  %-7s  %6" JSON_INTEGER_FORMAT "  %5" JSON_INTEGER_FORMAT "  %s%s%s%s%s",
                       json_text(record, "id"), json_is_string(json_object_get(record, "known")) ? "known" : "new",
                       json_text(record, "verdict"), json_count(record, "occurrences"),
                       json_count(json_object_get(record, "min"), "instructions"), json_text(record, "signature"),
                       always ? "" : "; ", always ? "" : json_text(record, "recurs"),
                       *json_text(record, "known") ? "  # " : "", json_text(record, "known"));
    }
    fail_if_damaged(triage, error);
    return STATUS_CLEAN;
}

static Status show(Triage *triage, GError **error) {
    const json_t *record = find_record(triage, *triage->operands, error);
    g_autofree char *text = record ? finding_markdown(record) : NULL;
    if (text) console_result("%s", g_strchomp(text));
    return STATUS_CLEAN;
}

static Status recheck(Triage *triage, GError **error) {
    g_autoptr(json_t) records = *triage->operands ? json_array() : json_incref(all_records(triage));
    for (char **id = triage->operands; *id; id++) {
        json_t *record = find_record(triage, *id, error);
        if (!record) return STATUS_TROUBLE;
        /* One that is asked for by name counts, known or not. */
        json_object_del(record, "known");
        json_array_append(records, record);
    }
    if (!json_array_size(records)) console_result("no findings in %s", triage->out);
    Status status = recheck_findings(triage->out, records, &triage->jvms, error);
    if (!*triage->operands) fail_if_damaged(triage, error);
    return status;
}

static Status report(Triage *triage, GError **error) {
    g_autoptr(json_t) known = known_read(triage->out, triage->known_path, error);
    if (known) reports_write(triage->out, known, NULL, error);
    return STATUS_CLEAN;
}

static Status set_note(Triage *triage, const char *note, GError **error) {
    const json_t *record = find_record(triage, *triage->operands, error);
    g_autoptr(json_t) notes = json_pack("{s:o}", json_text(record, "id"), json_printable(note, SIZE_MAX));
    if (!record || !known_update(triage->out, triage->known_path, notes, error)) return STATUS_TROUBLE;
    console_result("%s %s", json_text(record, "id"),
                   note ? "is known, and no longer fails a run" : "fails a run again");
    return report(triage, error);
}

static Status mark(Triage *triage, GError **error) {
    g_autofree char *note = g_strjoinv(" ", triage->operands + 1);
    return set_note(triage, note, error);
}

static Status unmark(Triage *triage, GError **error) { return set_note(triage, NULL, error); }

typedef bool Exporter(const Panel *panel, const char *out, const json_t *record, const char *target, GError **error);

static bool take_out(Triage *triage, const json_t *record, char *oracle, Exporter *exporter, GError **error) {
    PanelOptions options = triage->jvms;
    options.oracle = oracle;
    options.subjects = (char *[]){NULL};
    g_autoptr(Panel) panel = panel_open(&options, error);
    return panel && exporter(panel, triage->out, record, triage->operands[1], error);
}

static Status export(Triage *triage, GError **error) {
    const json_t *record = find_record(triage, *triage->operands, error);
    if (!record) return STATUS_TROUBLE;
    char *oracle = triage->jvms.oracle ? triage->jvms.oracle : record_preset(record, "oracle", error);
    if (oracle && take_out(triage, record, oracle, export_finding, error))
        console_result("wrote report.md and a jtreg test to %s", triage->operands[1]);
    return STATUS_CLEAN;
}

static Status promote(Triage *triage, GError **error) {
    const json_t *record = find_record(triage, *triage->operands, error);
    char *oracle = triage->jvms.oracle;
    if (!record || !take_out(triage, record, oracle, promote_finding, error)) return STATUS_TROUBLE;
    const char *arguments[] = {"conform", "--record", triage->operands[1], oracle ? "--oracle" : NULL, oracle, NULL};
    return conform_command.run((int)g_strv_length((char **)arguments), arguments, error);
}

static const struct {
    const char *name, *operands;
    unsigned fewest, most;
    Status (*run)(Triage *triage, GError **error);
} actions[] = {
    {"list", "nothing more", 0, 0, list},
    {"show", "an ID", 1, 1, show},
    {"recheck", "IDs", 0, UINT_MAX, recheck},
    {"mark", "an ID and a note", 2, UINT_MAX, mark},
    {"unmark", "an ID", 1, 1, unmark},
    {"export", "an ID and a folder", 2, 2, export},
    {"promote", "an ID and a folder", 2, 2, promote},
    {"report", "nothing more", 0, 0, report},
};

static Status act(Triage *triage, const char *name, GError **error) {
    size_t i = 0;
    while (i < COUNT_OF(actions) && g_ascii_strcasecmp(actions[i].name, name) != 0) i++;
    unsigned count = g_strv_length(triage->operands);
    if (i == COUNT_OF(actions)) {
        fail(error, "triage has no action '%s'; see jvmdiff triage --help", name);
    } else if (count < actions[i].fewest || count > actions[i].most) {
        fail(error, "triage DIR %s takes %s; see jvmdiff triage --help", actions[i].name, actions[i].operands);
    } else if (store_exists(triage->out, error)) {
        /* Marking a finding may start the list. */
        bool starts =
            actions[i].run == mark && triage->known_path && !g_file_test(triage->known_path, G_FILE_TEST_EXISTS);
        g_autoptr(json_t) known = starts ? json_object() : known_read(triage->out, triage->known_path, error);
        triage->summary = known ? summary_gather(triage->out, known) : NULL;
    }
    return triage->summary ? actions[i].run(triage, error) : STATUS_TROUBLE;
}

static Status run(int argc, const char **argv, GError **error) {
    g_auto(Triage) triage = {.jvms.default_timeout = CASE_TIMEOUT_SECONDS};
    int bisect = 0;
    const struct poptOption table[] = {
        known_option(&triage.known_path),
        {"bisect", 0, POPT_ARG_NONE, &bisect, 0, "exit with 125 in place of 2, so that git bisect skips the commit",
         NULL},
        panel_options(&triage.jvms),
        POPT_TABLEEND,
    };
    g_auto(GStrv) operands = command_parse(&triage_command, argc, argv, table, error);
    if (!operands) return STATUS_TROUBLE;
    triage.out = operands[0];
    triage.operands = operands + (operands[1] ? 2 : 1);
    Status status = act(&triage, operands[1] ? operands[1] : "list", error);
    if (!bisect || !*error) return status;
    console_problem("%s", (*error)->message);
    exit(BISECT_SKIP);
}

const Command triage_command = {
    .name = "triage",
    .operands = "DIR [ACTION [ARGUMENT...]]",
    .summary = "List, show, recheck, mark and export the findings in a folder",
    .examples =
        "  jvmdiff triage out                          list them\n"
        "  jvmdiff triage out show 7b21                any unique start of an ID will do\n"
        "  jvmdiff triage out recheck [ID...]          still fails, fixed or flaky\n"
        "  jvmdiff triage out mark 7b21 'bug 4711'     so that it no longer fails a run\n"
        "  jvmdiff triage out unmark 7b21\n"
        "  jvmdiff triage out export 7b21 bug          report.md and a jtreg test\n"
        "  jvmdiff triage out promote 7b21 corpus/2.11.3-arithmetic/irem-sign\n"
        "  jvmdiff triage out report                   write report.html and the summaries anew\n"
        "  git bisect run sh -c 'make || exit 125; jvmdiff triage out recheck 7b21 --bisect --subject ./myjvm'\n",
    .run = run,
};
