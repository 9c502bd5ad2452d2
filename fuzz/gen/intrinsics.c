/* The library methods that JVMs turn into single instructions, on operands as hard as an instruction's. */
#include "fuzz/gen/arithmetic.h"
#include "fuzz/gen/scenes.h"

#define MATH "java/lang/Math"
#define STRICT_MATH "java/lang/StrictMath"

/* `like` is an opcode with the same operands. Whatever Math has here, StrictMath has too. */
static const struct {
    const char *owner, *name, *descriptor;
    Opcode like;
} intrinsics[] = {
    {MATH, "abs", "(I)I", OP_ineg},
    {MATH, "abs", "(J)J", OP_lneg},
    {MATH, "abs", "(F)F", OP_fneg},
    {MATH, "abs", "(D)D", OP_dneg},
    {MATH, "min", "(II)I", OP_isub},
    {MATH, "min", "(JJ)J", OP_lcmp},
    {MATH, "min", "(FF)F", OP_fcmpl},
    {MATH, "min", "(DD)D", OP_dcmpl},
    {MATH, "max", "(II)I", OP_isub},
    {MATH, "max", "(JJ)J", OP_lcmp},
    {MATH, "max", "(FF)F", OP_fcmpl},
    {MATH, "max", "(DD)D", OP_dcmpl},
    {MATH, "sqrt", "(D)D", OP_dneg},
    {"java/lang/Integer", "rotateLeft", "(II)I", OP_ishl},
    {"java/lang/Integer", "rotateRight", "(II)I", OP_ishl},
    {"java/lang/Long", "rotateLeft", "(JI)J", OP_lshl},
    {"java/lang/Long", "rotateRight", "(JI)J", OP_lshl},
    {"java/lang/Float", "intBitsToFloat", "(I)F", OP_ineg},
    {"java/lang/Double", "longBitsToDouble", "(J)D", OP_lneg},
};

/* The driver calls methods in their order, so this one runs before the JVM has looked at the code of the others. */
void add_library_warm_up(Program *program) {
    static const char *const classes[] = {
        MATH, STRICT_MATH, "java/lang/Integer", "java/lang/Long", "java/lang/Float", "java/lang/Double"};
    Builder code = add_driven_method(program, program->host->klass, "()V");
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (!CHANCE(program, i ? 50 : 100)) continue;
        emit_string(&code, "");
        emit_class(&code, OP_instanceof, classes[i]);
        emit(&code, OP_pop);
    }
    emit(&code, OP_return);
}

static bool intrinsic(Body *body, const Type *type) {
    for (int attempt = 0; attempt < 8; attempt++) {
        size_t index = (size_t)random_below(body->random, COUNT_OF(intrinsics));
        const char *owner = intrinsics[index].owner, *descriptor = intrinsics[index].descriptor;
        if (*descriptor_result(descriptor) != type->letter) continue;
        if (strcmp(owner, MATH) == 0 && CHANCE(body, 15)) owner = STRICT_MATH;
        push_operands(body, intrinsics[index].like);
        emit_member(body->code, OP_invokestatic, owner, intrinsics[index].name, descriptor);
        return true;
    }
    return false;
}

const Construct intrinsic_constructs[] = {
    {18, NEEDS(LIBRARY), .value = intrinsic, .gives = "IJFD"},
    {0},
};
