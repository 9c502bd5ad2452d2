#include "vm/interp/translate/intrinsics.h"

#include "vm/classes/loader.h"
#include "vm/interp/translate/computing.h"
#include "vm/interp/translate/operands.h"

#define PACKAGE "java/lang/"
#define EACH_TYPE(owner, name, i, j, f, d)                                                                             \
    {owner, #name, "(" i ")I", OP_i##name}, {owner, #name, "(" j ")J", OP_l##name},                                    \
        {owner, #name, "(" f ")F", OP_f##name}, {                                                                      \
        owner, #name, "(" d ")D", OP_d##name                                                                           \
    }
#define MATH(owner)                                                                                                    \
    {owner, "sqrt", "(D)D", OP_dsqrt}, EACH_TYPE(owner, abs, "I", "J", "F", "D"),                                      \
        EACH_TYPE(owner, min, "II", "JJ", "FF", "DD"), EACH_TYPE(owner, max, "II", "JJ", "FF", "DD")

static const struct {
    const char *owner, *name, *descriptor;
    Operation operation; /* nop keeps the bits, under another type */
} intrinsics[] = {
    MATH("Math"),
    MATH("StrictMath"),
    {"Integer", "rotateLeft", "(II)I", OP_irol},
    {"Integer", "rotateRight", "(II)I", OP_iror},
    {"Long", "rotateLeft", "(JI)J", OP_lrol},
    {"Long", "rotateRight", "(JI)J", OP_lror},
    {"Float", "floatToRawIntBits", "(F)I", OP_nop},
    {"Float", "intBitsToFloat", "(I)F", OP_nop},
    {"Double", "doubleToRawLongBits", "(D)J", OP_nop},
    {"Double", "longBitsToDouble", "(J)D", OP_nop},
};

/* A loader of the user's has to be asked for the class, and may refuse it. */
static bool is_sure_to_resolve(const Loader *loader, const char *name) {
    return !loader->object || loader->built_in || find_loaded_class(loader, name);
}

bool translate_intrinsic(Translator *t, uint16_t index) {
    MemberRef member = pool_member(t->file, index);
    const char *owner = pool_text(t->file, member.owner);
    bool may_be_one = !t->routine->plain && pool_tag(t->file, index) == CONSTANT_Methodref &&
                      !type_is_reference(member.descriptor[1]) && strncmp(owner, PACKAGE, strlen(PACKAGE)) == 0;
    for (size_t i = 0; may_be_one && i < COUNT_OF(intrinsics); i++) {
        if (intrinsics[i].name[0] != member.name[0] || strcmp(intrinsics[i].name, member.name) != 0 ||
            strcmp(intrinsics[i].descriptor, member.descriptor) != 0 ||
            strcmp(intrinsics[i].owner, owner + strlen(PACKAGE)) != 0)
            continue;
        if (!is_sure_to_resolve(t->method->owner->loader, owner)) break;
        if (intrinsics[i].operation == OP_nop)
            reinterpret(t, value_type(member.descriptor[1]), value_type(*descriptor_result(member.descriptor)));
        else
            translate_arithmetic(t, intrinsics[i].operation);
        return true;
    }
    return false;
}
