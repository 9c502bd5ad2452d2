#include "fuzz/mutate/samples.h"

#include "fuzz/gen/numbers.h"
#include "vm/classfile/descriptor.h"

#include <glib.h>

bool is_number(char letter) { return letter && strchr("ZBCSIJFD", letter); }

static void emit_array(Builder *builder, Random *random, const char *element) {
    int length = random_between(random, 2, 16);
    emit_int(builder, length);
    emit_new_array(builder, arena_string(builder->arena, element, descriptor_skip(element) - element));
    for (int i = 0; i < 2 && strspn(element, "[") < 2; i++) {
        emit(builder, OP_dup);
        emit_int(builder, i);
        emit_sample(builder, random, element);
        emit_array_store(builder, *element);
    }
}

void emit_sample(Builder *builder, Random *random, const char *type) {
    static const char *const texts[] = {"", "a", "12", "-7.5e3", "some text, 0x1F", "\xc3\xa9\xe4\xb8\xad"};
    if (*type == '[') {
        emit_array(builder, random, type + 1);
    } else if (g_str_has_prefix(type, "Ljava/lang/String;") || g_str_has_prefix(type, "L" OBJECT_CLASS ";")) {
        emit_string(builder, RANDOM_PICK(random, texts));
    } else if (!is_number(*type)) {
        emit(builder, OP_aconst_null);
    } else if (strchr("IJ", *type) && random_percent(random, 60)) {
        emit_bits(builder, *type, random_below(random, 9));
    } else {
        emit_bits(builder, *type, hard_number(random, *type));
    }
}
