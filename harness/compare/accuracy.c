#include "harness/compare/accuracy.h"

#include "harness/store/json.h"
#include "vm/base/memory.h"

#include <float.h>
#include <math.h>

#define MATH_CALL "invokestatic java/lang/Math."

_Static_assert(LDBL_MANT_DIG >= DBL_MANT_DIG + 11, "long double stands in for the exact result");
/* What the C library's own long double result may be off by, in ulps of a double. */
static const double REFERENCE_ERROR = 1.0 / 128;

static bool at_zero(double x, double y) { return x == 0; }
static bool at_one(double x, double y) { return x == 1; }
static bool at_either_zero(double x, double y) { return x == 0 || y == 0; }
static bool at_both_zero(double x, double y) { return x == 0 && y == 0; }
static bool at_power_of_ten(double x, double y) { return x >= 1 && x <= 1e22 && x == pow(10, round(log10(x))); }

/* The power of an integer can be represented if that of its odd factor can, and it does not underflow. */
static bool at_exact_power(double x, double y) {
    if (x == 0 || y == 0 || y == 1) return true;
    if (x != floor(x) || y != floor(y)) return false;
    double odd = fabs(x);
    while (fmod(odd, 2) == 0) odd /= 2;
    return (odd == 1 || (y > 0 && powl(odd, y) < ldexp(1, DBL_MANT_DIG))) && fabsl(powl(x, y)) >= DBL_TRUE_MIN;
}

typedef struct {
    const char *name;
    double ulps;
    bool (*is_laid_down)(double x, double y); /* for finite arguments; for the others every result is */
    double least, most;
    long double (*of_one)(long double);
    long double (*of_two)(long double, long double);
} MathMethod;

#define ANY -DBL_MAX, DBL_MAX

static const MathMethod methods[] = {
    {"sin", 1, at_zero, ANY, .of_one = sinl},
    {"cos", 1, at_zero, ANY, .of_one = cosl},
    {"tan", 1, at_zero, ANY, .of_one = tanl},
    {"asin", 1, at_zero, -M_PI_2, M_PI_2, .of_one = asinl},
    {"acos", 1, at_one, 0, M_PI, .of_one = acosl},
    {"atan", 1, at_zero, -M_PI_2, M_PI_2, .of_one = atanl},
    {"atan2", 2, at_either_zero, -M_PI, M_PI, .of_two = atan2l},
    {"exp", 1, at_zero, ANY, .of_one = expl},
    {"expm1", 1, at_zero, -1, DBL_MAX, .of_one = expm1l},
    {"log", 1, at_one, ANY, .of_one = logl},
    /* Math says 1 ulp, and also that it may call StrictMath, which is further off than that near 1.3. */
    {"log10", 2.5, at_power_of_ten, ANY, .of_one = log10l},
    {"log1p", 1, at_zero, ANY, .of_one = log1pl},
    {"pow", 1, at_exact_power, ANY, .of_two = powl},
    {"cbrt", 1, at_zero, ANY, .of_one = cbrtl},
    {"hypot", 1, at_both_zero, ANY, .of_two = hypotl},
    {"sinh", 2.5, at_zero, ANY, .of_one = sinhl},
    {"cosh", 2.5, at_zero, ANY, .of_one = coshl},
    {"tanh", 2.5, at_zero, -1, 1, .of_one = tanhl},
};

static bool read_finite(const char *text, double *value) {
    char *end = NULL;
    if (text) *value = g_ascii_strtod(text, &end);
    return end != text && g_str_equal(end, "d") && isfinite(*value);
}

static bool may_give(const MathMethod *method, long double exact, const char *text) {
    double result;
    if (!read_finite(text, &result) || result < method->least || result > method->most) return false;
    long double ulp = ldexpl(DBL_EPSILON, ilogbl(fmaxl(fabsl(exact), DBL_MIN)));
    return !signbit(result) == !signbit(exact) && fabsl(result - exact) <= (method->ulps + REFERENCE_ERROR) * ulp;
}

static bool allows(const MathMethod *method, const json_t *divergence) {
    double arguments[2] = {0};
    for (size_t i = 0; i < (method->of_two ? 2 : 1); i++) {
        if (!read_finite(json_string_value(json_array_get(json_object_get(divergence, "inputs"), i)), &arguments[i]))
            return false;
    }
    long double exact = method->of_two ? method->of_two(arguments[0], arguments[1]) : method->of_one(arguments[0]);
    return isfinite(exact) && !method->is_laid_down(arguments[0], arguments[1]) &&
           may_give(method, exact, json_text(divergence, "oracle")) &&
           may_give(method, exact, json_text(divergence, "subject"));
}

bool within_math_accuracy(const json_t *divergence) {
    const char *cause = json_text(divergence, "cause");
    for (size_t i = 0; g_str_has_prefix(cause, MATH_CALL) && i < COUNT_OF(methods); i++) {
        if (g_str_equal(cause + strlen(MATH_CALL), methods[i].name)) return allows(&methods[i], divergence);
    }
    return false;
}
