/* Calls of the class library, above all of the leaves that JVMs replace with code of their own. */
#include "fuzz/gen/exceptions.h"
#include "fuzz/gen/library.h"
#include "fuzz/gen/objects.h"

#define STRING_BUILDER "java/lang/StringBuilder"

/* The type that stands for the descriptor at `text`, or NULL if the program goes without it. */
static const Type *library_type(Program *program, const char *text) {
    if (*text == '[') {
        const Type *element = uses(program, FEATURE_ARRAYS) ? library_type(program, text + 1) : NULL;
        return element ? array_of(program, element) : NULL;
    }
    if (*text != 'L') return primitive_type(program, *text);
    if (strncmp(text, OBJECT, strlen(OBJECT)) == 0) return &object_type;
    return uses(program, FEATURE_STRINGS) ? &string_type : NULL;
}

static const Type *receiver_type(const LibraryMember *member) {
    return strcmp(member->owner, OBJECT_CLASS) == 0 ? &object_type : &string_type;
}

static bool is_usable(Program *program, const LibraryMember *member) {
    if (!member->arguments) return false;
    if (member->opcode != OP_invokestatic && !uses(program, FEATURE_STRINGS)) return false;
    const char *type = member->descriptor + 1;
    for (; *type != ')'; type = descriptor_skip(type))
        if (!library_type(program, type)) return false;
    return library_type(program, type + 1) != NULL;
}

static void push_near_bounds(Body *body, bool huge_too) {
    static const int32_t far[] = {-1, -1, INT32_MIN, INT32_MAX, INT32_MAX - 1};
    int32_t index = BETWEEN(body, 0, CHANCE(body, 60) ? 2 : body->program->array_length + 1);
    if (CHANCE(body, 10)) index = huge_too ? PICK(body, far) : -1;
    emit_int(body->code, index);
}

/* A long array, with one element that differs, reaches the code that works on many elements at once. */
static void push_long_array(Body *body, const Type *type, int length) {
    emit_int(body->code, length);
    emit_new_array(body->code, type->element->descriptor);
    emit(body->code, OP_dup);
    emit_int(body->code, CHANCE(body, 50) ? length - 1 : BETWEEN(body, 0, length - 1));
    push_leaf(body, type->element);
    emit_array_store(body->code, type->element->letter);
}

/* Random chars are seldom all Latin-1, which strings treat apart. */
static void push_characters(Body *body) {
    emit_string(body->code, pick_text(body->program));
    emit_member(body->code, OP_invokevirtual, string_type.name, "toCharArray", "()[C");
}

static void push_argument(Body *body, const Type *type, char hint, int long_length) {
    static const int32_t characters[] = {'a', 'a', 'b', 'A', ' ', 0, 0xe9, 0xff, 0x161, 0xffff, 0xd800};
    if (hint == 'i' || hint == 'n')
        push_near_bounds(body, hint == 'i');
    else if (hint == 'c')
        emit_int(body->code, type == &int_type && CHANCE(body, 10) ? 0x10061 : PICK(body, characters));
    else if (hint == 's')
        push_any(body, CHANCE(body, 85) ? &string_type : type);
    else if (type->element == &char_type && CHANCE(body, 50) && uses(body->program, FEATURE_STRINGS))
        push_characters(body);
    else if (type->element && long_length)
        push_long_array(body, type, long_length);
    else
        (is_reference(type) ? push_target : push_value)(body, type);
}

/* Makes the call. Where there is no result, pushes the array that was changed, and returns its type. */
static const Type *emit_library_call(Body *body, const LibraryMember *member, const Type *result) {
    const char *hints = member->arguments + (*member->arguments == '!');
    const Type *changed = NULL;
    int long_length = CHANCE(body, 30) ? BETWEEN(body, 7, 70) : 0;
    Scope scope = open_scope(body);
    uint16_t kept = reserve_slot(body, &object_type);
    body->depth++;
    if (member->opcode != OP_invokestatic) push_target(body, receiver_type(member));
    for (const char *text = member->descriptor + 1; *text != ')'; text = descriptor_skip(text), hints += *hints != 0) {
        const Type *type = library_type(body->program, text);
        push_argument(body, type, *hints, long_length);
        if (result != &void_type || !type->element) continue;
        changed = type;
        emit(body->code, OP_dup);
        emit_store(body->code, 'L', kept);
    }
    body->depth--;
    emit_member(body->code, member->opcode, member->owner, member->name, member->descriptor);
    if (changed) emit_load(body->code, 'L', kept);
    close_scope(body, scope);
    return changed;
}

static const LibraryMember *pick_member(Body *body) {
    return &library_members[random_below(body->random, library_member_count)];
}

/* A string that the library makes goes no further than the digest, so none can grow in a loop. */
static bool library_statement(Body *body) {
    const LibraryMember *member = pick_member(body);
    for (int attempt = 0; attempt < 4 && !is_usable(body->program, member); attempt++) member = pick_member(body);
    if (!is_usable(body->program, member) || !may_repeat(body, 4)) return false;
    bool throws = *member->arguments == '!';
    if (throws && (!may_guard(body) || body->repeats > 4)) return false;
    const Type *result = library_type(body->program, descriptor_result(member->descriptor));
    Label start = throws ? open_guard(body) : 0;
    const Type *changed = emit_library_call(body, member, result);
    observe(body, changed ? changed : result);
    if (throws) close_guard(body, start);
    return true;
}

static bool library_value(Body *body, const Type *type) {
    for (int attempt = 0; attempt < 12; attempt++) {
        const LibraryMember *member = pick_member(body);
        if (!is_usable(body->program, member) || *descriptor_result(member->descriptor) != type->letter) continue;
        if (*member->arguments == '!') continue;
        emit_library_call(body, member, type);
        return true;
    }
    return false;
}

/* Within one array, between two, and between arrays that do not match. A copy that fails may have been made in part. */
static bool array_copy(Body *body) {
    if (!may_guard(body) || body->repeats > 4) return false;
    Program *program = body->program;
    const Type *type = pick_array_type(program);
    Scope scope = open_scope(body);
    push_value(body, type);
    Variable *target = declare(body, type);
    Label start = open_guard(body);
    if (CHANCE(body, 40))
        load_variable(body, target);
    else
        push_target(body, CHANCE(body, 75) ? type : pick_reference_type(program));
    push_near_bounds(body, true);
    load_variable(body, target);
    push_near_bounds(body, true);
    push_near_bounds(body, true);
    emit_member(body->code, OP_invokestatic, "java/lang/System", "arraycopy", "(" OBJECT "I" OBJECT "II)V");
    close_guard(body, start);
    load_variable(body, target);
    emit_int(body->code, BETWEEN(body, 0, program->array_length - 1));
    emit_array_load(body->code, type->element->letter);
    observe(body, type->element);
    close_scope(body, scope);
    return true;
}

static bool array_clone(Body *body, const Type *type) {
    if (!type->element) return false;
    push_target(body, type);
    emit_member(body->code, OP_invokevirtual, type->name, "clone", "()" OBJECT);
    emit_class(body->code, OP_checkcast, type->name);
    return true;
}

static bool built_string(Body *body) {
    static const char *const parts[] = {"Z", "C", "I", "J", STRING, STRING, "[C"};
    if (!may_repeat(body, 8)) return false;
    emit_plain_new(body->code, STRING_BUILDER);
    for (int left = BETWEEN(body, 1, 3); left > 0; left--) {
        const Type *type = library_type(body->program, PICK(body, parts));
        if (!type) continue;
        (type == &string_type ? push_any : push_value)(body, type);
        emit_member(body->code, OP_invokevirtual, STRING_BUILDER, "append",
                    arena_format(body->program->arena, "(%s)L" STRING_BUILDER ";", type->descriptor));
    }
    emit_member(body->code, OP_invokevirtual, STRING_BUILDER, "toString", "()" STRING);
    observe(body, &string_type);
    return true;
}

/* Through UTF-8 and back, or from any bytes. */
static bool recoded_string(Body *body) {
    if (!may_repeat(body, 16)) return false;
    Scope scope = open_scope(body);
    push_value(body, &string_type);
    emit_member(body->code, OP_getstatic, "java/nio/charset/StandardCharsets", "UTF_8", CHARSET);
    emit_member(body->code, OP_invokevirtual, string_type.name, "getBytes", "(" CHARSET ")[B");
    Variable *bytes = declare(body, array_of(body->program, &byte_type));
    emit_class(body->code, OP_new, string_type.name);
    emit(body->code, OP_dup);
    if (CHANCE(body, 70))
        load_variable(body, bytes);
    else
        push_long_array(body, bytes->type, BETWEEN(body, 1, 40));
    emit_member(body->code, OP_getstatic, "java/nio/charset/StandardCharsets", "UTF_8", CHARSET);
    emit_member(body->code, OP_invokespecial, string_type.name, "<init>", "([B" CHARSET ")V");
    observe(body, &string_type);
    close_scope(body, scope);
    return true;
}

static void call_on_class(Body *body, const char *name, const char *descriptor) {
    emit_member(body->code, OP_invokevirtual, "java/lang/Class", name, descriptor);
}

/* An array's component may be an interface or a primitive type, as no object's class is. */
static void push_class(Body *body) {
    const Type *type = pick_reference_type(body->program);
    push_target(body, type);
    emit_member(body->code, OP_invokevirtual, OBJECT_CLASS, "getClass", "()Ljava/lang/Class;");
    if (type->element && CHANCE(body, 60)) call_on_class(body, "getComponentType", "()Ljava/lang/Class;");
}

static bool class_test(Body *body, const Type *type) {
    static const char *const questions[] = {"isArray", "isInterface", "isPrimitive"};
    push_class(body);
    if (CHANCE(body, 35)) {
        push_any(body, pick_reference_type(body->program));
        call_on_class(body, "isInstance", "(" OBJECT ")Z");
    } else if (CHANCE(body, 50)) {
        push_class(body);
        call_on_class(body, "isAssignableFrom", "(Ljava/lang/Class;)Z");
    } else {
        call_on_class(body, PICK(body, questions), "()Z");
    }
    return true;
}

static bool class_cast(Body *body) {
    if (!may_guard(body) || body->repeats > 4) return false;
    Label start = open_guard(body);
    push_class(body);
    push_any(body, pick_reference_type(body->program));
    call_on_class(body, "cast", "(" OBJECT ")" OBJECT);
    observe(body, &object_type);
    close_guard(body, start);
    return true;
}

/* One operation, which expects the right value half of the time, and then a look at what it has left. */
static bool atomic_update(Body *body) {
    static const struct {
        const char *owner;
        const Type *type;
    } kinds[] = {{ATOMIC_PACKAGE "AtomicInteger", &int_type},
                 {ATOMIC_PACKAGE "AtomicLong", &long_type},
                 {ATOMIC_PACKAGE "AtomicReference", &object_type}};
    int kind = BETWEEN(body, 0, 2);
    const Type *type = kinds[kind].type;
    if (!may_repeat(body, 8) || (type == &long_type && !uses(body->program, FEATURE_LONGS))) return false;
    const char *owner = kinds[kind].owner, *letter = type->descriptor;
    Arena *arena = body->code->arena;
    Scope scope = open_scope(body);
    push_value(body, type);
    Variable *first = declare(body, type);
    emit_class(body->code, OP_new, owner);
    emit(body->code, OP_dup);
    load_variable(body, first);
    emit_member(body->code, OP_invokespecial, owner, "<init>", arena_format(arena, "(%s)V", letter));
    emit(body->code, OP_dup);
    bool compares = CHANCE(body, 75), exchanges = !compares || CHANCE(body, 50);
    if (compares && CHANCE(body, 50))
        load_variable(body, first);
    else if (compares)
        push_leaf(body, type);
    push_leaf(body, type);
    const Type *result = exchanges ? type : &boolean_type;
    emit_member(body->code, OP_invokevirtual, owner,
                !compares   ? "getAndSet"
                : exchanges ? "compareAndExchange"
                            : "compareAndSet",
                arena_format(arena, "(%s%s)%s", compares ? letter : "", letter, result->descriptor));
    observe(body, result);
    emit_member(body->code, OP_invokevirtual, owner, "get", arena_format(arena, "()%s", letter));
    observe(body, type);
    close_scope(body, scope);
    return true;
}

static bool holds_lock(Body *body, const Type *type) {
    const Variable *variable = pick_variable(body, &object_type, TO_READ);
    if (!variable) return false;
    load_variable(body, variable);
    emit_member(body->code, OP_invokestatic, "java/lang/Thread", "holdsLock", "(" OBJECT ")Z");
    return true;
}

const Construct library_constructs[] = {
    {36, NEEDS(LIBRARY), .statement = library_statement},
    {900, NEEDS(LIBRARY_RUNS), .statement = library_statement},
    {14, NEEDS(LIBRARY), .value = library_value, .gives = "IJFD"},
    {8, NEEDS(LIBRARY) | NEEDS(ARRAYS), .statement = array_copy},
    {8, NEEDS(LIBRARY) | NEEDS(ARRAYS), .value = array_clone, .gives = "A"},
    {4, NEEDS(LIBRARY) | NEEDS(STRINGS), .statement = built_string},
    {2, NEEDS(LIBRARY) | NEEDS(STRINGS) | NEEDS(ARRAYS) | NEEDS(STATICS), .statement = recoded_string},
    {3, NEEDS(LIBRARY) | NEEDS(OBJECTS), .value = class_test, .gives = "I"},
    {2, NEEDS(LIBRARY) | NEEDS(OBJECTS), .statement = class_cast},
    {3, NEEDS(LIBRARY) | NEEDS(OBJECTS), .statement = atomic_update},
    {6, NEEDS(LIBRARY) | NEEDS(MONITORS), .value = holds_lock, .gives = "I"},
    {0},
};
