#include "vm/trace/records.h"

#include "vm/classfile/print.h"
#include "vm/launch/boot.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

static struct {
    FILE *file;
    FILE *string; /* passes its text on to `file`, escaped */
    bool needs_comma;
} records;

/* Printed text has no control characters. */
static ssize_t write_escaped(void *file, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '"' || text[i] == '\\') fputc_unlocked('\\', file);
        fputc_unlocked(text[i], file);
    }
    return (ssize_t)length;
}

bool records_open(const char *path) {
    records.file = fopen(path, "we");
    if (records.file) records.string = fopencookie(records.file, "w", (cookie_io_functions_t){.write = write_escaped});
    return records.string != NULL;
}

uint64_t records_size(void) { return (uint64_t)ftell(records.file); }

void records_cut(uint64_t steps) {
    record_begin("cut");
    record_number("steps", (int64_t)steps);
    record_end();
    halt_vm(EXIT_FAILURE);
}

static void write_key(const char *key) {
    if (records.needs_comma) fputc(',', records.file);
    if (key) fprintf(records.file, "\"%s\":", key);
    records.needs_comma = true;
}

void record_open(const char *key, char bracket) {
    write_key(key);
    fputc(bracket, records.file);
    records.needs_comma = false;
}

void record_close(char bracket) {
    fputc(bracket, records.file);
    records.needs_comma = true;
}

void record_begin(const char *event) {
    records.needs_comma = false;
    record_open(NULL, '{');
    record_text("event", event);
}

void record_end(void) {
    if (fputs("}\n", records.file) != EOF && fflush(records.file) == 0) return;
    fprintf(stderr, "Cannot write the trace: %s\n", strerror(errno));
    _exit(EXIT_FAILURE);
}

void record_number(const char *key, int64_t number) {
    write_key(key);
    fprintf(records.file, "%" PRId64, number);
}

FILE *record_open_string(const char *key) {
    write_key(key);
    fputc('"', records.file);
    return records.string;
}

void record_close_string(void) {
    fflush(records.string);
    fputc('"', records.file);
}

void record_text(const char *key, const char *modified_utf8) {
    RECORD_PRINTED(key, out, print_text(out, modified_utf8));
}

void record_method(const char *key, const Method *method) {
    FILE *out = record_open_string(key);
    print_text(out, method->owner->name);
    fputc('.', out);
    print_text(out, method->info->name);
    fputc(':', out);
    print_text(out, method->info->descriptor);
    record_close_string();
}
