/* The printf family that the JDK's libraries take from the VM. */
#include "vm/jdk/natives.h"

#include <stdarg.h>
#include <stdio.h>

/* Returns -1 for text that was cut. */
JVM_FUNCTION(int, jio_vsnprintf, char *buffer, size_t size, const char *format, va_list arguments) {
    if ((intptr_t)size <= 0) return -1;
    int length = vsnprintf(buffer, size, format, arguments);
    return (size_t)length < size ? length : -1;
}

JVM_FUNCTION(int, jio_snprintf, char *buffer, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vsnprintf(buffer, size, format, arguments);
    va_end(arguments);
    return length;
}

JVM_FUNCTION(int, jio_vfprintf, FILE *stream, const char *format, va_list arguments) {
    return vfprintf(stream, format, arguments);
}

JVM_FUNCTION(int, jio_fprintf, FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vfprintf(stream, format, arguments);
    va_end(arguments);
    return length;
}
