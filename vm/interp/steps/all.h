/* Every step as a function step_NAME, and the means to make a handler of some of them. */
#pragma once

#include "vm/interp/steps/arithmetic.h"
#include "vm/interp/steps/calls.h"
#include "vm/interp/steps/control.h"
#include "vm/interp/steps/locks.h"
#include "vm/interp/steps/objects.h"

#define STEP_FUNCTION(name, call)                                                                                      \
    INLINE Outcome step_##name(Registers *r) { return call; }
#define SINGLE(name) STEP_FUNCTION(name, name(r))
#define SLOW(name) STEP_FUNCTION(name, leave_for(r, slow_##name))
#define STEP(name, family, variant, form) STEP_FUNCTION(name, family(r, variant, form))
#include "vm/interp/steps.def"

#define GO_TO(handler)                                                                                                 \
    __attribute__((musttail)) return (handler)(r.pc, r.frame, r.thread, r.budget, r.acc, r.held, r.double_acc,         \
                                               r.double_held, r.float_acc, r.float_held)

/* Each way out has a jump of its own, which the processor predicts on its own. */
#define RUN_STEP(name, passing)                                                                                        \
    r.used = 0;                                                                                                        \
    r.was_passed = r.passes;                                                                                           \
    r.passes = passing;                                                                                                \
    switch (step_##name(&r)) {                                                                                         \
    case JUMPED: GO_TO(r.pc->handler);                                                                                 \
    case LEFT: GO_TO(r.slow_path);                                                                                     \
    case FELL: break;                                                                                                  \
    }

#define RUN(name) RUN_STEP(name, false)
#define PASS(name) RUN_STEP(name, true)

#define HANDLER(name, steps)                                                                                           \
    static HANDLER_ABI void name(HANDLER_PARAMETERS) {                                                                 \
        Registers r = {HANDLER_ARGUMENTS, .slow_path = NULL};                                                          \
        steps GO_TO(r.pc->handler);                                                                                    \
    }
