/* Catches what a function writes to a stream. */
#pragma once

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

/* Runs the statement with `out` as a stream, and gives what it wrote there, for the caller to free. */
#define PRINTED(out, ...)                                                                                              \
    ({                                                                                                                 \
        char *printed_ = NULL;                                                                                         \
        size_t printed_length_ = 0;                                                                                    \
        FILE *out = open_memstream(&printed_, &printed_length_);                                                       \
        __VA_ARGS__;                                                                                                   \
        fclose(out);                                                                                                   \
        printed_;                                                                                                      \
    })

static inline json_t *json_string_taking(char *text) {
    json_t *string = json_string(text);
    free(text);
    return string;
}

/* The same, as a new JSON string. */
#define PRINTED_JSON(out, ...) json_string_taking(PRINTED(out, __VA_ARGS__))
