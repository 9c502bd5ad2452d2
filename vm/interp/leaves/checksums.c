/* Leaves for the checksums of java.util.zip, which HotSpot's interpreter computes with the processor's instructions. */
#include "vm/interp/leaves/leaf.h"
#include "vm/jdk/array_copy.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

typedef uint32_t Checksum(uint32_t sum, const uint8_t *bytes, uint64_t length);

/* The arguments start with the sum so far, an array and an offset. */
static LeafResult of_array(Checksum *checksum, const Slot *arguments, int64_t length) {
    const Object *array = arguments[1].ref;
    if (!array || length != (int32_t)length || !array_has_range(array, arguments[2].i, (int32_t)length))
        return DECLINED;
    return give_integer(checksum(arguments[0].i, ELEMENTS(uint8_t, array) + arguments[2].i, length));
}

static LeafResult of_byte(Checksum *checksum, const Slot *arguments) {
    return give_integer(checksum(arguments[0].i, &(uint8_t){(uint8_t)arguments[1].i}, 1));
}

static uint32_t castagnoli(uint32_t sum, const uint8_t *bytes, uint64_t length) {
    return crc32_iscsi((uint8_t *)bytes, (int)length, sum);
}

LEAF(crc32_of_byte) { return of_byte(crc32_gzip_refl, arguments); }
LEAF(crc32_of_array) { return of_array(crc32_gzip_refl, arguments, arguments[3].i); }
LEAF(crc32c_of_array) { return of_array(castagnoli, arguments, (int64_t)arguments[3].i - arguments[2].i); }
LEAF(adler32_of_byte) { return of_byte(isal_adler32, arguments); }
LEAF(adler32_of_array) { return of_array(isal_adler32, arguments, arguments[3].i); }

const LeafEntry crc32_leaves[] = {{"update", "(II)", crc32_of_byte}, {"updateBytes", "", crc32_of_array}, {0}};
const LeafEntry crc32c_leaves[] = {{"updateBytes", "", crc32c_of_array}, {0}};
const LeafEntry adler32_leaves[] = {{"update", "(II)", adler32_of_byte}, {"updateBytes", "", adler32_of_array}, {0}};
