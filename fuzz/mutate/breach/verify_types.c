/* Breaches of the types that instructions take (JVMS 4.9.2). */
#include "fuzz/mutate/breach/site.h"
#include "vm/classfile/descriptor.h"

/* An instruction without operands that goes on to the next, and whose table row spells out what it pops. */
static Opcode typed_opcode(Site *site) {
    for (;;) {
        Opcode opcode = random_below(site->random, OPCODE_COUNT);
        const OpcodeInfo *info = &opcode_table[opcode];
        bool spelt = *info->pops >= 'A' && *info->pops <= 'Z';
        if (spelt && info->format == FORMAT_NONE && info->control == CONTROL_NEXT) return opcode;
    }
}

static char other_letter(Site *site, char letter) {
    for (;;) {
        char other = site_letter(site, "IJFDA");
        if (other != letter) return other;
    }
}

static void stack_underflow(Site *site) {
    bool shuffles = random_percent(site->random, 30);
    Opcode opcode = shuffles ? (Opcode)random_between(site->random, OP_pop, OP_swap) : typed_opcode(site);
    for (const char *letter = opcode_table[opcode].pops + site->broken; *letter; letter++)
        site_push_letter(site, shuffles ? 'I' : *letter);
    EMIT(site, opcode);
}

static void operand_type(Site *site) {
    Opcode opcode = typed_opcode(site);
    const char *pops = opcode_table[opcode].pops, *wrong = pops + random_below(site->random, strlen(pops));
    /* These keep a narrower value from leaving the stack too shallow as well. */
    EMIT(site, OP_aconst_null, OP_aconst_null);
    for (const char *letter = pops; *letter; letter++)
        site_push_letter(site, site->broken && letter == wrong ? other_letter(site, *letter) : *letter);
    EMIT(site, opcode);
}

static void branch_operand_type(Site *site) {
    Opcode opcode =
        site_coin(site) ? random_between(site->random, OP_ifeq, OP_if_acmpne) : ANY_INT(site, OP_ifnull, OP_ifnonnull);
    const char *pops = opcode_table[opcode].pops, *wrong = pops + random_below(site->random, strlen(pops));
    for (const char *letter = pops; *letter; letter++)
        site_push_letter(site, site->broken && letter == wrong ? 'F' : *letter);
    Label next = new_label(&site->code);
    emit_jump(&site->code, opcode, next);
    bind_label(&site->code, next);
    site_frame(site, next, "", "");
}

static void store_letter(Site *site, char letter, int local) {
    site_push_letter(site, letter);
    emit_store(&site->code, letter == 'A' ? 'L' : letter, local);
}

static void local_type(Site *site) {
    char letter = site_letter(site, "IJFDA");
    int local = ANY_INT(site, 1, 3, 4, 256), slots = type_slots(letter);
    store_letter(site, letter, local);
    /* The second store touches the value, or just misses it. */
    switch (random_below(site->random, 3)) {
    case 0: store_letter(site, other_letter(site, letter), local + slots - site->broken); break;
    case 1: store_letter(site, site->broken ? site_letter(site, "JD") : 'F', local - 1); break;
    default: local += site->broken ? ANY_INT(site, 1, 2) : 0; break;
    }
    if (letter == 'I' && site_coin(site))
        emit_iinc(&site->code, local, 1);
    else
        emit_load(&site->code, letter == 'A' ? 'L' : letter, local);
}

/* Each row has a stack, top last, that the shuffle may take and one that it would cut. */
static void split_value(Site *site) {
    static const struct {
        Opcode opcode;
        const char *whole, *cut;
    } shuffles[] = {
        {OP_pop, "JI", "IJ"},      {OP_pop2, "ID", "DI"},      {OP_dup, "JI", "IJ"},        {OP_swap, "JII", "JI"},
        {OP_swap, "IA", "ID"},     {OP_dup_x1, "JIF", "IJF"},  {OP_dup_x1, "II", "IJ"},     {OP_dup_x2, "JI", "IJ"},
        {OP_dup_x2, "IAI", "JAI"}, {OP_dup2, "II", "JI"},      {OP_dup2_x1, "IJ", "JJ"},    {OP_dup2_x1, "III", "IJI"},
        {OP_dup2_x2, "JD", "JID"}, {OP_dup2_x2, "IIJ", "IJI"}, {OP_dup2_x2, "JII", "JIII"},
    };
    int row = random_below(site->random, COUNT_OF(shuffles));
    for (const char *letter = site->broken ? shuffles[row].cut : shuffles[row].whole; *letter; letter++)
        site_push_letter(site, *letter);
    EMIT(site, shuffles[row].opcode);
}

static void array_operand(Site *site) {
    /* In the order of the opcodes, and then what none of them takes. */
    static const char *const arrays[] = {"[I", "[J", "[F", "[D", "[[I", "[B", "[C", "[S", "Ljava/lang/Object;"};
    int rank = random_below(site->random, COUNT_OF(arrays) - 1);
    int given =
        site->broken ? (rank + random_between(site->random, 1, COUNT_OF(arrays) - 1)) % (int)COUNT_OF(arrays) : rank;
    site_push(site, strcmp(arrays[given], "[B") == 0 && site_coin(site) ? "[Z" : arrays[given]);
    Opcode opcode = ANY_INT(site, OP_iaload, OP_iastore) + rank;
    for (const char *letter = opcode_table[opcode].pops + 1; *letter; letter++) site_push_letter(site, *letter);
    EMIT(site, opcode);
}

static void array_length_operand(Site *site) {
    site_push(site, site->broken ? ANY_TEXT(site, TYPE_OF(OBJECT_CLASS), "Ljava/lang/Cloneable;")
                                 : ANY_TEXT(site, "[Z", "[[J", "A"));
    EMIT(site, OP_arraylength);
}

#define OBJECT TYPE_OF(OBJECT_CLASS)
#define STRING TYPE_OF(STRING_CLASS)
#define NUMBER "Ljava/lang/Number;"
#define INTEGER "Ljava/lang/Integer;"
#define RUNNABLE "Ljava/lang/Runnable;"

typedef struct {
    const char *wanted, *fitting, *unfitting;
} Assignment;

/* The rows that hold a primitive come last. Any class passes for an interface (JVMS 4.10.1.2). */
static const Assignment assignments[] = {
    {NUMBER, INTEGER, STRING},
    {INTEGER, "A", NUMBER},
    {STRING, STRING, OBJECT},
    {STRING, "A", "[C"},
    {NUMBER, NUMBER, RUNNABLE},
    {"[I", "[I", "[S"},
    {"[B", "[B", "[Z"},
    {"[" OBJECT, "[[I", "[I"},
    {"[" NUMBER, "[" INTEGER, "[" STRING},
    {"[[" OBJECT, "[[" STRING, "[" OBJECT},
    {"[" RUNNABLE, "[" STRING, "[J"},
    {"[I", "A", OBJECT},
    {RUNNABLE, STRING, "I"},
    {"Ljava/lang/Cloneable;", "[I", "F"},
    {OBJECT, "[[J", "I"},
    {"Z", "I", "F"},
    {"F", "F", "I"},
    {"J", "J", "D"},
    {"D", "D", "J"},
    {"I", "I", "A"},
};
enum { REFERENCE_ASSIGNMENTS = 12 };

/* Pushes a value, and returns the type that it does or does not fit. */
static const char *push_for_assignment(Site *site, size_t rows) {
    const Assignment *assignment = &assignments[random_below(site->random, rows)];
    site_push(site, site->broken ? assignment->unfitting : assignment->fitting);
    return assignment->wanted;
}

static void argument_type(Site *site) {
    EMIT(site, OP_aconst_null);
    const char *wanted = push_for_assignment(site, COUNT_OF(assignments));
    Opcode opcode = ANY_INT(site, OP_putstatic, OP_putfield, OP_invokestatic, OP_invokevirtual, OP_invokeinterface);
    if (opcode > OP_putfield) {
        const char *later = ANY_TEXT(site, "", "I", "J");
        if (*later) site_push(site, later);
        wanted = arena_format(site->arena, "(%s%s)V", wanted, later);
    }
    emit_member(&site->code, opcode, "T", "m", wanted);
}

static void receiver_type(Site *site) {
    const char *wanted = push_for_assignment(site, REFERENCE_ASSIGNMENTS);
    if (*wanted != '[') wanted = arena_string(site->arena, wanted + 1, strlen(wanted) - 2);
    if (*wanted != '[' && site_coin(site))
        emit_member(&site->code, OP_getfield, wanted, "m", "I");
    else
        emit_member(&site->code, OP_invokevirtual, wanted, "m", "()V");
}

static void returned_class(Site *site) {
    site->method->descriptor = arena_format(site->arena, "()%s", push_for_assignment(site, REFERENCE_ASSIGNMENTS));
    EMIT(site, OP_areturn);
}

static void return_opcode(Site *site) {
    static const char *const descriptors[] = {"()I", "()J", "()F", "()D", "()[I", "()V"};
    int rank = random_below(site->random, COUNT_OF(descriptors));
    site->method->descriptor = descriptors[(rank + (site->broken ? random_between(site->random, 1, 5) : 0)) % 6];
    if (OP_ireturn + rank != OP_return) site_push_letter(site, *opcode_table[OP_ireturn + rank].pops);
    EMIT(site, OP_ireturn + rank);
}

static const char *throwable_or_not(Site *site) {
    return site->broken ? ANY_TEXT(site, OBJECT_CLASS, STRING_CLASS, "java/lang/Runnable", "[" TYPE_OF(THROWABLE_CLASS))
                        : ANY_TEXT(site, THROWABLE_CLASS, "java/lang/Error", "java/lang/ArithmeticException");
}

static void thrown_type(Site *site) {
    EMIT(site, OP_aconst_null);
    emit_class(&site->code, OP_checkcast, throwable_or_not(site));
    EMIT(site, OP_athrow);
}

static void catch_type(Site *site) {
    Label start = label_here(&site->code);
    EMIT(site, OP_return);
    Label handler = label_here(&site->code);
    add_handler(&site->code, start, handler, handler, throwable_or_not(site));
    site_frame(site, handler, "", "A");
}

static const Breach rows[] = {
    {VERIFY_RULE(stack_underflow), ALL_VERSIONS, stack_underflow, 1},
    {VERIFY_RULE(operand_type), ALL_VERSIONS, operand_type, 4},
    {VERIFY_RULE(operand_type), ALL_VERSIONS, branch_operand_type, 1},
    {VERIFY_RULE(local_type), ALL_VERSIONS, local_type, 3},
    {VERIFY_RULE(split_value), ALL_VERSIONS, split_value, 4},
    {VERIFY_RULE(array_operand), ALL_VERSIONS, array_operand, 3},
    {VERIFY_RULE(array_operand), ALL_VERSIONS, array_length_operand, 1},
    {VERIFY_RULE(argument_type), ALL_VERSIONS, argument_type, 4},
    {VERIFY_RULE(receiver_type), ALL_VERSIONS, receiver_type, 1},
    {VERIFY_RULE(return_type), ALL_VERSIONS, returned_class, 1},
    {VERIFY_RULE(return_type), ALL_VERSIONS, return_opcode, 1},
    {VERIFY_RULE(thrown_type), ALL_VERSIONS, thrown_type, 2},
    {VERIFY_RULE(catch_type), ALL_VERSIONS, catch_type, 1},
};
const BreachTable type_breaches = {rows, COUNT_OF(rows)};
