#include "harness/reduce/facts.h"

#include "harness/reduce/weight.h"

enum { LEAST_FUEL = 10000, MOST_FUEL = 100000000, FUEL_STEP = 10 };
enum { BLOCK_UNREACHED = 1, BLOCK_REACHED };

static void *site_key(Site site) {
    return GSIZE_TO_POINTER((uint64_t)site.klass << 40 | (uint64_t)site.method << 24 | site.insn);
}

static bool is_same_method(Site one, Site other) { return one.klass == other.klass && one.method == other.method; }

static bool starts_handler(const CaseModel *model, Site site) {
    const CodeModel *code = site_method(model, site)->code;
    for (uint32_t at = site.insn; at-- > 0 && code->insns.items[at].opcode == PSEUDO_LABEL;)
        VEC_FOREACH (handler, code->handlers)
            if (handler->handler == code->insns.items[at].target) return true;
    return false;
}

/* A block starts after each call, so a caller is heard from as soon as its callee has returned. */
static void gather_calls(Facts *facts, const CaseModel *model, const ProbedCase *probed, const Record *record) {
    VEC(size_t) open = {0};
    facts->calls.count = facts->blocks_run = 0;
    VEC_FOREACH (event, record->events) {
        if (event->kind != EVENT_BEFORE) continue;
        const Site *site = &probed->sites.items[event->site];
        size_t depth = open.count;
        while (depth && !is_same_method(facts->calls.items[open.items[depth - 1]].method, *site)) depth--;
        while (depth && open.count > depth) {
            SeenCall *call = &facts->calls.items[VEC_POP(open)];
            *call = (SeenCall){call->method, facts->blocks_run - call->blocks, !starts_handler(model, *site)};
        }
        if (!event->site || !is_same_method(site[-1], *site)) {
            VEC_PUSH(open, facts->calls.count);
            VEC_PUSH(facts->calls, (SeenCall){*site, facts->blocks_run, false});
        }
        facts->blocks_run++;
    }
    VEC_FREE(open);
}

static void gather_coverage(Facts *facts, const CaseModel *model, const Case *test_case) {
    ProbedCase probed = probes_insert(model, test_case, PROBE_COVERAGE, 0);
    g_clear_pointer(&facts->blocks, g_hash_table_unref);
    GHashTable *blocks = g_hash_table_new(NULL, NULL);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        g_auto(Record) record = record_run(facts->runner, &probed, side);
        if (side == SIDE_ORACLE || record.first_probe < record.events.count)
            gather_calls(facts, model, &probed, &record);
        VEC_FOREACH (event, record.events)
            if (event->kind == EVENT_BEFORE)
                g_hash_table_insert(blocks, site_key(probed.sites.items[event->site]), GINT_TO_POINTER(BLOCK_REACHED));
    }
    if (g_hash_table_size(blocks)) facts->blocks = g_hash_table_ref(blocks);
    VEC_FOREACH (site, probed.sites)
        if (!g_hash_table_contains(blocks, site_key(*site)))
            g_hash_table_insert(blocks, site_key(*site), GINT_TO_POINTER(BLOCK_UNREACHED));
    g_hash_table_unref(blocks);
    probed_case_free(&probed);
}

static void gather_values(Facts *facts, const CaseModel *model, const Case *test_case) {
    g_clear_pointer(&facts->values, g_hash_table_unref);
    divergence_clear(&facts->divergence);
    facts->divergence = divergence_find(model, test_case, facts->runner, LIKELY_ENOUGH);
    facts->values = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    const Divergence *divergence = &facts->divergence;
    VEC_FOREACH (event, divergence->records[SIDE_ORACLE].events) {
        if (event->kind != EVENT_AFTER || !*event->values) continue;
        ProbedValue top;
        const char *last = strrchr(event->values, '|');
        if (!last || !next_value(&last, &top)) continue;
        void *key = site_key(event_site(divergence, event));
        SeenValues *seen = g_hash_table_lookup(facts->values, key);
        if (!seen) g_hash_table_insert(facts->values, key, seen = g_memdup2(&(SeenValues){top, top}, sizeof *seen));
        if (!divergence->culprit || event <= divergence->culprit) seen->last = top;
    }
}

bool facts_gather(Facts *facts, FactKind kind, const CaseModel *model, const Case *test_case) {
    if (kind == FACTS_NONE || !facts->runner->run) return kind == FACTS_NONE;
    /* Two models of the same bytes may have their labels, and so their sites, in other places. */
    uint64_t hash = case_hash(test_case) + model_weight(model);
    if (facts->hashes[kind] != hash)
        (kind == FACTS_COVERAGE ? gather_coverage : gather_values)(facts, model, test_case);
    facts->hashes[kind] = hash;
    return kind == FACTS_VALUES || facts->blocks;
}

void facts_clear(Facts *facts) {
    g_clear_pointer(&facts->blocks, g_hash_table_unref);
    g_clear_pointer(&facts->values, g_hash_table_unref);
    divergence_clear(&facts->divergence);
    VEC_FREE(facts->calls);
}

static int block_state(const Facts *facts, Site site) {
    return facts->blocks ? GPOINTER_TO_INT(g_hash_table_lookup(facts->blocks, site_key(site))) : 0;
}

bool facts_reached(const Facts *facts, Site site) { return block_state(facts, site) == BLOCK_REACHED; }
bool facts_unreached(const Facts *facts, Site site) { return block_state(facts, site) == BLOCK_UNREACHED; }

const SeenValues *facts_values(const Facts *facts, Site site) {
    return g_hash_table_lookup(facts->values, site_key(site));
}

bool facts_runs_away(const Facts *facts, const CaseModel *model, const Case *candidate) {
    if (!facts->fuel) return false;
    ProbedCase probed = probes_insert(model, candidate, PROBE_FUEL, facts->fuel);
    g_auto(Record) record = probed.sites.count ? record_run(facts->runner, &probed, SIDE_ORACLE) : (Record){0};
    probed_case_free(&probed);
    return record.cut;
}

void facts_measure_fuel(Facts *facts, const CaseModel *model, const Case *test_case) {
    facts->fuel = facts->runner->run ? LEAST_FUEL : 0;
    while (facts_runs_away(facts, model, test_case))
        facts->fuel = facts->fuel < MOST_FUEL ? facts->fuel * FUEL_STEP : 0;
    facts->fuel *= 2;
}
