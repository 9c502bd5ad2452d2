/* A handler for each step. */
#include "vm/interp/steps/all.h"

#define SINGLE(name) HANDLER(run_##name##_alone, RUN(name))
#define SLOW(name) SINGLE(name)
#define STEP(name, family, variant, form) SINGLE(name)
#include "vm/interp/steps.def"

Handler *const step_handlers[STEP_COUNT] = {
#define SINGLE(name) run_##name##_alone,
#define SLOW(name) SINGLE(name)
#define STEP(name, family, variant, form) SINGLE(name)
#include "vm/interp/steps.def"
};
