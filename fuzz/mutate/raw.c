#include "fuzz/mutate/raw.h"

#include "fuzz/model/outline.h"

#define WORD(text) {(const uint8_t *)(text), sizeof(text) - 1}

static const Bytes words[] = {
#define ATTRIBUTE(name, ...) WORD(#name),
#include "vm/classfile/attributes.def"
#undef ATTRIBUTE
    WORD("<init>"),
    WORD("<clinit>"),
    WORD("java/lang/Object"),
    WORD("java/lang/Throwable"),
    WORD("Ljava/lang/String;"),
    WORD("()V"),
    WORD("(IJ)D"),
    WORD("[[I"),
    WORD("\xc0\x80"),
    WORD("\xed\xa0\x80"),
    WORD("\xca\xfe\xba\xbe"),
    WORD("\x00\x00"),
    WORD("\x00\x01"),
    WORD("\x00\xff"),
    WORD("\x7f\xff"),
    WORD("\x80\x00"),
    WORD("\xff\xff"),
    WORD("\x7f\xff\xff\xff"),
    WORD("\x80\x00\x00\x00"),
    WORD("\xff\xff\xff\xff"),
};

size_t dictionary_size(void) { return COUNT_OF(words); }
Bytes dictionary_word(size_t index) { return words[index]; }

static void replace(Output *file, size_t at, size_t length, Bytes with) {
    size_t tail = file->count - at - length;
    VEC_RESERVE(*file, file->count + with.length);
    memmove(file->items + at + with.length, file->items + at + length, tail);
    memcpy(file->items + at, with.data, with.length);
    file->count = at + with.length + tail;
}

/* Gives a random Utf8 constant the word for its text, with the right length. */
static void replace_text(Output *file, Random *random, Bytes word) {
    Arena arena = {0};
    Outline outline = outline_class(&arena, (Bytes){file->items, file->count});
    Bytes text = outline_utf8(&outline, random_below(random, outline.constants.parts.count));
    arena_free(&arena);
    if (!text.data) return;
    size_t at = text.data - file->items;
    store_u2(file->items + at - 2, (uint32_t)word.length);
    replace(file, at, text.length, word);
}

void mutate_bytes(Output *file, Random *random) {
    Bytes word = RANDOM_PICK(random, words);
    size_t at = random_below(random, file->count), left = file->count - at;
    switch (left ? random_below(random, 10) : 0) {
    case 0: replace(file, at, 0, word); break;
    case 1: replace(file, at, word.length < left ? word.length : left, word); break;
    case 2: replace(file, at, 1, (Bytes)WORD("")); break;
    case 3: replace_text(file, random, word); break;
    case 4:
    case 5: file->items[at] ^= 1U << random_below(random, 8); break;
    case 6: file->items[at] = (uint8_t)random_bits(random); break;
    case 7: file->items[at] = file->items[random_below(random, file->count)]; break;
    default: file->items[at] += random_percent(random, 50) ? 1 : -1; break;
    }
}
