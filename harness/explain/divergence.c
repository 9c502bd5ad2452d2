#include "harness/explain/divergence.h"

#include "oracle/run/outcome.h"

static const Event *event_at(const Record *record, size_t index) {
    return index < record->events.count ? &record->events.items[index] : NULL;
}

static bool same_event(const Event *a, const Event *b) { return a && b ? g_str_equal(a->line, b->line) : a == b; }

static bool run_sides(Divergence *self, const CaseModel *model, const Case *test_case, const ProbeRunner *runner,
                      ProbeKind kind) {
    *self = (Divergence){.status = DIVERGENCE_NOT_RUN, .probed = probes_insert(model, test_case, kind, 0)};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        self->records[side] = record_run(runner, &self->probed, side);
        self->agreed = self->records[SIDE_ORACLE].events.count;
        if (!self->records[side].text) return false;
    }
    return true;
}

/* The latest start of the site before the sides part. */
static const Event *start_of_site(const Divergence *self, uint32_t site) {
    for (size_t i = self->agreed; i-- > 0;) {
        const Event *event = event_at(&self->records[SIDE_ORACLE], i);
        if (event->kind == EVENT_BEFORE && event->site == site) return event;
    }
    return NULL;
}

/* A class initialiser or a callback runs inside another instruction, whose result is not what that method returns. */
static const Event *enclosing_instruction(const Divergence *self, const CaseModel *model, const Event *last) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Event *result = self->results[side];
        if (!result || result->kind != EVENT_AFTER || result->site == last->site) continue;
        const Insn *insn = site_insn(model, event_site(self, result));
        if (!insn_is_call(insn) || !g_str_equal(insn->symbol->name, site_method(model, event_site(self, last))->name))
            return start_of_site(self, result->site);
    }
    return last;
}

static const Event *find_culprit(const Divergence *self, const CaseModel *model) {
    const Record *oracle = &self->records[SIDE_ORACLE];
    const Event *last = self->agreed > oracle->first_probe ? event_at(oracle, self->agreed - 1) : NULL;
    if (!last || last->kind == EVENT_OTHER) return NULL;
    return last->kind == EVENT_BEFORE ? enclosing_instruction(self, model, last) : start_of_site(self, last->site);
}

static bool ran_out(const Event *event) { return event && what_ran_out(event->line, strlen(event->line)); }

static bool same_start(const Record *a, const Record *b) {
    for (size_t i = 0; i < MAX(a->first_probe, b->first_probe); i++)
        if (!same_event(event_at(a, i), event_at(b, i))) return false;
    return true;
}

static DivergenceStatus compare_in_order(Divergence *self, const CaseModel *model) {
    const Record *oracle = &self->records[SIDE_ORACLE], *subject = &self->records[SIDE_SUBJECT];
    for (size_t i = 0;; i++) {
        self->agreed = oracle->first_probe + i;
        const Event *expected = self->results[SIDE_ORACLE] = event_at(oracle, self->agreed);
        const Event *actual = self->results[SIDE_SUBJECT] = event_at(subject, subject->first_probe + i);
        if (!same_event(expected, actual)) break;
        if (!expected) return same_start(oracle, subject) ? DIVERGENCE_VANISHED : DIVERGENCE_ELSEWHERE;
    }
    for (size_t i = 0; i < self->agreed; i++)
        if (event_at(oracle, i)->kind == EVENT_CUT) return DIVERGENCE_TOO_LATE;
    if (ran_out(self->results[SIDE_ORACLE]) || ran_out(self->results[SIDE_SUBJECT])) return DIVERGENCE_TOO_LATE;
    self->culprit = find_culprit(self, model);
    return self->culprit ? DIVERGENCE_FOUND : DIVERGENCE_ELSEWHERE;
}

/* What a computation gave, or NULL if it threw. */
static const Event *result_of(const Record *record, const Event *start) {
    const Event *next = event_at(record, (size_t)(start - record->events.items) + 1);
    return next && (next->kind == EVENT_CAUGHT || (next->kind == EVENT_AFTER && next->site == start->site)) ? next
                                                                                                            : NULL;
}

/* By line, the last start of each computation. At the last line the JVM may have crashed, or just run out of time. */
static GHashTable *starts_of(const Record *record, Certainty wanted) {
    GHashTable *starts = g_hash_table_new(g_str_hash, g_str_equal);
    VEC_FOREACH (event, record->events) {
        const Event *next = event_at(record, (size_t)(event - record->events.items) + 1);
        if (event->kind == EVENT_BEFORE && (next ? next->kind != EVENT_CUT : wanted == LIKELY_ENOUGH))
            g_hash_table_insert(starts, (void *)event->line, event);
    }
    return starts;
}

/* Needs no common order: it looks for a computation that both sides gave the same inputs. */
static bool compare_by_inputs(Divergence *self, Certainty wanted) {
    const Record *oracle = &self->records[SIDE_ORACLE], *subject = &self->records[SIDE_SUBJECT];
    g_autoptr(GHashTable) expected = starts_of(oracle, wanted), actual = starts_of(subject, wanted);
    VEC_FOREACH (event, oracle->events) {
        bool is_start = event->kind == EVENT_BEFORE && g_hash_table_lookup(expected, event->line) == event;
        const Event *other = is_start ? g_hash_table_lookup(actual, event->line) : NULL;
        if (!other || same_event(result_of(oracle, event), result_of(subject, other))) continue;
        self->status = DIVERGENCE_FOUND;
        self->agreed = (size_t)(event - oracle->events.items) + 1;
        self->culprit = event;
        self->results[SIDE_ORACLE] = result_of(oracle, event);
        self->results[SIDE_SUBJECT] = result_of(subject, other);
        return true;
    }
    return false;
}

/* A program may read a clock or an identity hash, or run too long, or be too large for every method to be probed. */
static bool is_doubtful(const Divergence *self, const CaseModel *model) {
    if (self->status != DIVERGENCE_FOUND) return self->status != DIVERGENCE_VANISHED;
    const Insn *insn = site_insn(model, event_site(self, self->culprit));
    return insn_is_call(insn) || insn->opcode == OP_getstatic || insn->opcode == OP_getfield ||
           insn->opcode == OP_aaload || insn_control(insn) == CONTROL_RETURN;
}

static bool shows_identity_hash(const Divergence *self, const CaseModel *model) {
    const Insn *insn = site_insn(model, event_site(self, self->culprit));
    const Event *expected = self->results[SIDE_ORACLE], *actual = self->results[SIDE_SUBJECT];
    if (!insn_is_call(insn) || !expected || !actual || expected->kind != EVENT_AFTER || actual->kind != EVENT_AFTER)
        return false;
    if (g_str_has_prefix(expected->values, "|S")) return strchr(expected->values, '@') && strchr(actual->values, '@');
    return strstr(insn->symbol->name, "ashCode") && strstr(self->culprit->values, "|L");
}

/* A clock gives the oracle another result in another run. An identity hash need not. */
static bool is_unsteady(const Divergence *self, const CaseModel *model, const ProbeRunner *runner) {
    if (shows_identity_hash(self, model)) return true;
    g_auto(Record) again = record_run(runner, &self->probed, SIDE_ORACLE);
    size_t step = self->agreed - self->records[SIDE_ORACLE].first_probe;
    return !same_event(self->results[SIDE_ORACLE], event_at(&again, again.first_probe + step));
}

Divergence divergence_find(const CaseModel *model, const Case *test_case, const ProbeRunner *runner, Certainty wanted) {
    Divergence ordered, unordered;
    if (run_sides(&ordered, model, test_case, runner, PROBE_EVERYTHING))
        ordered.status = compare_in_order(&ordered, model);
    if (!is_doubtful(&ordered, model)) return ordered;
    bool found =
        run_sides(&unordered, model, test_case, runner, PROBE_COMPUTATIONS) && compare_by_inputs(&unordered, wanted);
    divergence_clear(found ? &ordered : &unordered);
    if (found) return unordered;
    if (ordered.status == DIVERGENCE_FOUND && wanted == SURE && is_unsteady(&ordered, model, runner))
        ordered.status = DIVERGENCE_UNSTEADY;
    return ordered;
}

/* The class of the exception that an event shows, for the caller to free; or NULL. */
static char *thrown_class(const Event *event) {
    if (event && event->kind == EVENT_CAUGHT && g_str_has_prefix(event->values, "|L"))
        return g_strdup(event->values + 2);
    if (!event || event->kind != EVENT_OTHER) return NULL;
    const char *name = g_str_has_prefix(event->line, "throws ")             ? strchr(event->line, ' ')
                       : g_str_has_prefix(event->line, "initialise fails ") ? strrchr(event->line, ' ')
                                                                            : NULL;
    return name ? g_strndup(name + 1, strcspn(name + 1, " ")) : NULL;
}

bool divergence_is_handler_search(const Divergence *divergence) {
    const Event *expected = divergence->results[SIDE_ORACLE], *actual = divergence->results[SIDE_SUBJECT];
    g_autofree char *first = thrown_class(expected), *second = thrown_class(actual);
    return first && second && g_str_equal(first, second) &&
           (expected->kind == EVENT_CAUGHT || actual->kind == EVENT_CAUGHT);
}

bool divergence_is_at_catch_type(const Divergence *divergence, const CaseModel *model) {
    static const char *const failures[] = {"java.lang.IllegalAccessError", "java.lang.NoClassDefFoundError", NULL};
    g_autofree char *first = thrown_class(divergence->results[SIDE_ORACLE]);
    g_autofree char *second = thrown_class(divergence->results[SIDE_SUBJECT]);
    return first && second && !insn_symbol(site_insn(model, event_site(divergence, divergence->culprit))) &&
           (g_strv_contains(failures, first) || g_strv_contains(failures, second));
}

void divergence_clear(Divergence *divergence) {
    probed_case_free(&divergence->probed);
    for (Side side = 0; side < SIDE_COUNT; side++) record_clear(&divergence->records[side]);
    *divergence = (Divergence){.status = DIVERGENCE_NOT_RUN};
}
