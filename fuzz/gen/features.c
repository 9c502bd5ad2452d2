#include "fuzz/gen/features.h"

#include <glib.h>

const FeatureInfo feature_table[FEATURE_COUNT] = {
#define FEATURE(id, name, percent, oldest, newest, description) {name, description, percent, oldest, newest},
#include "fuzz/gen/features.def"
#undef FEATURE
};

char *features_format(FeatureSet set) {
    GString *list = g_string_new(NULL);
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        if (set & FEATURE_BIT(feature))
            g_string_append_printf(list, list->len ? ", %s" : "%s", feature_table[feature].name);
    return g_string_free(list, false);
}

static char *unknown_feature(const char *name) {
    g_autofree char *escaped = g_strescape(name, NULL);
    g_autofree char *known = features_format(ALL_FEATURES);
    return xformat("there is no feature '%s'; the features are %s", escaped, known);
}

char *features_parse(const char *list, FeatureSet *set) {
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++) {
        if (!*g_strstrip(*name)) continue;
        int found = 0;
        while (found < FEATURE_COUNT && g_ascii_strcasecmp(feature_table[found].name, *name) != 0) found++;
        if (found == FEATURE_COUNT) return unknown_feature(*name);
        *set |= FEATURE_BIT(found);
    }
    return NULL;
}
