#include "harness/compare/refusal.h"

#define ERROR_NAME "(?:java\\.lang\\.)?(\\S+)"

const char *refusal_in(const Trial *trial, const Outcome *outcome) {
    const char *pattern = trial->main_class ? "^" EXIT_PREFIX "\\d+, uncaught " ERROR_NAME "\\n\\z"
                                            : "^(?:define|link|initialise) fails " ERROR_NAME;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match_full(regex, outcome->text->str, (gssize)outcome->text->len, 0, 0, &match, NULL)) return NULL;
    const char *deed = trial->main_class                    ? "end with an uncaught "
                       : trial->classes->classes.count == 1 ? "refuse it with "
                                                            : "refuse a class of it with ";
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_autofree char *text = g_strconcat(deed, name, NULL);
    return g_intern_string(text);
}
