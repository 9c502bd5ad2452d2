#include "harness/explain/record.h"

static Event read_event(const char *line, size_t site_count) {
    Event event = {.line = line, .values = ""};
    if (line[0] != '@' || !line[1] || !strchr("<>!$", line[1])) return event;
    char *end;
    uint64_t site = g_ascii_strtoull(line + 2, &end, 10) - FIRST_SITE_NUMBER;
    if (line[1] == EVENT_CUT) return (Event){EVENT_CUT, 0, line, ""};
    return site < site_count ? (Event){(EventKind)line[1], (uint32_t)site, line, end} : event;
}

Record record_run(const ProbeRunner *runner, const ProbedCase *probed, Side side) {
    Record record = {.text = runner->run(runner->user, &probed->classes, side)};
    for (char *line = record.text, *end; line && (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        Event event = read_event(line, probed->sites.count);
        record.first_probe += event.kind == EVENT_OTHER && record.first_probe == record.events.count;
        record.cut |= event.kind == EVENT_CUT;
        VEC_PUSH(record.events, event);
    }
    return record;
}

void record_clear(Record *record) {
    g_free(record->text);
    VEC_FREE(record->events);
    *record = (Record){0};
}

bool next_value(const char **values, ProbedValue *value) {
    const char *at = *values;
    if (at[0] != '|' || !at[1]) return false;
    *value = (ProbedValue){.type = at[1], .text = at + 2, .length = strcspn(at + 2, "|")};
    value->bits = (uint64_t)g_ascii_strtoll(value->text, NULL, 10);
    if (value->type == 'I' || value->type == 'F') value->bits = (uint32_t)value->bits;
    *values = value->text + value->length;
    return true;
}
