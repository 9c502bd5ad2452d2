#include "oracle/jar.h"

#include "oracle/files.h"

void jar_add_classes(zip_t *jar, const Case *classes) {
    VEC_FOREACH (member, classes->classes) {
        g_autofree char *name = member_file_name(member->name, ".class");
        zip_source_t *source = zip_source_buffer(jar, member->bytes.data, member->bytes.length, 0);
        zip_int64_t index = zip_file_add(jar, name, source, ZIP_FL_OVERWRITE);
        zip_set_file_compression(jar, index, ZIP_CM_STORE, 0);
        zip_file_set_dostime(jar, index, 0, 0, 0);
    }
}

bool jar_write(const char *path, const Case *classes, GError **error) {
    zip_t *jar = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    if (!jar) return fail_errno(error, "cannot write %s", path);
    jar_add_classes(jar, classes);
    if (zip_close(jar) == 0) return true;
    fail(error, "cannot write %s: %s", path, zip_strerror(jar));
    zip_discard(jar);
    return false;
}
