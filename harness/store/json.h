/* The stored files that are JSON. Readers take a missing or mistyped member as empty. */
#pragma once

#include "oracle/failure.h"

#include <jansson.h>
#include <stdint.h>

enum { STORED_FORMAT = 1 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Reads an object whose "format" is ours. Returns NULL on failure. */
json_t *json_read(const char *path, GError **error);
/* Replaces the file atomically. */
bool json_write(const char *path, const json_t *value, GError **error);

/* A string of any text, cut at `longest` bytes and made printable. NULL gives null. */
json_t *json_printable(const char *text, size_t longest);

const char *json_text(const json_t *object, const char *key);
json_int_t json_count(const json_t *object, const char *key);
/* The member that is an object, which is made if it is missing. */
json_t *json_group(json_t *object, const char *key);
void json_add_count(json_t *object, const char *key, json_int_t amount);

/* Adds a string to a sorted array of them, and returns whether it was new. */
bool json_set_insert(json_t *array, const char *text);
/* The strings of an array, for the caller to free. */
char *json_join(const json_t *array, const char *separator);
