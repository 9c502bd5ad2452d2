#include "fuzz/mutate/input.h"

#include "fuzz/model/model.h"
#include "fuzz/model/outline.h"
#include "fuzz/model/pack.h"

InputKind input_read(Bytes input, Case *out) {
    if (case_unpack(input, out)) return INPUT_PACKED;
    case_free(out);
    Outline outline = outline_class(&out->arena, input);
    const char *name = outline.header_at
                           ? outline_class_name(&out->arena, &outline, read_u2(input.data + outline.header_at + 2))
                           : NULL;
    case_add(out, name ? name : "T0", input);
    return input.length >= 4 && read_u4(input.data) == CLASS_MAGIC ? INPUT_CLASS : INPUT_OTHER;
}
