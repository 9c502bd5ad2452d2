/* Prints the mutator's dictionary in the form that libFuzzer's -dict and AFL++'s -x read. */
#include "fuzz/mutate/raw.h"

#include <ctype.h>
#include <stdio.h>

int main(void) {
    for (size_t index = 0; index < dictionary_size(); index++) {
        Bytes word = dictionary_word(index);
        putchar('"');
        for (size_t i = 0; i < word.length; i++) printf(isprint(word.data[i]) ? "%c" : "\\x%02x", word.data[i]);
        puts("\"");
    }
    return 0;
}
