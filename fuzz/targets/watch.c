#include "fuzz/targets/watch.h"

#include "fuzz/targets/behaviour.h"
#include "fuzz/targets/feedback.h"
#include "vm/classes/define.h"
#include "vm/classes/link.h"
#include "vm/flow/verify.h"
#include "vm/interp/translate/translate.h"
#include "vm/jni/enter.h"
#include "vm/vm.h"

/* Declares real_NAME for a function of the VM, and watch_NAME, which the linker puts in its place (see build.mk). */
#define WRAP(name)                                                                                                     \
    __typeof__(name) real_##name __asm__("__real_" #name);                                                             \
    __typeof__(name) watch_##name __asm__("__wrap_" #name)

WRAP(define_class);
WRAP(classfile_parse_as);
WRAP(link_class);
WRAP(verify_class);
WRAP(initialize_class);
WRAP(translate);

/* Later rounds of a long loop show little that the first did not. */
enum { MOST_EVENTS = 2000 };

static struct {
    bool (*is_case_class)(const char *name);
    const Thread *thread; /* the one that runs a case, or NULL */
    bool steps;
    uint64_t collections, events;
    VEC(bool) was_on; /* for each watched frame */
} watching;

static bool is_of_case(const char *name) { return watching.thread && name && watching.is_case_class(name); }

static bool is_case_running(void) { return watching.thread && vm.scheduler.holder == watching.thread; }

static bool switch_feedback(bool on) { return is_case_running() && feedback_switch(on); }

/* The loader and method handles keep caches, so the edges that they take depend on earlier cases. Their frames are
 * watched only to switch the feedback off. */
static Watch watch(const Class *klass) {
    if (is_of_case(klass->name)) return watching.steps ? WATCH_STEPS : WATCH_FRAMES;
    bool has_caches = strncmp(klass->name, "java/lang/invoke/", strlen("java/lang/invoke/")) == 0 ||
                      strcmp(klass->name, "jvmdiff/CaseLoader") == 0;
    return has_caches ? WATCH_FRAMES : WATCH_NOTHING;
}

static void notify(Thread *thread, Event event) {
    if (thread != watching.thread) return;
    bool is_case = *event.at.method->owner->name != 'j';
    if (is_case && watching.events++ < MOST_EVENTS) behaviour_of_event(thread, &event);
    if (event.kind == EVENT_ENTRY) VEC_PUSH(watching.was_on, feedback_switch(is_case));
    if ((event.kind == EVENT_RETURN || event.kind == EVENT_UNWIND) && watching.was_on.count)
        feedback_switch(VEC_POP(watching.was_on));
}

void watch_classes(bool (*is_case_class)(const char *name)) {
    static const Observer observer = {.watch = watch, .notify = notify};
    watching.is_case_class = is_case_class;
    vm.observer = &observer;
}

void watch_begin(JNIEnv *env, bool steps) {
    ENTER_VM(env);
    /* A collection gives other threads work, whose edges are not to count. */
    while (vm.scheduler.first_ready) yield_turn(thread);
    feedback_begin(false);
    watching.thread = thread;
    watching.steps = steps;
    watching.collections = vm.heap.collections;
    watching.events = watching.was_on.count = 0;
    /* Or else the place where the scheduler looks in would depend on earlier cases. */
    thread->budget = INT32_MAX;
}

bool watch_end(void) {
    feedback_end();
    watching.thread = NULL;
    return watching.collections == vm.heap.collections;
}

Class *watch_define_class(Thread *thread, const Definition *definition) {
    bool was_on = switch_feedback(is_of_case(definition->name) && !definition->hidden);
    Class *klass = real_define_class(thread, definition);
    if (feedback.is_on && !klass) behaviour_of_class(thread->exception->klass->name, 0);
    switch_feedback(was_on);
    return klass;
}

const ClassFile *watch_classfile_parse_as(Arena *arena, Bytes bytes, const char *name, unsigned flags,
                                          ClassError *error) {
    const ClassFile *file = real_classfile_parse_as(arena, bytes, name, flags, error);
    if (feedback.is_on)
        behaviour_of_class(file ? "parsed" : error->rule, bytes.length >= 8 ? read_u2(bytes.data + 6) : 0);
    return file;
}

bool watch_verify_class(Hierarchy *hierarchy, ClassError *error) {
    bool verified = real_verify_class(hierarchy, error);
    const char *outcome = verified ? "verified" : error->exception ? error->rule : "a class is missing";
    if (feedback.is_on) behaviour_of_class(outcome, hierarchy->file_of(hierarchy, hierarchy->current)->major_version);
    return verified;
}

static bool prepare_class(bool (*prepare)(Thread *, Class *), Thread *thread, Class *klass) {
    if (klass->state == CLASS_INITIALIZED) return prepare(thread, klass);
    bool was_on = switch_feedback(is_of_case(klass->name));
    bool prepared = prepare(thread, klass);
    switch_feedback(was_on);
    return prepared;
}

bool watch_link_class(Thread *thread, Class *klass) { return prepare_class(real_link_class, thread, klass); }
bool watch_initialize_class(Thread *thread, Class *klass) {
    return prepare_class(real_initialize_class, thread, klass);
}

Routine *watch_translate(Arena *arena, Method *method, bool plain) {
    bool was_on = switch_feedback(is_of_case(method->owner->name));
    Routine *routine = real_translate(arena, method, plain);
    switch_feedback(was_on);
    return routine;
}
