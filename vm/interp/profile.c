#include "vm/interp/profile.h"

#include "vm/interp/observer.h"
#include "vm/interp/steps.h"
#include "vm/vm.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    uint64_t runs, falls;
    Position position;
} Count;

/* Outlives the routine, whose class may be unloaded. */
typedef struct {
    const Routine *routine;
    const char *name;
    uint32_t length;
    Count counts[];
} Profile;

static struct {
    FILE *out;
    Arena arena;
    VEC(Profile *) all;
    Map by_routine;
    Profile *latest;
    Count *previous;
} profiler;

static Profile *profile_of(const Routine *routine) {
    if (profiler.latest->routine != routine)
        profiler.latest = map_get(&profiler.by_routine, (const void *)&routine, sizeof(void *));
    return profiler.latest;
}

static HANDLER_ABI void count_step(HANDLER_PARAMETERS) {
    Count *count = &profile_of(frame->routine)->counts[pc - frame->routine->code], *previous = profiler.previous;
    count->runs++;
    if (previous && count == previous + 1 + (previous[1].position.step == STEP_continuation)) previous->falls++;
    profiler.previous = count;
    Handler *handler = step_handlers[count->position.step];
    __attribute__((musttail)) return handler(HANDLER_ARGUMENTS);
}

static Handler *wrap(const Routine *routine, uint32_t index, Handler *handler, uint32_t steps) {
    /* A routine's first instruction has no handler only while it is being made. */
    if (!routine->code->handler) {
        const Method *method = routine->method;
        Profile *profile = arena_alloc(&profiler.arena, sizeof *profile + (routine->length + 1) * sizeof(Count));
        *profile = (Profile){routine, arena_format(&profiler.arena, "%s.%s", method->owner->name, method->info->name),
                             routine->length};
        map_put(&profiler.by_routine, (const void *)&profile->routine, sizeof(void *), profile);
        VEC_PUSH(profiler.all, profiler.latest = profile);
    }
    profile_of(routine)->counts[index].position = routine->positions[index];
    return count_step;
}

static void write_profile(void) {
    VEC_FOREACH (profile, profiler.all) {
        fputs((*profile)->name, profiler.out);
        for (const Count *count = (*profile)->counts; count < (*profile)->counts + (*profile)->length; count++)
            if (count->position.step != STEP_continuation)
                fprintf(profiler.out, "\t%s:%d:%" PRIu64 ":%" PRIu64, step_table[count->position.step].name,
                        count->position.passes, count->runs, count->falls);
        fputc('\n', profiler.out);
    }
    fclose(profiler.out);
}

static Watch watch_nothing(const Class *klass) { return WATCH_NOTHING; }

void start_profile(const char *path) {
    static const Observer observer = {.watch = watch_nothing, .wrap = wrap};
    profiler.out = fopen(path, "we");
    if (!profiler.out) fatal("cannot write %s: %m", path);
    vm.observer = &observer;
    atexit(write_profile);
}
