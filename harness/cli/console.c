#include "harness/cli/console.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

static GMutex lock;
static bool progress_showing;

char *printable(const char *text, gssize length) {
    const char *end = text + (length < 0 ? strlen(text) : (size_t)length);
    GString *out = g_string_sized_new(end - text);
    while (text < end) {
        gunichar next = g_utf8_get_char_validated(text, end - text);
        if (!g_unichar_validate(next)) {
            g_string_append_printf(out, "\\x%02x", (unsigned char)*text++);
            continue;
        }
        bool plain = next == '\n' || next == '\t' || g_unichar_isprint(next);
        if (plain) g_string_append_unichar(out, next);
        if (!plain) g_string_append_printf(out, "\\u{%x}", next);
        text = g_utf8_next_char(text);
    }
    return g_string_free(out, false);
}

bool console_is_terminal(void) { return isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0; }

typedef enum { LINE_RESULT, LINE_PROBLEM, LINE_PROGRESS } LineKind;

static int terminal_width(void) {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : G_MAXINT;
}

static void show(LineKind kind, const char *format, va_list arguments) G_GNUC_PRINTF(2, 0);

static void show(LineKind kind, const char *format, va_list arguments) {
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    g_autofree char *text = printable(raw, -1);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    if (progress_showing) (void)fputs("\r\033[K", stderr);
    progress_showing = kind == LINE_PROGRESS && console_is_terminal();
    if (progress_showing) {
        (void)fprintf(stderr, "%.*s", terminal_width() - 1, text);
    } else if (kind == LINE_RESULT) {
        (void)puts(text);
        (void)fflush(stdout);
    } else {
        (void)fprintf(stderr, "%s%s\n", kind == LINE_PROBLEM ? "jvmdiff: " : "", g_strdelimit(text, "\n", ' '));
    }
}

void console_result(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    show(LINE_RESULT, format, arguments);
    va_end(arguments);
}

void console_problem(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    show(LINE_PROBLEM, format, arguments);
    va_end(arguments);
}

void console_progress(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    show(LINE_PROGRESS, format, arguments);
    va_end(arguments);
}
