#include "harness/compare/crash.h"

#include "vm/base/memory.h"

#include <signal.h>

#define HOTSPOT_REPORT "^# A (fatal error) has been detected by the Java Runtime"

enum { FRAMES_IN_A_PLACE = 2, WORDS_IN_A_GIST = 12, SHELL_SIGNAL_BASE = 128 };

/* The first group of the first match, or NULL. */
static char *first_match(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return text && g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

/* A wrapper script that does not exec reports its child's signal as a status. */
static int fatal_signal(const Outcome *outcome) {
    static const int faults[] = {SIGILL, SIGABRT, SIGBUS, SIGFPE, SIGKILL, SIGSEGV};
    if (outcome->ending == ENDING_SIGNALLED) return outcome->status;
    for (size_t i = 0; outcome->ending == ENDING_EXITED && i < COUNT_OF(faults); i++) {
        if (outcome->status == SHELL_SIGNAL_BASE + faults[i]) return faults[i];
    }
    return 0;
}

bool was_killed(const Outcome *outcome) { return fatal_signal(outcome) == SIGKILL; }

static char *reported_manner(const char *log) {
    char *manner = first_match("^==\\d+== ?(?:ERROR|WARNING): \\w+Sanitizer: (?:attempting )?([\\w-]+)", log);
    if (!manner) manner = first_match("^\\S+:\\d+:\\d+: (runtime error): ", log);
    return manner ? manner : first_match(HOTSPOT_REPORT, log);
}

bool shows_crash(const Outcome *outcome) {
    if (fatal_signal(outcome) || outcome->ending == ENDING_GARBLED) return true;
    g_autofree char *manner =
        outcome->ending == ENDING_EXITED && outcome->status ? reported_manner(outcome->log) : NULL;
    return manner != NULL;
}

bool shows_hotspot_crash(const Outcome *outcome) {
    g_autofree char *report = shows_crash(outcome) ? first_match(HOTSPOT_REPORT, outcome->log) : NULL;
    return report != NULL;
}

char *crash_manner(const Outcome *outcome) {
    char *manner = reported_manner(outcome->log);
    if (manner) return manner;
    const char *signal = fatal_signal(outcome) ? sigabbrev_np(fatal_signal(outcome)) : NULL;
    if (signal) return g_strconcat("signal ", signal, NULL);
    if (outcome->ending == ENDING_EXITED) return g_strdup_printf("exit status %d", outcome->status);
    return g_strdup(ending_name(outcome->ending));
}

char *message_gist(const char *message) {
    g_autofree char *line = g_strndup(message, strcspn(message, "\n"));
    g_auto(GStrv) words = g_strsplit_set(line, " \t", -1);
    GString *gist = g_string_new(NULL);
    unsigned count = 0;
    for (char **word = words; *word && count < WORDS_IN_A_GIST; word++) {
        g_autofree char *plain = first_match("^(?:java\\.lang\\.)?(?!Main\\b)([A-Za-z][a-z][A-Za-z_]*)[,:.;]?$", *word);
        if (plain) g_string_append_printf(gist, count++ ? " %s" : "%s", plain);
    }
    return g_string_free(gist, false);
}

/* The frames of the sanitizers, the C library and our own way out are the same in every crash. */
static bool tells_nothing(const char *function) {
    return g_regex_match_simple("^(__|_?(mem|str)[a-z]+$|(abort|raise|gsignal|fatal|free|[a-z]*alloc|pthread_kill)$)",
                                function, 0, 0);
}

/* A fault in our VM is the same whoever calls the function, and each step is called by many handlers. Only a helper in
 * vm/base or in another header needs its caller named. */
static bool is_own_place(const char *source) {
    return g_regex_match_simple("\\bvm/((?!base/)(\\w+/){1,2}\\w+\\.c|interp/steps/\\w+\\.h):\\d", source, 0, 0);
}

static char *top_frames(const char *log) {
    static const char frame[] = "^(?| +#\\d+ 0x[0-9a-f]+ in ([^\\s(]+)(.*)" /* a sanitizer's */
                                "|[VC]  \\[[^\\]]*\\] +([^\\s(+]+)"         /* HotSpot's, with a symbol */
                                "|[VC]  \\[([^\\]+]+\\+0x[0-9a-f]+)\\])";
    g_autoptr(GRegex) regex = g_regex_new(frame, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GString *frames = g_string_new(NULL);
    unsigned count = 0;
    for (g_regex_match(regex, log, 0, &match); g_match_info_matches(match) && count < FRAMES_IN_A_PLACE;
         g_match_info_next(match, NULL)) {
        g_autofree char *function = g_match_info_fetch(match, 1);
        g_autofree char *source = g_match_info_fetch(match, 2);
        if (tells_nothing(function)) continue;
        g_string_append_printf(frames, count++ ? " < %s" : "%s", function);
        if (source && is_own_place(source)) break;
    }
    return g_string_free(frames, count == 0);
}

char *crash_place(const char *log) {
    if (!log) return NULL;
    g_autofree char *message = first_match("^jvmdiff: fatal: (.*)", log);
    char *frames = message ? NULL : top_frames(log);
    /* HotSpot's Zero prints no frames. */
    if (!frames) frames = first_match("^#  (Internal Error \\([^\\s)]+\\))", log);
    if (frames) return frames;
    if (!message) message = first_match("(?i)^(.*(?:fatal|assert|panic|error:|exception).*)", log);
    g_autofree char *gist = message ? message_gist(message) : NULL;
    return gist && *gist ? g_steal_pointer(&gist) : NULL;
}
