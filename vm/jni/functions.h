/* The JNI function table, which every Thread's `jni` points at. */
#pragma once

#include <jni.h>

extern const struct JNINativeInterface_ jni_functions;
