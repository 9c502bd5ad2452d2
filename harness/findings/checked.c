#include "harness/findings/checked.h"

#include "harness/compare/crash.h"

static const char *const names[] = {CHECKED_SUBJECT, CHECKED_SUBJECT "-plain"};

struct CheckedVms {
    Panel *panel;
    GMutex lock;
    bool tried[COUNT_OF(names)];
    const Jvm *jvms[COUNT_OF(names)];
};

CheckedVms *checked_vms_new(Panel *panel) {
    CheckedVms *self = g_new0(CheckedVms, 1);
    self->panel = panel;
    return self;
}

void checked_vms_free(CheckedVms *self) { g_free(self); }

static const Jvm *jvm_at(CheckedVms *self, size_t index) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&self->lock);
    if (!self->tried[index]) self->jvms[index] = panel_add_jvm(self->panel, names[index], NULL);
    self->tried[index] = true;
    return self->jvms[index];
}

bool checked_vms_crash(CheckedVms *self, Bench *bench, const Trial *trial) {
    const Jvm *jvm = jvm_at(self, 0);
    if (!jvm) return false;
    g_auto(Outcome) outcome = bench_run(bench, jvm, trial);
    return shows_crash(&outcome);
}

bool checked_vms_take(CheckedVms *self, Suspect *suspect) {
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const Jvm *jvm = jvm_at(self, i);
        if (!jvm) continue;
        g_auto(Suspect) tried = suspect_retry(&(Suspect){.bench = suspect->bench, .subject = jvm}, &suspect->trial);
        Judgement judgement = suspect_judgement(&tried);
        if (judgement.verdict != VERDICT_CRASH || judgement.oracle_at_fault) continue;
        suspect_replace(suspect, &tried);
        return true;
    }
    return false;
}
