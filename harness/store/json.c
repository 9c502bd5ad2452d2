#include "harness/store/json.h"

#include "harness/cli/console.h"
#include "oracle/files.h"

json_t *json_read(const char *path, GError **error) {
    json_error_t problem;
    g_autoptr(json_t) value = json_load_file(path, 0, &problem);
    json_int_t format = json_count(value, "format");
    if (!value) {
        fail(error, "cannot read %s: %s", path, problem.text);
    } else if (format != STORED_FORMAT) {
        fail(error, "%s is not in format %d%s", path, STORED_FORMAT,
             format > STORED_FORMAT ? "; a newer jvmdiff wrote it" : "");
    } else {
        return g_steal_pointer(&value);
    }
    return NULL;
}

bool json_write(const char *path, const json_t *value, GError **error) {
    g_autofree char *text = json_dumps(value, JSON_INDENT(1) | JSON_REAL_PRECISION(10));
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    return replace_file(path, line, -1, error);
}

json_t *json_printable(const char *text, size_t longest) {
    if (!text) return json_null();
    size_t length = strnlen(text, longest);
    g_autofree char *start = printable(text, (gssize)length);
    return json_sprintf("%s%s", start, text[length] ? "\n(cut here)\n" : "");
}

const char *json_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

json_int_t json_count(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

json_t *json_group(json_t *object, const char *key) {
    if (!json_is_object(json_object_get(object, key))) json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

void json_add_count(json_t *object, const char *key, json_int_t amount) {
    json_t *count = json_object_get(object, key);
    json_int_t sum;
    /* A damaged file may hold any number. */
    (void)__builtin_add_overflow(json_integer_value(count), amount, &sum);
    if (json_integer_set(count, sum) != 0) json_object_set_new(object, key, json_integer(sum));
}

bool json_set_insert(json_t *array, const char *text) {
    size_t at = 0;
    int order = -1;
    while (at < json_array_size(array) && (order = g_strcmp0(json_string_value(json_array_get(array, at)), text)) < 0)
        at++;
    return order != 0 && json_array_insert_new(array, at, json_string(text)) == 0;
}

char *json_join(const json_t *array, const char *separator) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *item = json_string_value(json_array_get(array, i));
        if (item) g_string_append_printf(text, "%s%s", text->len ? separator : "", item);
    }
    return g_string_free(text, false);
}
