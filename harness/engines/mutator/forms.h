/* The forms that an engine's input may take. A mutant has the form of the input that it was made from. */
#pragma once

#include "fuzz/model/pack.h"

typedef enum {
    FORM_PACKED, /* pack.h, for the whole-case target */
    FORM_CLASS,  /* one class file, for a target that parses or verifies it and runs none of it */
    FORM_JAR,    /* the case and its driver, for any JVM to run as `java -cp FILE Main` */
} Form;

/* Fills the empty `out` with as much of a case as the input holds, which may be nothing. */
Form form_read(Bytes input, Case *out);

/* Contains the case, if the form is one that runs, and appends it. Of several classes, FORM_CLASS takes the last. */
bool form_write(Form form, Case *test_case, Output *out);
