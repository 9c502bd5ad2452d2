#include "oracle/failure.h"

#include <errno.h>

static bool set_failure(GError **error, const char *reason, const char *format, va_list arguments) G_GNUC_PRINTF(3, 0);

static bool set_failure(GError **error, const char *reason, const char *format, va_list arguments) {
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    g_set_error(error, g_quark_from_static_string("jvmdiff"), 0, "%s%s%s", message, *reason ? ": " : "", reason);
    return false;
}

bool fail(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_failure(error, "", format, arguments);
    va_end(arguments);
    return false;
}

bool fail_errno(GError **error, const char *format, ...) {
    const char *reason = g_strerror(errno);
    va_list arguments;
    va_start(arguments, format);
    set_failure(error, reason, format, arguments);
    va_end(arguments);
    return false;
}
