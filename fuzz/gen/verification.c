/* Methods that are only verified, and never run. They are put together blindly, and the oracle says which are valid. */
#include "fuzz/gen/scenes.h"

enum { KINDS = 3, LOCALS = 6, PLACES = 4, SUBROUTINES = 3 };

static Builder add_idle_method(Program *program) {
    return add_plain_method(program, program->host->klass, ACC_PRIVATE | ACC_STATIC, fresh_name(program, 'm'), "()V");
}

static const char *pick_descriptor(Program *program, int dimensions) {
    static const char *const elements[] = {
        OBJECT,
        STRING,
        "Ljava/lang/Number;",
        "Ljava/lang/Integer;",
        "Ljava/lang/Long;",
        "Ljava/lang/Runnable;",
        "Ljava/lang/Cloneable;",
        "Ljava/io/Serializable;",
        "L" MISSING_CLASS ";",
        "[I",
        "[F",
    };
    if (CHANCE(program, 25)) dimensions = BETWEEN(program, 0, 2);
    return arena_format(program->arena, "%.*s%s", dimensions, "[[", PICK(program, elements));
}

static void emit_source(Program *program, Builder *code, const char *descriptor, bool in_local) {
    if (CHANCE(program, 8))
        emit(code, OP_aconst_null);
    else
        emit_member(code, OP_getstatic, program->host->name, "f", descriptor);
    if (in_local) emit(code, OP_astore_0);
}

void add_blind_assignment(Program *program) {
    Builder code = add_idle_method(program);
    int dimensions = CHANCE(program, 50) ? 0 : BETWEEN(program, 1, 2);
    const char *first = pick_descriptor(program, dimensions), *second = pick_descriptor(program, dimensions);
    bool in_local = CHANCE(program, 50);
    /* The writer would put its own idea of the merged type in a stack map. */
    code.code->stack_map = STACK_MAP_ABSENT;
    code.code->max_stack = code.code->max_locals = (Limit){true, 2};
    Label join = new_label(&code);
    if (program->version <= 50 && CHANCE(program, 85)) {
        Label other = new_label(&code);
        emit_int(&code, 0);
        emit_jump(&code, OP_ifeq, other);
        emit_source(program, &code, first, in_local);
        emit_jump(&code, OP_goto, join);
        bind_label(&code, other);
    }
    emit_source(program, &code, second, in_local);
    bind_label(&code, join);
    if (in_local) emit(&code, OP_aload_0);
    const char *wanted = CHANCE(program, 70) ? pick_descriptor(program, dimensions) : first;
    emit_member(&code, OP_putstatic, program->host->name, "f", wanted);
    emit(&code, OP_return);
}

typedef struct {
    Random *random;
    Builder code;
    char types[LOCALS]; /* that each local mostly has */
    Label places[PLACES], entries[SUBROUTINES];
    int place_count, subroutine_count;
} Maze;

static void emit_any_store(Maze *maze, uint16_t local, char type) {
    emit_bits(&maze->code, type, 0);
    emit_store(&maze->code, type, local);
}

/* Often a store, a call and a load in a row: the local keeps its type only if the subroutine leaves it alone. */
static void emit_step(Maze *maze, int level) {
    Builder *code = &maze->code;
    uint16_t local = (uint16_t)(2 * BETWEEN(maze, 0, KINDS - 1));
    int choice = BETWEEN(maze, 0, 9);
    if (choice < 8) {
        if (CHANCE(maze, 50)) {
            uint16_t slot = local + CHANCE(maze, 8);
            if (CHANCE(maze, level ? 25 : 80)) maze->types[local] = "IFJL"[BETWEEN(maze, 0, 3)];
            emit_any_store(maze, slot, maze->types[local]);
        }
        if (level < maze->subroutine_count && CHANCE(maze, 75))
            emit_jump(code, OP_jsr, maze->entries[BETWEEN(maze, level, maze->subroutine_count - 1)]);
        if (CHANCE(maze, level ? 85 : 40)) return;
        emit_load(code, maze->types[local], local);
        emit_pop(code, maze->types[local]);
    } else if (choice == 8) {
        emit_int(code, 0);
        emit_jump(code, OP_ifeq, PICK(maze, maze->places));
    } else if (maze->place_count < PLACES) {
        bind_label(code, maze->places[maze->place_count++]);
    }
}

void add_blind_subroutines(Program *program) {
    enum { FIRST_ADDRESS = LOCALS + 1 };
    Maze maze = {program->random, add_idle_method(program), .subroutine_count = BETWEEN(program, 1, SUBROUTINES)};
    Builder *code = &maze.code;
    code->code->stack_map = STACK_MAP_ABSENT;
    code->code->max_stack = code->code->max_locals = (Limit){true, FIRST_ADDRESS + SUBROUTINES};
    for (int i = 0; i < PLACES; i++) maze.places[i] = new_label(code);
    for (int i = 0; i < SUBROUTINES; i++) maze.entries[i] = new_label(code);
    for (int local = 0; local < LOCALS; local += 2) emit_any_store(&maze, (uint16_t)local, maze.types[local] = 'I');
    for (int left = BETWEEN(program, 2, 6); left > 0; left--) emit_step(&maze, 0);
    emit(code, OP_return);
    for (int level = 1; level <= maze.subroutine_count; level++) {
        bind_label(code, maze.entries[level - 1]);
        emit_store(code, 'L', (uint16_t)(FIRST_ADDRESS + level - 1));
        for (int left = BETWEEN(program, 0, 2); left > 0; left--) emit_step(&maze, level);
        /* At times it returns for a subroutine further out. */
        emit_local(code, OP_ret,
                   (uint16_t)(FIRST_ADDRESS + (CHANCE(program, 90) ? level : BETWEEN(program, 1, level)) - 1));
    }
    while (maze.place_count < PLACES) bind_label(code, maze.places[maze.place_count++]);
    emit(code, OP_return);
}
