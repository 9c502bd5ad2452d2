#include "vm/heap/strings.h"

#include "vm/classfile/utf8.h"
#include "vm/heap/allocate.h"

/* Values of String.coder, which is also log2 of a character's size. */
enum { LATIN1, UTF16 };

enum { FIRST_TABLE_CAPACITY = 4096 };

static Object *value_of(const Object *string) { return get_ref(string, vm.known.String_value); }
static uint8_t coder_of(const Object *string) { return FIELD_AT(uint8_t, string, vm.known.String_coder); }

static Object *new_blank_string(Thread *thread, size_t length, uint8_t coder) {
    HANDLE_SCOPE(thread);
    size_t size = length << coder;
    Handle value = hold(thread, new_array(thread, vm.known.byte_array, size > INT32_MAX ? INT32_MAX : (int32_t)size));
    Object *string = value ? new_object(thread, vm.known.String) : NULL;
    if (!string) return NULL;
    set_ref(string, vm.known.String_value, deref(value));
    FIELD_AT(uint8_t, string, vm.known.String_coder) = coder;
    return string;
}

static Object *string_of_units(Thread *thread, const uint16_t *units, size_t length) {
    uint16_t bits = 0;
    for (size_t i = 0; i < length; i++) bits |= units[i];
    uint8_t coder = bits > UINT8_MAX ? UTF16 : LATIN1;
    Object *string = new_blank_string(thread, length, coder);
    if (!string) return NULL;
    uint8_t *bytes = ELEMENTS(uint8_t, value_of(string));
    if (coder == UTF16)
        memcpy(bytes, units, length * sizeof *units);
    else
        for (size_t i = 0; i < length; i++) bytes[i] = (uint8_t)units[i];
    return string;
}

Object *new_string_utf16(Thread *thread, const uint16_t *characters, int32_t length) {
    return string_of_units(thread, characters, (size_t)length);
}

Object *new_string(Thread *thread, const char *text) {
    if (!text) return NULL;
    size_t size = strlen(text);
    if (utf8_decoded_length(text, size) == size) {
        Object *string = new_blank_string(thread, size, LATIN1);
        if (string) memcpy(ELEMENTS(char, value_of(string)), text, size); // NOLINT(bugprone-not-null-terminated-result)
        return string;
    }
    uint16_t *units = xcalloc(size, sizeof *units);
    Object *string = string_of_units(thread, units, utf8_decode(text, size, units));
    free(units);
    return string;
}

Object *new_interned_string(Thread *thread, const char *text) {
    Object *string = new_string(thread, text);
    return string ? intern_string(string) : NULL;
}

/* A string is Latin-1 whenever it can be, so equal strings have equal bytes. */
static bool strings_equal(const Object *a, const Object *b) {
    const Object *left = value_of(a), *right = value_of(b);
    return coder_of(a) == coder_of(b) && left->length == right->length &&
           memcmp(ELEMENTS(char, left), ELEMENTS(char, right), (size_t)left->length) == 0;
}

static void link_entry(StringTable *table, InternedString *entry) {
    InternedString **bucket = &table->buckets[entry->hash & (table->capacity - 1)];
    entry->next = *bucket;
    *bucket = entry;
}

static void grow_table(StringTable *table) {
    StringTable old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : FIRST_TABLE_CAPACITY;
    table->buckets = (InternedString **)xcalloc(table->capacity, sizeof(InternedString *));
    for (size_t i = 0; i < old.capacity; i++)
        for (InternedString *entry = old.buckets[i], *next; entry; entry = next) {
            next = entry->next;
            link_entry(table, entry);
        }
    free((void *)old.buckets);
}

Object *intern_string(Object *string) {
    StringTable *table = &vm.strings;
    if (table->count == table->capacity) grow_table(table);
    uint32_t hash = hash_bytes(ELEMENTS(char, value_of(string)), (size_t)value_of(string)->length);
    for (const InternedString *entry = table->buckets[hash & (table->capacity - 1)]; entry; entry = entry->next)
        if (entry->hash == hash && strings_equal(entry->string, string)) return entry->string;
    InternedString *entry = xcalloc(1, sizeof *entry);
    entry->hash = hash;
    store_metadata_ref(&entry->string, string);
    link_entry(table, entry);
    table->count++;
    return string;
}

int32_t string_length(const Object *string) { return value_of(string)->length >> coder_of(string); }

void string_characters(const Object *string, int32_t start, int32_t count, uint16_t *characters) {
    const Object *value = value_of(string);
    bool wide = coder_of(string) == UTF16;
    for (int32_t i = 0; i < count; i++)
        characters[i] = wide ? ELEMENTS(uint16_t, value)[start + i] : ELEMENTS(uint8_t, value)[start + i];
}

/* Whether each character is its own modified UTF-8. */
static bool is_ascii(const Object *string) {
    const Object *value = value_of(string);
    bool all = coder_of(string) == LATIN1;
    for (int32_t i = 0; i < value->length; i++) all &= ELEMENTS(int8_t, value)[i] > 0;
    return all;
}

char *string_text(const Object *string) {
    if (!string) return NULL;
    size_t length = (size_t)string_length(string);
    if (is_ascii(string)) {
        char *text = xrealloc(NULL, length + 1);
        text[length] = 0;
        return memcpy(text, ELEMENTS(char, value_of(string)), length);
    }
    uint16_t *units = xcalloc(length + 1, sizeof *units);
    string_characters(string, 0, (int32_t)length, units);
    char *text = xcalloc(utf8_encoded_size(units, length) + 1, 1);
    utf8_encode(units, length, text);
    free(units);
    return text;
}

char *text_in(Arena *arena, const Object *string) {
    if (!string) return NULL;
    if (is_ascii(string)) return arena_string(arena, ELEMENTS(char, value_of(string)), (size_t)string_length(string));
    char *text = string_text(string), *copy = arena_string(arena, text, strlen(text));
    free(text);
    return copy;
}

void sweep_strings(Object *(*survivor)(void *context, Object *object), void *context) {
    StringTable *table = &vm.strings;
    for (size_t i = 0; i < table->capacity; i++)
        for (InternedString **link = &table->buckets[i], *entry; (entry = *link);) {
            entry->string = survivor(context, entry->string);
            if (entry->string) {
                link = &entry->next;
                continue;
            }
            *link = entry->next;
            free(entry);
            table->count--;
        }
}
