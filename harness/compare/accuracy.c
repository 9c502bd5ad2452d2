#include "harness/compare/accuracy.h"

#include "vm/base/memory.h"

#include <float.h>
#include <glib.h>
#include <math.h>

#define MATH_CALL "invokestatic java/lang/Math."

/* The greatest distance from the exact result that each method's documentation allows. */
static const struct {
    const char *name;
    double ulps;
} bounds[] = {
    {"sin", 1},   {"cos", 1},  {"tan", 1},   {"asin", 1},   {"acos", 1},   {"atan", 1},
    {"atan2", 2}, {"exp", 1},  {"expm1", 1}, {"log", 1},    {"log10", 1},  {"log1p", 1},
    {"pow", 1},   {"cbrt", 1}, {"hypot", 1}, {"sinh", 2.5}, {"cosh", 2.5}, {"tanh", 2.5},
};

static bool read_finite(const char *text, double *value) {
    char *end;
    *value = g_ascii_strtod(text, &end);
    return end != text && g_str_equal(end, "d") && isfinite(*value);
}

static double ulp(double value) { return ldexp(DBL_EPSILON, ilogb(fmax(value, DBL_MIN))); }

bool within_math_accuracy(const char *cause, const char *one, const char *other) {
    double a, b;
    if (!g_str_has_prefix(cause, MATH_CALL) || !read_finite(one, &a) || !read_finite(other, &b)) return false;
    /* The sign of a zero is laid down. */
    if (!signbit(a) != !signbit(b)) return false;
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        if (g_str_equal(cause + strlen(MATH_CALL), bounds[i].name))
            return fabs(a - b) <= 2 * bounds[i].ulps * ulp(fmax(fabs(a), fabs(b)));
    }
    return false;
}
