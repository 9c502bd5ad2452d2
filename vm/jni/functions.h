/* The JNI function table, which every Thread's `jni` points at. Its entry NAME is the function jni_NAME. */
#pragma once

#include <jni.h>

extern const struct JNINativeInterface_ jni_functions;

#define FUNCTION(name) __typeof__(*jni_functions.name) jni_##name;
#include "vm/jni/functions.def"
#undef FUNCTION
