/* Calls of the methods of Math that may round as they like, on the arguments for which they may not. */
#include "fuzz/gen/scenes.h"

#include <math.h>
#include <string.h>

enum { CALLS = 8, SPECIAL_COUNT = 5 };

/* Each method's result is laid down for the first five, and each power of one of these to another is exact. */
static const double values[] = {NAN, INFINITY, -INFINITY, 0.0, -0.0, 1, -1, 2, -2, 4};

static void emit_one_of_first(Program *program, Builder *code, size_t count) {
    uint64_t bits;
    memcpy(&bits, &values[random_below(program->random, count)], sizeof bits);
    emit_bits(code, 'D', bits);
}

void add_exact_math(Program *program) {
    static const char *const unary[] = {"sin", "cos", "tan", "exp", "log", "log10"};
    for (int i = 0; i < CALLS; i++) {
        Builder code = add_driven_method(program, program->host->klass, "()D");
        bool is_power = CHANCE(program, 50);
        emit_one_of_first(program, &code, is_power ? COUNT_OF(values) : SPECIAL_COUNT);
        if (is_power) emit_one_of_first(program, &code, COUNT_OF(values));
        emit_member(&code, OP_invokestatic, "java/lang/Math", is_power ? "pow" : PICK(program, unary),
                    is_power ? "(DD)D" : "(D)D");
        emit(&code, OP_dreturn);
    }
}
