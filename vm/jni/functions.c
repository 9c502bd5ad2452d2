#include "vm/jni/functions.h"

const struct JNINativeInterface_ jni_functions = {
#define FUNCTION(name) .name = jni_##name,
#include "vm/jni/functions.def"
#undef FUNCTION
};
