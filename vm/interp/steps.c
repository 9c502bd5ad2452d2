#include "vm/interp/steps.h"

#include "vm/interp/operations.h"

const StepInfo step_table[STEP_COUNT] = {
#define SINGLE(name) {#name, FAMILY_single, 0, 0},
#define SLOW(name) SINGLE(name)
#define STEP(name, family, variant, form) {#name, FAMILY_##family, variant, form},
#include "vm/interp/steps.def"
};

#define KEY(family, variant, form) ((family) << 14 | (form) << 8 | (variant))

Step find_step(Family family, unsigned variant, unsigned form) {
    switch (KEY(family, variant, form)) {
#define SINGLE(name)
#define SLOW(name)
#define STEP(name, family, variant, form)                                                                              \
    case KEY(FAMILY_##family, variant, form): return STEP_##name;
#include "vm/interp/steps.def"
    default: return NO_STEP;
    }
}
