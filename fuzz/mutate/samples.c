#include "fuzz/mutate/samples.h"

#include "fuzz/gen/numbers.h"
#include "vm/classfile/descriptor.h"

#include <glib.h>

char number_letter(char letter) {
    if (!letter || !strchr("ZBCSIJFD", letter)) return 0;
    return strchr("JFD", letter) ? letter : 'I';
}

int number_rank(char letter) { return letter == 'J' ? 1 : letter == 'F' ? 2 : letter == 'D' ? 3 : 0; }

/* Conversions are in the opcode table by their source, three for each. */
void emit_conversion(Builder *builder, char from, char to) {
    int source = number_rank(from), result = number_rank(to);
    if (source != result) emit(builder, OP_i2l + 3 * source + result - (result > source));
}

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
    } else if (!number_letter(*type)) {
        emit(builder, OP_aconst_null);
    } else if (strchr("IJ", *type) && random_percent(random, 60)) {
        emit_bits(builder, *type, random_below(random, 9));
    } else {
        emit_bits(builder, *type, hard_number(random, *type));
    }
}
