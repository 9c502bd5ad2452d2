/* What a user would see of a fault, in words that hold for any case that shows it. */
#pragma once

#include "harness/findings/suspect.h"

/* Such as "ArithmeticException in place of a value". The caller frees it. */
char *symptom_of(const Suspect *suspect);
