#include "fuzz/gen/idiom.h"

#include <ctype.h>

/* The steps' names, each after a sign: + if it passes its result on. */
static const char *const sequences[] = {
#define RUN(name) "-" #name
#define PASS(name) "+" #name
#define SEQUENCE(steps) (steps),
#include "vm/interp/sequences.def"
};

typedef struct {
    Program *program;
    const Type *wanted; /* by the move after this one, or NULL */
} Reading;

/* Moves past the next words of a name, if they are these. */
static bool take(const char **text, const char *words) {
    size_t length = strlen(words);
    bool matches = strncmp(*text, words, length) == 0 && ((*text)[length] == '_' || !(*text)[length]);
    if (matches) *text += length + ((*text)[length] == '_');
    return matches;
}

static void add_input(Move *move, const Type *type, int origin) {
    move->inputs[move->input_count++] = (MoveInput){type, (Origin)origin, 0};
}

/* The interpreter loads a reference as it does a long. */
static const Type *read_type(const Reading *reading, char letter, bool loads) {
    if (loads && letter == 'J' && reading->wanted && is_reference(reading->wanted)) return reading->wanted;
    return letter == 'L' ? reading->program->host : primitive_type(reading->program, letter);
}

static const Type *any_type(const Reading *reading) {
    return reading->wanted ? reading->wanted : pick_number_type(reading->program);
}

static bool read_arithmetic(const Reading *reading, const char *rest, Move *move) {
    Opcode opcode = OP_iadd;
    while (opcode <= OP_dcmpg && !take(&rest, opcode_table[opcode].name)) opcode++;
    if (opcode > OP_dcmpg) return false;
    const char *pops = opcode_table[opcode].pops;
    bool by_constant = take(&rest, "by"), by_power = take(&rest, "power");
    *move = (Move){.opcode = opcode, .result = primitive_type(reading->program, *opcode_table[opcode].pushes)};
    for (int i = 0; pops[i]; i++)
        add_input(move, primitive_type(reading->program, pops[i]), i && by_constant ? FROM_CONSTANT : rest[i]);
    if (!by_constant) return true;
    int32_t power = 1 << BETWEEN(reading->program, 1, 30);
    move->inputs[1].constant = by_power ? power : power + BETWEEN(reading->program, 1, power - 1);
    return true;
}

static bool read_branch(const Reading *reading, const char *rest, Move *move) {
    static const char *const relations[] = {"eq", "ne", "lt", "ge", "gt", "le"}; /* in the order of the opcodes */
    const Type *type = primitive_type(reading->program, *rest);
    bool unordered = rest[2] == 'u';
    rest += 2 + unordered;
    Opcode branch = OP_ifeq;
    while (!take(&rest, relations[branch - OP_ifeq])) branch++;
    if (type == &long_type && branch <= OP_ifne && CHANCE(reading->program, 60)) {
        type = reading->program->host;
        branch += OP_if_acmpeq - OP_ifeq;
    } else if (type == &int_type) {
        branch += OP_if_icmpeq - OP_ifeq;
    } else if (type == &long_type) {
        move->opcode = OP_lcmp;
    } else {
        bool is_below = branch == OP_iflt || branch == OP_ifle;
        move->opcode = (type == &float_type ? OP_fcmpl : OP_dcmpl) + (is_below != unordered);
    }
    move->branch = branch;
    for (int i = 0; i < 2; i++) add_input(move, type, rest[i]);
    return true;
}

static bool read_element(const Reading *reading, const char *rest, Move *move) {
    bool stores = rest[4] != '\0';
    move->held = read_type(reading, *rest, !stores);
    if (!stores) move->result = move->held;
    add_input(move, array_of(reading->program, move->held), rest[2]);
    add_input(move, &int_type, rest[3]);
    if (stores) add_input(move, move->held, rest[4]);
    return true;
}

static bool read_field(const Reading *reading, const char *rest, Move *move) {
    bool writes = move->opcode == OP_putfield || move->opcode == OP_putstatic;
    move->held = read_type(reading, *rest, !writes);
    if (!writes) move->result = move->held;
    if (move->opcode != OP_getstatic && move->opcode != OP_putstatic)
        add_input(move, reading->program->host, move->kind == MOVE_GETTER ? FROM_RESULT : rest[2]);
    if (writes) add_input(move, move->held, rest[2 + move->input_count]);
    return true;
}

/* The digit counts the arguments that wait in locals. Any other is a result. */
static bool read_call(const Reading *reading, const char *rest, Move *move) {
    int count = *rest - '0';
    if (count < 0 || count > MOST_INPUTS) return false;
    if (move->opcode != OP_invokestatic) add_input(move, reading->program->host, count ? FROM_LOCAL : FROM_RESULT);
    while (move->input_count < count) add_input(move, &int_type, FROM_LOCAL);
    move->held = move->result = any_type(reading);
    return true;
}

/* `origins` has a letter for each input. */
static void call_library(const Reading *reading, const LibraryMember *member, const char *origins, Move *move) {
    *move = (Move){.kind = MOVE_LIBRARY, .member = member};
    if (member->opcode != OP_invokestatic) add_input(move, &string_type, origins[0]);
    for (const char *type = member->descriptor + 1; *type != ')'; type = descriptor_skip(type))
        add_input(move, *type == 'L' ? &string_type : primitive_type(reading->program, *type),
                  origins[move->input_count]);
    move->result = primitive_type(reading->program, *descriptor_result(member->descriptor));
}

/* A library method that the interpreter runs in C. The digit is that of any call. */
static bool read_leaf(const Reading *reading, const char *rest, Move *move) {
    static const LibraryMember leaves[] = {
        {OP_invokestatic, "java/lang/Integer", "bitCount", "(I)I", NULL},
        {OP_invokestatic, "java/lang/Math", "floor", "(D)D", NULL},
        {OP_invokestatic, "java/util/Objects", "checkIndex", "(II)I", NULL},
        {OP_invokevirtual, "java/lang/String", "length", "()I", NULL},
        {OP_invokevirtual, "java/lang/String", "equals", "(" OBJECT ")Z", NULL},
        {OP_invokevirtual, "java/lang/String", "charAt", "(I)C", NULL},
        {OP_invokevirtual, "java/lang/String", "startsWith", "(" STRING "I)Z", NULL},
    };
    Opcode opcode = move->opcode;
    int count = *rest - '0';
    for (size_t attempt = 0; attempt < 2 * COUNT_OF(leaves); attempt++) {
        const LibraryMember *member = &PICK(reading->program, leaves);
        call_library(reading, member, count ? "SSS" : "ASS", move);
        bool is_wanted = !reading->wanted || reading->wanted == stack_type(move->result);
        if (member->opcode == opcode && move->input_count == (count ? count : 1) && is_wanted) return true;
    }
    return false;
}

/* A step such as imax is named after a method of Math. */
static bool read_intrinsic(const Reading *reading, const char *name, Move *move) {
    for (const LibraryMember *member = library_members; member < library_members + library_member_count; member++) {
        const char *rest = name + 1;
        if (member->descriptor[1] != toupper(*name) || !take(&rest, member->name)) continue;
        call_library(reading, member, rest, move);
        return true;
    }
    return false;
}

static bool read_copy(const Reading *reading, const char *rest, Move *move) {
    move->result = any_type(reading);
    add_input(move, move->result, *rest ? *rest : FROM_CONSTANT);
    return true;
}

static bool read_object_use(const Reading *reading, const char *rest, Move *move) {
    Program *program = reading->program;
    Opcode opcode = move->opcode;
    move->held = reading->wanted && is_reference(reading->wanted) ? reading->wanted : program->host;
    if (opcode == OP_ldc) move->held = &string_type;
    if ((opcode == OP_newarray || opcode == OP_arraylength) && !move->held->element)
        move->held = array_of(program, pick_primitive_type(program));
    move->result = opcode == OP_arraylength || opcode == OP_instanceof ? &int_type : move->held;
    /* A computed length could fill the heap. */
    if (opcode == OP_newarray)
        add_input(move, &int_type, FROM_LOCAL);
    else if (*rest)
        add_input(move, move->held, *rest);
    return true;
}

static bool read_jump(const Reading *reading, const char *rest, Move *move) {
    move->branch = OP_goto;
    return true;
}

/* An int is returned as a long is. */
static bool read_return(const Reading *reading, const char *rest, Move *move) {
    const Type *type =
        *rest == 'J' && CHANCE(reading->program, 50) ? &int_type : primitive_type(reading->program, *rest);
    if (type) add_input(move, type, rest[2]);
    return true;
}

static const struct {
    const char *family;
    bool (*read)(const Reading *reading, const char *rest, Move *move);
    MoveKind kind;
    Opcode opcode;
} families[] = {
    {"if", read_branch, MOVE_BRANCH, OP_nop},
    {"jump", read_jump, MOVE_BRANCH, OP_nop},
    {"return", read_return, MOVE_RETURN, OP_nop},
    {"move", read_copy, MOVE_PLAIN, OP_nop},
    {"constant", read_copy, MOVE_PLAIN, OP_nop},
    {"load_object", read_object_use, MOVE_CLASS, OP_ldc},
    {"load", read_element, MOVE_ELEMENT, OP_nop},
    {"store", read_element, MOVE_ELEMENT, OP_nop},
    {"arraylength", read_object_use, MOVE_PLAIN, OP_arraylength},
    {"newarray", read_object_use, MOVE_CLASS, OP_newarray},
    {"checkcast", read_object_use, MOVE_CLASS, OP_checkcast},
    {"instanceof", read_object_use, MOVE_CLASS, OP_instanceof},
    {"getfield", read_field, MOVE_FIELD, OP_getfield},
    {"putfield", read_field, MOVE_FIELD, OP_putfield},
    {"getstatic", read_field, MOVE_FIELD, OP_getstatic},
    {"putstatic", read_field, MOVE_FIELD, OP_putstatic},
    {"get_direct", read_field, MOVE_GETTER, OP_invokespecial},
    {"get_cached", read_field, MOVE_GETTER, OP_invokevirtual},
    {"call_static_leaf", read_leaf, MOVE_LIBRARY, OP_invokestatic},
    {"call_direct_leaf", read_leaf, MOVE_LIBRARY, OP_invokevirtual},
    {"call_static", read_call, MOVE_CALL, OP_invokestatic},
    {"call_direct", read_call, MOVE_CALL, OP_invokespecial},
    {"call_cached", read_call, MOVE_CALL, OP_invokevirtual},
};

static bool read_move(const Reading *reading, const char *name, Move *move) {
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if (!take(&name, families[i].family)) continue;
        *move = (Move){.kind = families[i].kind, .opcode = families[i].opcode};
        return families[i].read(reading, name, move);
    }
    return read_arithmetic(reading, name, move) || read_intrinsic(reading, name, move);
}

/* The type of the result that the move takes, or NULL. */
static const Type *chained_type(const Move *move) {
    for (int i = 0; i < move->input_count; i++)
        if (move->inputs[i].origin == FROM_RESULT) return stack_type(move->inputs[i].type);
    return NULL;
}

/* From the end, since what a move is used for settles its type. */
static Idiom read_idiom(Program *program, const char *sequence) {
    Move moves[LONGEST_IDIOM] = {0};
    int first = LONGEST_IDIOM, end = LONGEST_IDIOM;
    char *names = arena_string(program->arena, sequence, strlen(sequence));
    for (size_t at = strlen(names); at-- && first;) {
        char sign = names[at];
        if (sign != '+' && sign != '-') continue;
        const Type *wanted = first < end ? chained_type(&moves[first]) : NULL;
        Move *move = &moves[--first];
        if (!read_move(&(Reading){program, wanted}, names + at + 1, move))
            end = first;
        else if (move->kind == MOVE_RETURN || move->branch == OP_goto)
            end = first + 1;
        else if (wanted && move->result && stack_type(move->result) == wanted)
            move->passes = sign == '+' || move[1].kind == MOVE_CALL || move[1].kind == MOVE_LIBRARY;
        names[at] = '\0';
    }
    Idiom idiom = {.count = end - first};
    memcpy(idiom.moves, moves + first, (size_t)idiom.count * sizeof *moves);
    return idiom;
}

Idiom pick_idiom(Program *program) {
    Idiom idiom = {0};
    while (idiom.count < 2) idiom = read_idiom(program, PICK(program, sequences));
    return idiom;
}
