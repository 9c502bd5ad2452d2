/* A method for an idiom. It first puts every input into a local, so that nothing comes between the moves. */
#include "fuzz/gen/arithmetic.h"
#include "fuzz/gen/calls.h"
#include "fuzz/gen/exceptions.h"
#include "fuzz/gen/idiom.h"
#include "fuzz/gen/numbers.h"
#include "fuzz/gen/objects.h"
#include "fuzz/gen/scenes.h"

/* What has been made ready for a move. */
typedef struct {
    Variable *inputs[MOST_INPUTS], *result;
    const Field *field;
} Stage;

typedef struct {
    Body *body;
    Idiom idiom;
    Stage stages[LONGEST_IDIOM];
    bool keeps_small; /* a computed int becomes an index */
    Label past;
} Play;

static bool is_passed(const Play *play, int index, int input) {
    return index && play->idiom.moves[index - 1].passes && play->idiom.moves[index].inputs[input].origin == FROM_RESULT;
}

static void push_constant(const Play *play, const Type *type) {
    Body *body = play->body;
    if (is_reference(type))
        emit(body->code, OP_aconst_null);
    else if (play->keeps_small && stack_type(type) == &int_type)
        emit_int(body->code, BETWEEN(body, 0, 1));
    else if (type == &int_type && CHANCE(body, 50))
        emit_int(body->code, BETWEEN(body, -3, 9));
    else
        emit_bits(body->code, type->letter, hard_number(body->random, type->letter));
}

static void push_start_value(const Play *play, const Type *type) {
    if (is_reference(type))
        push_leaf(play->body, type);
    else
        push_constant(play, type);
}

/* An input that is a result comes from the latest local that took one of its type. */
static Variable *stage_input(Play *play, int index, int input) {
    Body *body = play->body;
    const Move *move = &play->idiom.moves[index];
    const Type *type = move->inputs[input].type;
    for (int earlier = index; earlier-- && move->inputs[input].origin == FROM_RESULT;) {
        Variable *result = play->stages[earlier].result;
        if (result && result->type == stack_type(type)) return result;
    }
    if (move->opcode == OP_newarray)
        emit_int(body->code, body->program->array_length);
    else if (move->kind == MOVE_ELEMENT && input == 1)
        emit_int(body->code, CHANCE(body, 95) ? BETWEEN(body, 0, 1) : -1);
    else
        push_start_value(play, type);
    return declare(body, type);
}

/* Puts values where the move will load from. */
static void stock(Play *play, const Move *move, const Stage *stage) {
    Body *body = play->body;
    bool is_static = stage->field && stage->field->is_static;
    for (int i = 0; i < (stage->field ? 1 : 2) && (is_static || stage->inputs[0]); i++) {
        if (!is_static) load_variable(body, stage->inputs[0]);
        if (!stage->field) emit_int(body->code, i);
        push_start_value(play, move->held);
        if (stage->field)
            emit_field_access(body, stage->field, true);
        else
            emit_array_store(body->code, move->held->letter);
    }
}

static void stage_move(Play *play, int index) {
    Body *body = play->body;
    const Move *move = &play->idiom.moves[index];
    Stage *stage = &play->stages[index];
    for (int i = 0; i < move->input_count; i++)
        if (move->inputs[i].origin != FROM_CONSTANT && !is_passed(play, index, i))
            stage->inputs[i] = stage_input(play, index, i);
    if (move->kind == MOVE_FIELD || move->kind == MOVE_GETTER || move->kind == MOVE_CALL) {
        bool is_static = move->kind == MOVE_CALL || move->opcode == OP_getstatic || move->opcode == OP_putstatic;
        stage->field = add_field(body->program, body->program->host, move->held, is_static);
    }
    if (move->result && (stage->field || move->kind == MOVE_ELEMENT)) stock(play, move, stage);
    if (!move->result || move->passes) return;
    push_start_value(play, move->result);
    stage->result = declare(body, move->result);
}

/* Where an input is a result that no move gives, a store just before the idiom leaves it in the accumulator. */
static void emit_lead_in(Play *play) {
    for (int i = 0; i < play->idiom.count; i++) {
        const Move *move = &play->idiom.moves[i];
        for (int input = 0; input < move->input_count; input++) {
            if (move->inputs[input].origin != FROM_RESULT) continue;
            load_variable(play->body, play->stages[i].inputs[input]);
            /* A plain copy would go through the accumulator for integers. */
            const Type *type = move->inputs[input].type;
            if (type == &float_type || type == &double_type) emit(play->body->code, typed_opcode(OP_ineg, type));
            play->stages[i].inputs[input] = declare(play->body, type);
        }
        if (move->result) return;
    }
}

/* The method returns the field, after it has logged any arguments. */
static void emit_helper_call(Body *body, const Move *move, const Field *field) {
    Program *program = body->program;
    bool is_static = move->opcode == OP_invokestatic;
    uint16_t access = is_static ? ACC_STATIC : move->opcode == OP_invokespecial ? ACC_PRIVATE : 0;
    Routine *routine = new_routine(program, access, field->type, 0);
    while (routine->parameter_count < move->input_count - !is_static) add_parameter(routine, &int_type);
    describe_routine(program, routine);
    Body helper;
    body_open(&helper, program, program->host, routine, 0);
    for (int i = !is_static; i < helper.variable_count; i++) {
        load_variable(&helper, &helper.variables[i]);
        emit_log(program, helper.code);
    }
    if (!field->is_static) emit(helper.code, OP_aload_0);
    emit_field_access(&helper, field, false);
    emit_result(&helper);
    emit_symbol(body->code, move->opcode, routine_symbol(program, program->host, routine));
}

static void emit_class_use(Body *body, const Move *move) {
    if (move->opcode == OP_ldc)
        push_new_object(body, move->held);
    else if (move->opcode == OP_newarray)
        emit_new_array(body->code, move->held->element->descriptor);
    else
        emit_class(body->code, move->opcode, move->held->name);
}

static void emit_move(Play *play, int index) {
    Body *body = play->body;
    const Move *move = &play->idiom.moves[index];
    const Stage *stage = &play->stages[index];
    for (int i = 0; i < move->input_count; i++) {
        const MoveInput *input = &move->inputs[i];
        if (stage->inputs[i])
            load_variable(body, stage->inputs[i]);
        else if (is_passed(play, index, i))
            emit_move(play, index - 1);
        else if (input->constant)
            emit_bits(body->code, input->type->letter, (uint64_t)input->constant);
        else
            push_constant(play, input->type);
    }
    switch (move->kind) {
    case MOVE_PLAIN:
    case MOVE_BRANCH:
        if (move->opcode != OP_nop) emit(body->code, move->opcode);
        if (move->kind == MOVE_BRANCH) emit_jump(body->code, move->branch, play->past);
        break;
    case MOVE_FIELD: emit_field_access(body, stage->field, !move->result); break;
    case MOVE_ELEMENT: (move->result ? emit_array_load : emit_array_store)(body->code, move->held->letter); break;
    case MOVE_GETTER:
    case MOVE_CALL: emit_helper_call(body, move, stage->field); break;
    case MOVE_LIBRARY:
        emit_member(body->code, move->member->opcode, move->member->owner, move->member->name,
                    move->member->descriptor);
        break;
    case MOVE_CLASS: emit_class_use(body, move); break;
    case MOVE_RETURN: emit_return(body->code, body->routine->result->letter); break;
    }
}

/* Locals and arrays are observed where their scope ends, and statics by the driver. */
static void observe_fields(Play *play) {
    for (int i = 0; i < play->idiom.count; i++) {
        const Stage *stage = &play->stages[i];
        if (play->idiom.moves[i].opcode != OP_putfield || !stage->inputs[0] || stage->inputs[0]->doubtful) continue;
        load_variable(play->body, stage->inputs[0]);
        emit_field_access(play->body, stage->field, false);
        observe(play->body, stage->field->type);
    }
}

/* A step is fused with its neighbours only once it is linked, so the method has to run more than once. */
static void open_method(Program *program, Play *play) {
    const Move *last = &play->idiom.moves[play->idiom.count - 1];
    const Type *returned = last->input_count ? last->inputs[0].type : &void_type;
    open_repeated_entry(play->body, program, last->kind == MOVE_RETURN ? returned : digest_type(program), 0);
}

static void add_idiom_method(Program *program) {
    Body body;
    Play play = {.body = &body, .idiom = pick_idiom(program)};
    const Move *moves = play.idiom.moves;
    for (int i = 0; i < play.idiom.count; i++)
        play.keeps_small |= moves[i].kind == MOVE_ELEMENT && moves[i].inputs[1].origin == FROM_RESULT;
    open_method(program, &play);
    for (int i = 0; i < play.idiom.count; i++) stage_move(&play, i);
    emit_lead_in(&play);
    play.past = new_label(body.code);
    Label start = open_guard(&body);
    for (int i = 0; i < play.idiom.count; i++) {
        if (moves[i].passes) continue;
        emit_move(&play, i);
        Variable *result = play.stages[i].result;
        if (!result) continue;
        store_variable(&body, result);
        result->doubtful = is_reference(result->type);
    }
    observe_passing(&body);
    bind_label(body.code, play.past);
    close_guard(&body, start);
    observe_fields(&play);
    if (body.routine->result != &void_type) push_leaf(&body, body.routine->result);
    close_scope(&body, (Scope){0});
    emit_result(&body);
}

void add_idiom_methods(Program *program) {
    for (int left = BETWEEN(program, 2, 4); left > 0; left--) add_idiom_method(program);
}
