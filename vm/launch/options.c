#include "vm/launch/options.h"

#include "vm/base/jdk.h"
#include "vm/launch/machine.h"
#include "vm/vm.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <sys/utsname.h>

enum { KILOBYTE = 1024, SMALLEST_HEAP = 2 * 1024 * 1024, LARGEST_STACK = 1024 * 1024 * 1024 };

/* Takes what follows the option's name, and the table's `detail`. Returns NULL, or what is wrong with the option. */
typedef const char *OptionHandler(const char *value, const char *detail);

static const char *keep(const char *text) { return arena_string(&vm.options.arena, text, strlen(text)); }

/* The value has to outlive the VM. */
static const char *set_property(const char *value, const char *name) {
    VEC_PUSH(vm.options.properties, (Property){name, value});
    return NULL;
}

/* The class library reads a repeatable option from the properties NAME.0, NAME.1 and so on. */
static const char *add_numbered_property(const char *value, const char *prefix) {
    size_t number = 0;
    VEC_FOREACH (property, vm.options.properties) number += strncmp(property->name, prefix, strlen(prefix)) == 0;
    return set_property(value, arena_format(&vm.options.arena, "%s%zu", prefix, number));
}

static const char *define_property(const char *text, const char *detail) {
    size_t length = strcspn(text, "=");
    return set_property(text + length + (text[length] == '='), arena_string(&vm.options.arena, text, length));
}

static const char *patch_module(const char *value, const char *prefix) {
    if (!strchr(value, '=')) return "it takes MODULE=PATH";
    VEC_PUSH(vm.options.patches, value);
    return add_numbered_property(value, prefix);
}

static const char *append_boot_path(const char *path, const char *property) {
    const char **append = &vm.options.boot_append;
    *append = *append ? arena_format(&vm.options.arena, "%s:%s", *append, path) : path;
    return set_property(*append, property);
}

/* The JDK's own folder stays first. */
static const char *append_library_path(const char *path, const char *name) {
    const char *earlier = "";
    VEC_FOREACH (property, vm.options.properties)
        if (strcmp(property->name, name) == 0) earlier = property->value;
    return set_property(arena_format(&vm.options.arena, "%s:%s", earlier, path), name);
}

static bool parse_number(const char *text, uint64_t *number, const char **rest) {
    errno = 0;
    *number = strtoull(text, (char **)rest, 10);
    return isdigit((unsigned char)*text) && !errno;
}

/* A number of bytes, with k, m, g or t after it for a larger unit. */
static bool parse_size(const char *text, size_t *size) {
    static const char units[] = "kmgt";
    uint64_t number;
    if (!parse_number(text, &number, &text)) return false;
    const char *unit = *text ? strchr(units, tolower((unsigned char)*text)) : NULL;
    if (*text && (!unit || text[1])) return false;
    return !__builtin_mul_overflow(number, UINT64_C(1) << (unit ? 10 * (unit - units + 1) : 0), size);
}

#define NOT_A_SIZE "it takes a size, such as 512k, 64m or 2g"

static const char *check_size(const char *value, const char *detail) {
    return parse_size(value, &(size_t){0}) ? NULL : NOT_A_SIZE;
}

static const char *set_size_property(const char *value, const char *name) {
    size_t size;
    return parse_size(value, &size) ? set_property(arena_format(&vm.options.arena, "%zu", size), name) : NOT_A_SIZE;
}

static const char *set_heap_size(const char *value, const char *detail) {
    if (!parse_size(value, &vm.options.max_heap_size)) return NOT_A_SIZE;
    return vm.options.max_heap_size < SMALLEST_HEAP ? "the heap needs at least 2m" : NULL;
}

static const char *set_first_heap_size(const char *value, const char *detail) {
    return parse_size(value, &vm.options.first_heap_size) ? NULL : NOT_A_SIZE;
}

static const char *set_heap_percentage(const char *value, const char *detail) {
    char *rest;
    double percentage = vm.options.heap_percentage = strtod(value, &rest);
    return isdigit((unsigned char)*value) && !*rest && percentage <= 100 ? NULL : "it takes a number from 0 to 100";
}

static const char *set_processor_count(const char *value, const char *detail) {
    uint64_t count;
    if (!parse_number(value, &count, &value) || *value || count > INT32_MAX) return "it takes a number";
    vm.options.processor_count = (int32_t)count;
    return NULL;
}

static const char *set_stack_size(const char *value, const char *in_kilobytes) {
    size_t size, unit = in_kilobytes ? KILOBYTE : 1;
    if (!parse_size(value, &size)) return NOT_A_SIZE;
    if (size > LARGEST_STACK / unit) return "a stack has at most 1g";
    vm.options.stack_size = size ? size * unit : DEFAULT_STACK_SIZE;
    return NULL;
}

/* `detail` is + or -. */
static const char *set_assertions(const char *value, const char *detail) {
    bool enabled = *detail == '+';
    if (!*value) {
        vm.options.assert_by_default = enabled;
        return NULL;
    }
    size_t length = strlen(++value);
    bool is_package = length >= 3 && strcmp(value + length - 3, "...") == 0;
    const char *name = arena_string(&vm.options.arena, value, is_package ? length - 3 : length);
    VEC_PUSH(vm.options.assertions, (AssertionDirective){name, is_package, enabled});
    return NULL;
}

static const char *set_system_assertions(const char *value, const char *detail) {
    vm.options.assert_in_system = *detail == '+';
    return NULL;
}

static const char *set_verification(const char *value, const char *mode) {
    vm.options.verify_none = strcmp(mode, "none") == 0;
    vm.options.verify_all = strcmp(mode, "all") == 0;
    return NULL;
}

static const char *set_null_messages(const char *value, const char *detail) {
    vm.options.terse_null_messages = *detail == '-';
    return NULL;
}

static const char *set_explicit_gc(const char *value, const char *detail) {
    vm.options.ignores_explicit_gc = *detail == '-';
    return NULL;
}

static const char *set_fast_math(const char *value, const char *detail) {
    vm.options.strict_math = *detail == '-';
    return NULL;
}

static const char *set_gc_stress(const char *value, const char *detail) {
    uint64_t stride = 1;
    if (*value && (!parse_number(value + 1, &stride, &value) || *value || !stride || stride > UINT32_MAX))
        return "the stride is a positive number";
    vm.options.gc_stride = (uint32_t)stride;
    return NULL;
}

static const char *set_seed(const char *value, const char *detail) {
    vm.options.seeded = true;
    return parse_number(value, &vm.options.seed, &value) && !*value ? NULL : "the seed is a number of up to 64 bits";
}

static const char *set_profile_file(const char *path, const char *detail) {
    vm.options.profile_file = path;
    return NULL;
}

static const char *set_trace_file(const char *path, const char *detail) {
    vm.options.trace.file = path;
    return NULL;
}

static const char *set_trace_steps(const char *value, const char *detail) {
    uint64_t *steps = &vm.options.trace.steps;
    return parse_number(value, steps, &value) && !*value && *steps <= UINT32_MAX ? NULL : "it takes a number of steps";
}

static const char *add_trace_name(const char *name, const char *list) {
    TraceOptions *trace = &vm.options.trace;
    TraceNames *names = *list == 'i' ? &trace->included : *list == 'e' ? &trace->excepted : &trace->methods;
    VEC_PUSH(*names, name);
    return *name ? NULL : "it takes a name";
}

static const char *ignore(const char *value, const char *detail) { return NULL; }
static const char *refuse(const char *value, const char *reason) { return reason; }

static const struct {
    const char *name;
    bool *flag;
} switches[] = {
    {"-Xplain", &vm.options.plain},
    {"-Xtrace-registers", &vm.options.trace.registers},
    {"--enable-preview", &vm.options.preview},
    {"-verbose", &vm.options.log_classes},
    {"-verbose:class", &vm.options.log_classes},
};

/* In a pattern, a last * stands for the value, and a last : for a colon and a value that may both be absent. A ? stands
 * for + or -. The first match counts. */
static const struct {
    const char *pattern;
    OptionHandler *handle;
    const char *detail;
} handlers[] = {
#define OPTION(pattern, handler, detail) {pattern, handler, detail},
#include "vm/launch/options.def"
};

/* Returns the option's value, which may be empty, or NULL if it does not match. */
static const char *match(const char *pattern, const char *option) {
    for (; *pattern; pattern++, option++) {
        if (*pattern == '*') return option;
        if (*pattern == ':' && !pattern[1]) return !*option || *option == ':' ? option : NULL;
        if (*pattern == '?' ? *option != '+' && *option != '-' : *pattern != *option) return NULL;
    }
    return *option ? NULL : option;
}

static bool apply_option(const char *option, bool ignore_unrecognized) {
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (strcmp(option, switches[i].name) == 0) return *switches[i].flag = true;
    for (size_t i = 0; i < COUNT_OF(handlers); i++) {
        const char *value = match(handlers[i].pattern, option);
        if (!value) continue;
        const char *problem = handlers[i].handle(value, handlers[i].detail);
        if (problem)
            fprintf(stderr, "%s option: %s: %s\n", handlers[i].handle == refuse ? "Unsupported" : "Invalid", option,
                    problem);
        return !problem;
    }
    if (ignore_unrecognized) return true;
    fprintf(stderr, "Unrecognized option: %s\n", option);
    return false;
}

/* Splits the variable at white space outside quotes. */
static bool add_environment_arguments(const char *variable) {
    const char *text = secure_getenv(variable);
    if (!text || !*text) return true;
    fprintf(stderr, "Picked up %s: %s\n", variable, text);
    char *out = arena_alloc(&vm.options.arena, strlen(text) + 1), quote = 0;
    for (;; out++) {
        while (isspace((unsigned char)*text)) text++;
        if (!*text) break;
        VEC_PUSH(vm.options.arguments, out);
        for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
            if (quote ? *text == quote : *text == '"' || *text == '\'')
                quote ^= *text;
            else
                *out++ = *text;
        }
    }
    if (quote) fprintf(stderr, "Unmatched quote in %s\n", variable);
    return !quote;
}

static void add_given_arguments(const JavaVMInitArgs *arguments) {
    for (jint i = 0; i < arguments->nOptions; i++) {
        const JavaVMOption *option = &arguments->options[i];
        if (strcmp(option->optionString, "exit") == 0)
            vm.options.exit_hook = (void (*)(jint))option->extraInfo;
        else
            VEC_PUSH(vm.options.arguments, keep(option->optionString));
    }
}

/* The folders that Debian's OpenJDK searches. */
static const char *library_path(void) {
    struct utsname system;
    uname(&system);
    const char *first = secure_getenv("LD_LIBRARY_PATH"), *machine = system.machine;
    return arena_format(&vm.options.arena,
                        "%s%s/usr/java/packages/lib:/usr/lib/%s-linux-gnu/jni:/lib/%s-linux-gnu:/usr/lib/%s-linux-gnu:"
                        "/usr/lib/jni:/lib:/usr/lib",
                        first ? first : "", first ? ":" : "", machine, machine, machine);
}

static void set_defaults(void) {
    Options *options = &vm.options;
    options->java_home = jdk_home();
    options->heap_percentage = DEFAULT_HEAP_PERCENTAGE;
    options->stack_size = DEFAULT_STACK_SIZE;
    options->trace.steps = DEFAULT_TRACE_STEPS;
    const Property properties[] = {
        {"java.home", jdk_home()},
        {"sun.boot.library.path", arena_format(&options->arena, "%s/lib", jdk_home())},
        {"java.library.path", library_path()},
        {"java.class.path", ""},
        {"java.vm.specification.name", "Java Virtual Machine Specification"},
        {"java.vm.specification.vendor", "Oracle Corporation"},
        {"java.vm.specification.version", "17"},
        {"java.vm.name", "jvmdiff 64-Bit VM"},
        {"java.vm.vendor", "jvmdiff"},
        {"java.vm.version", "17"},
        {"java.vm.info", "interpreted mode"},
        {"jdk.debug", "release"},
    };
    for (size_t i = 0; i < COUNT_OF(properties); i++) VEC_PUSH(options->properties, properties[i]);
}

static bool settle_heap_size(void) {
    Options *options = &vm.options;
    if (!options->max_heap_size) {
        size_t share = (size_t)((double)available_memory() * options->heap_percentage / 100);
        if (share < SMALLEST_HEAP) share = SMALLEST_HEAP;
        options->max_heap_size = share > options->first_heap_size ? share : options->first_heap_size;
    }
    if (options->first_heap_size <= options->max_heap_size) return true;
    fputs("Invalid option: -Xms: it is larger than -Xmx\n", stderr);
    return false;
}

/* An embedder may try again after a bad option. */
static void forget_options(void) {
    Options *options = &vm.options;
    VEC_FREE(options->arguments);
    VEC_FREE(options->properties);
    VEC_FREE(options->assertions);
    VEC_FREE(options->patches);
    VEC_FREE(options->trace.included);
    VEC_FREE(options->trace.excepted);
    VEC_FREE(options->trace.methods);
    arena_free(&options->arena);
    *options = (Options){0};
}

bool parse_options(const JavaVMInitArgs *arguments) {
    set_defaults();
    bool valid = add_environment_arguments("JAVA_TOOL_OPTIONS");
    add_given_arguments(arguments);
    valid = valid && add_environment_arguments("_JAVA_OPTIONS");
    bool ignores_all = false;
    VEC_FOREACH (option, vm.options.arguments)
        if (match("-XX:?IgnoreUnrecognizedVMOptions", *option)) ignores_all = match("-XX:+*", *option);
    VEC_FOREACH (option, vm.options.arguments) {
        bool is_nonstandard = match("-X*", *option) || match("_*", *option);
        valid = valid && apply_option(*option, ignores_all || (arguments->ignoreUnrecognized && is_nonstandard));
    }
    valid = valid && settle_heap_size();
    if (!valid) forget_options();
    return valid;
}
