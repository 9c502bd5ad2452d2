/* The invocation API: JNI_CreateJavaVM and its kin, which jni.h declares. */
#pragma once

#include <jni.h>
#include <stdbool.h>

/* The process's one JavaVM. */
extern JavaVM java_vm;

bool is_supported_jni_version(jint version);
