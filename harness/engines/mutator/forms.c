#include "harness/engines/mutator/forms.h"

#include "fuzz/mutate/contain.h"
#include "fuzz/mutate/input.h"
#include "fuzz/mutate/reach.h"
#include "oracle/drive/driver.h"
#include "oracle/files.h"
#include "oracle/jar.h"
#include "oracle/load/gather.h"
#include "oracle/run/support.h"

#include <zip.h>

#define CLASS_EXTENSION ".class"

enum { JAR_MAGIC = 0x504b0304, SHORTEST_CLASS = 8 };

/* The driver is left out, to be written anew. */
static void read_jar(Bytes input, Case *out) {
    Case files = {0};
    gather_jar_bytes(input, &files, NULL);
    VEC_FOREACH (file, files.classes) {
        g_autofree char *name = g_strndup(file->name, strcspn(file->name, "."));
        if (has_extension(file->name, CLASS_EXTENSION) && is_case_class(name)) case_add(out, name, file->bytes);
    }
    case_free(&files);
}

Form form_read(Bytes input, Case *out) {
    if (input.length >= 4 && read_u4(input.data) == JAR_MAGIC) {
        read_jar(input, out);
        return FORM_JAR;
    }
    /* An engine without seeds starts from a byte or two. */
    return input.length < SHORTEST_CLASS || input_read(input, out) == INPUT_PACKED ? FORM_PACKED : FORM_CLASS;
}

static bool write_jar(const Case *test_case, Output *out) {
    Case drivers = {0};
    bool written = driver_write(&(Trial){.classes = test_case, .depth = DEPTH_QUICK}, true, &drivers, NULL);
    support_add(&drivers, SUPPORT_DRIVER);
    zip_source_t *buffer = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_source_keep(buffer);
    zip_t *jar = zip_open_from_source(buffer, ZIP_TRUNCATE, NULL);
    jar_add_classes(jar, test_case);
    jar_add_classes(jar, &drivers);
    zip_stat_t status;
    written = zip_close(jar) == 0 && written && zip_source_stat(buffer, &status) == 0 && zip_source_open(buffer) == 0 &&
              zip_source_read(buffer, output_extend(out, status.size), status.size) == (zip_int64_t)status.size;
    zip_source_free(buffer);
    case_free(&drivers);
    return written;
}

bool form_write(Form form, Case *test_case, Output *out) {
    if (form == FORM_CLASS ? !test_case->classes.count : !case_contain(test_case)) return false;
    if (form == FORM_JAR) return write_jar(test_case, out);
    if (form == FORM_PACKED)
        case_pack(test_case, out);
    else
        put_bytes(out, VEC_LAST(test_case->classes).bytes.data, VEC_LAST(test_case->classes).bytes.length);
    return true;
}
