/* Leaves of String and its helpers. Most serve only text in Latin-1, which is one byte a character. */
#include "vm/interp/leaves/leaf.h"
#include "vm/jdk/array_copy.h"

typedef struct {
    const uint8_t *bytes;
    int32_t length; /* in characters */
    bool is_latin1;
} Text;

/* Null, and a string that no constructor has filled, have no bytes and are not Latin-1. */
static Text text_of(const Object *string) {
    const Object *value = string ? get_ref(string, vm.known.String_value) : NULL;
    if (UNLIKELY(!value)) return (Text){0};
    uint8_t coder = FIELD_AT(uint8_t, string, vm.known.String_coder);
    return (Text){ELEMENTS(uint8_t, value), value->length >> coder, !coder};
}

static uint16_t character_at(Text text, int32_t index) {
    return text.is_latin1 ? text.bytes[index] : ((const uint16_t *)text.bytes)[index];
}

LEAF(length) {
    Text text = text_of(arguments[0].ref);
    return text.bytes ? give_integer(text.length) : DECLINED;
}

LEAF(char_at) {
    Text text = text_of(arguments[0].ref);
    return (uint32_t)arguments[1].i < (uint32_t)text.length ? give_integer(character_at(text, arguments[1].i))
                                                            : DECLINED;
}

LEAF(equals) {
    const Object *self = arguments[0].ref, *other = arguments[1].ref;
    if (self == other || !other || other->klass != self->klass) return give_integer(self == other);
    Text a = text_of(self), b = text_of(other);
    if (!a.bytes || !b.bytes) return DECLINED;
    return give_integer(a.length == b.length && a.is_latin1 == b.is_latin1 &&
                        memcmp(a.bytes, b.bytes, (size_t)a.length << !a.is_latin1) == 0);
}

/* The method itself remembers that a hash is zero. */
LEAF(hash_code) {
    uint32_t *kept = &FIELD_AT(uint32_t, arguments[0].ref, vm.known.String_hash), hash = *kept;
    if (LIKELY(hash)) return give_integer(hash);
    if (FIELD_AT(uint8_t, arguments[0].ref, vm.known.String_hashIsZero)) return give_integer(0);
    Text text = text_of(arguments[0].ref);
    for (int32_t i = 0; i < text.length; i++) hash = hash * 31 + character_at(text, i);
    *kept = hash;
    return hash ? give_integer(hash) : DECLINED;
}

LEAF(compare_to) {
    Text a = text_of(arguments[0].ref), b = text_of(arguments[1].ref);
    if (!a.bytes || !b.bytes) return DECLINED;
    for (int32_t i = 0; i < a.length && i < b.length; i++)
        if (character_at(a, i) != character_at(b, i)) return give_integer(character_at(a, i) - character_at(b, i));
    return give_integer(a.length - b.length);
}

LEAF(starts_with) {
    Text text = text_of(arguments[0].ref), prefix = text_of(arguments[1].ref);
    int32_t from = arguments[2].i;
    if (!text.is_latin1 || !prefix.is_latin1) return DECLINED;
    return give_integer(from >= 0 && from <= text.length - prefix.length &&
                        memcmp(text.bytes + from, prefix.bytes, (size_t)prefix.length) == 0);
}

static LeafResult give_index(Text text, const uint8_t *found) { return give_integer(found ? found - text.bytes : -1); }
static int32_t clamp(int32_t index, int32_t limit) { return index < 0 ? 0 : index > limit ? limit : index; }

static LeafResult find_character(Text text, int32_t character, int32_t from) {
    if (!text.is_latin1 || character != (uint8_t)character) return DECLINED;
    from = clamp(from, text.length);
    return give_index(text, memchr(text.bytes + from, character, (size_t)(text.length - from)));
}

static LeafResult find_text(Text text, Text part, int32_t from) {
    if (!text.is_latin1 || !part.is_latin1) return DECLINED;
    from = clamp(from, text.length);
    return give_index(text, memmem(text.bytes + from, (size_t)(text.length - from), part.bytes, (size_t)part.length));
}

LEAF(index_of_character) { return find_character(text_of(arguments[0].ref), arguments[1].i, 0); }
LEAF(index_of_character_from) { return find_character(text_of(arguments[0].ref), arguments[1].i, arguments[2].i); }
LEAF(index_of_text) { return find_text(text_of(arguments[0].ref), text_of(arguments[1].ref), 0); }
LEAF(index_of_text_from) { return find_text(text_of(arguments[0].ref), text_of(arguments[1].ref), arguments[2].i); }

LEAF(last_index_of_character) {
    Text text = text_of(arguments[0].ref);
    int32_t character = arguments[1].i, from = arguments[2].i;
    if (!text.is_latin1 || character != (uint8_t)character || from < 0) return DECLINED;
    return give_index(text, memrchr(text.bytes, character, (size_t)(from < text.length ? from + 1 : text.length)));
}

#define STRING "Ljava/lang/String;"

const LeafEntry string_leaves[] = {
    {"length", "", length},
    {"charAt", "", char_at},
    {"equals", "", equals},
    {"hashCode", "", hash_code},
    {"compareTo", "(" STRING ")", compare_to},
    {"startsWith", "(" STRING "I)", starts_with},
    {"indexOf", "(I)", index_of_character},
    {"indexOf", "(II)", index_of_character_from},
    {"indexOf", "(" STRING ")", index_of_text},
    {"indexOf", "(" STRING "I)", index_of_text_from},
    {"lastIndexOf", "(II)", last_index_of_character},
    {0},
};

/* The arguments are an array and an index, twice, and a count. */
static bool has_both_ranges(const Slot *arguments) {
    return arguments[0].ref && array_has_range(arguments[0].ref, arguments[1].i, arguments[4].i) && arguments[2].ref &&
           array_has_range(arguments[2].ref, arguments[3].i, arguments[4].i);
}

LEAF(inflate) {
    if (!has_both_ranges(arguments)) return DECLINED;
    const uint8_t *from = ELEMENTS(uint8_t, arguments[0].ref) + arguments[1].i;
    uint16_t *to = ELEMENTS(uint16_t, arguments[2].ref) + arguments[3].i;
    for (int32_t i = 0, count = arguments[4].i; i < count; i++) to[i] = from[i];
    return NOTHING;
}

const LeafEntry latin1_leaves[] = {{"inflate", "([BI[CII)V", inflate}, {0}};

LEAF(compress) {
    if (!has_both_ranges(arguments)) return DECLINED;
    const uint16_t *from = ELEMENTS(uint16_t, arguments[0].ref) + arguments[1].i;
    uint8_t *to = ELEMENTS(uint8_t, arguments[2].ref) + arguments[3].i;
    int32_t count = arguments[4].i;
    unsigned seen = 0;
    for (int32_t i = 0; i < count; i++) seen |= from[i];
    if (seen > UINT8_MAX) return DECLINED;
    for (int32_t i = 0; i < count; i++) to[i] = (uint8_t)from[i];
    return give_integer(count);
}

static uint16_t *wide_character(const Slot *arguments) {
    const Object *bytes = arguments[0].ref;
    return bytes && (uint32_t)arguments[1].i < (uint32_t)bytes->length / 2 ? &ELEMENTS(uint16_t, bytes)[arguments[1].i]
                                                                           : NULL;
}

LEAF(get_char) {
    const uint16_t *character = wide_character(arguments);
    return character ? give_integer(*character) : DECLINED;
}

LEAF(put_char) {
    uint16_t *character = wide_character(arguments);
    if (character) *character = (uint16_t)arguments[2].i;
    return character ? NOTHING : DECLINED;
}

const LeafEntry utf16_leaves[] = {
    {"compress", "([CI[BII)I", compress}, {"getChar", "([BI)C", get_char}, {"putChar", "([BII)V", put_char}, {0}};

LEAF(has_negatives) {
    if (!arguments[0].ref || !array_has_range(arguments[0].ref, arguments[1].i, arguments[2].i)) return DECLINED;
    const int8_t *bytes = ELEMENTS(int8_t, arguments[0].ref) + arguments[1].i;
    /* Callers go on from the first negative byte, so a search must not look far past it. */
    for (int32_t i = 0; i < arguments[2].i; i++)
        if (bytes[i] < 0) return give_integer(true);
    return give_integer(false);
}

const LeafEntry coding_leaves[] = {{"hasNegatives", "([BII)Z", has_negatives}, {0}};

static LeafResult append(Object *builder, Text text) {
    Object *value = get_ref(builder, vm.known.AbstractStringBuilder_value);
    int32_t *count = &FIELD_AT(int32_t, builder, vm.known.AbstractStringBuilder_count);
    if (!value || !text.is_latin1 || FIELD_AT(uint8_t, builder, vm.known.AbstractStringBuilder_coder) ||
        !array_has_range(value, *count, text.length))
        return DECLINED;
    memcpy(ELEMENTS(uint8_t, value) + *count, text.bytes, (size_t)text.length);
    *count += text.length;
    return give_object(builder);
}

LEAF(append_string) { return append(arguments[0].ref, text_of(arguments[1].ref)); }

LEAF(append_character) {
    uint8_t character = (uint8_t)arguments[1].i;
    return append(arguments[0].ref, (Text){&character, 1, character == arguments[1].i});
}

const LeafEntry builder_leaves[] = {
    {"append", "(" STRING ")", append_string}, {"append", "(C)", append_character}, {0}};
