/* Breaches where paths meet: in stack maps (JVMS 4.7.4), and in the merges and subroutines of type inference (4.10.2).
 * A version 50 class whose stack map is merely wrong is verified by inference, which gives those breaches a twin. */
#include "fuzz/mutate/breach/site.h"

enum { ONE_ITEM = 64, CHOP_ONE = 250 };

/* Adds a StackMapTable of these bytes, for code that goes from offset 0 to offset 1. */
#define RAW_MAP(site, ...) raw_map(site, (const int[]){__VA_ARGS__}, COUNT_OF(((const int[]){__VA_ARGS__})))
static AttributeModel *raw_map(Site *site, const int *bytes, size_t count) {
    EMIT(site, OP_aconst_null);
    AttributeModel *map = attribute_add(site->arena, &site->code.code->attributes, "StackMapTable");
    for (size_t i = 0; i < count; i++) attribute_put(site->arena, map, bytes[i], 1);
    return map;
}

static void stack_map_length(Site *site) {
    AttributeModel *map = RAW_MAP(site, 0, 1, 255, 0, 1, 0, 0, 0, 1, ITEM_Null);
    if (!site_offends(site, 49)) return;
    if (site_coin(site))
        attribute_put(site->arena, map, 0, 1);
    else
        map->body.count = random_between(site->random, 1, (int)map->body.count - 1);
}

static void stack_map_tag(Site *site) {
    if (site_coin(site))
        RAW_MAP(site, 0, 1, site->broken ? ANY_INT(site, 128, 200, 246) : 247, 0, 1, ITEM_Null);
    else
        RAW_MAP(site, 0, 1, ONE_ITEM + 1, site->broken ? ANY_INT(site, ITEM_Uninitialized + 1, 0xff) : ITEM_Null);
}

static void stack_map_class(Site *site) {
    AttributeModel *map = RAW_MAP(site, 0, 1, ONE_ITEM + 1, ITEM_Object);
    uint32_t is_class = TAG_BIT(CONSTANT_Class);
    attribute_put_symbol(
        site->arena, map,
        site->broken && site_coin(site) ? NULL : site_constant_but(site, site->broken ? is_class : ~is_class));
}

static void stack_map_new(Site *site) {
    Label creation = label_here(&site->code);
    emit_class(&site->code, OP_new, OBJECT_CLASS);
    Label next = label_here(&site->code);
    site_frame(site, next, "", "A")->stack.items[0] =
        (MapType){ITEM_Uninitialized, site_offends(site, 50) ? next : creation, NULL};
}

static void stack_map_size(Site *site) {
    bool offends = site_offends(site, 50);
    CodeModel *code = site->code.code;
    if (random_percent(site->random, 30)) {
        site_begin_method(site, ACC_STATIC, "m", offends ? "(J)V" : "(II)V");
        RAW_MAP(site, 0, 1, CHOP_ONE - 1, 0, 0);
        return;
    }
    /* Nothing arrives at the frame, so only its size can be wrong. */
    EMIT(site, OP_return);
    const char *types = ANY_TEXT(site, "II", "J", "D", "TA");
    bool of_locals = site_coin(site);
    site_frame(site, label_here(&site->code), of_locals ? types : "", of_locals ? "" : types);
    (of_locals ? &code->max_locals : &code->max_stack)->value = 2 - offends;
}

/* The code is aconst_null, sipush and return. */
static void stack_map_offset(Site *site) {
    RAW_MAP(site, 0, 1, ONE_ITEM + (site_offends(site, 50) ? ANY_INT(site, 2, 3, 5, 63) : 1), ITEM_Null);
    emit_value(&site->code, OP_sipush, 0);
}

static void frame_missing(Site *site) {
    Label start = label_here(&site->code), next = new_label(&site->code);
    int arrival = random_below(site->random, 3);
    EMIT(site, arrival == 0 ? OP_iconst_0 : arrival == 1 ? OP_aconst_null : OP_return);
    if (arrival == 0) emit_jump(&site->code, OP_ifeq, next);
    if (arrival == 1) add_handler(&site->code, start, next, next, NULL);
    bind_label(&site->code, next);
    site_frame(site, next, "", arrival == 1 ? "A" : "");
    if (site_offends(site, 50)) site->code.code->frames.count = 0;
}

static void frame_mismatch(Site *site) {
    static const struct {
        char arriving;
        const char *fitting, *unfitting;
    } types[] = {{'I', "I", "F"}, {'F', "T", "I"}, {'J', "J", "D"}, {'D', "TT", "II"},
                 {'L', "A", "I"}, {'L', "N", "U"}, {'I', "I", "II"}};
    int row = random_below(site->random, COUNT_OF(types));
    const char *declared = site_offends(site, 50) ? types[row].unfitting : types[row].fitting;
    bool in_local = site_coin(site);
    site_push_letter(site, types[row].arriving);
    if (in_local) emit_store(&site->code, types[row].arriving, 0);
    Label next = new_label(&site->code);
    if (site_coin(site)) emit_jump(&site->code, OP_goto, next);
    bind_label(&site->code, next);
    site_frame(site, next, in_local ? declared : "", in_local ? "" : declared);
}

/* A frame without uninitializedThis says that the constructor has called super(). */
static void frame_drops_this(Site *site) {
    site_begin_method(site, 0, "<init>", ANY_TEXT(site, "()V", "(I)V", "(JI)V"));
    EMIT(site, OP_nop);
    site_frame(site, label_here(&site->code), site_offends(site, 50) ? ANY_TEXT(site, "", "T") : "U", "");
    EMIT(site, OP_aconst_null, OP_athrow);
}

static void emit_merge(Site *site, const char *first, const char *second) {
    Label other = new_label(&site->code), join = new_label(&site->code);
    site->code.code->stack_map = STACK_MAP_ABSENT;
    EMIT(site, OP_iconst_0);
    emit_jump(&site->code, OP_ifeq, other);
    site_push(site, first);
    emit_jump(&site->code, OP_goto, join);
    bind_label(&site->code, other);
    if (second) site_push(site, second);
    bind_label(&site->code, join);
}

static void merge_depth(Site *site) { emit_merge(site, "I", site->broken ? ANY_TEXT(site, NULL, "J") : "I"); }

static void merge_types(Site *site) {
    const char *reference = ANY_TEXT(site, "A", "[I", "[[J", TYPE_OF(STRING_CLASS), "[" TYPE_OF(STRING_CLASS));
    const char *other =
        site->broken ? ANY_TEXT(site, "I", "F") : ANY_TEXT(site, "A", "[F", "[[I", "Ljava/lang/Number;");
    if (site_coin(site))
        emit_merge(site, reference, other);
    else
        emit_merge(site, other, reference);
}

/* Calls a subroutine, and begins it by storing its return address. */
static Label begin_subroutine(Site *site, uint16_t local, bool then_return) {
    Label entry = new_label(&site->code);
    site->code.code->stack_map = STACK_MAP_ABSENT;
    emit_jump(&site->code, ANY_INT(site, OP_jsr, OP_jsr_w), entry);
    if (then_return)
        EMIT(site, OP_return);
    else
        emit_local(&site->code, OP_ret, 0);
    bind_label(&site->code, entry);
    emit_store(&site->code, 'L', local);
    return entry;
}

static void subroutine_recursion(Site *site) {
    Label outer = begin_subroutine(site, 0, true);
    bool nested = site_coin(site);
    if (nested) begin_subroutine(site, 1, false);
    if (site->broken) emit_jump(&site->code, OP_jsr, outer);
    emit_local(&site->code, OP_ret, nested);
}

/* The breach returns a second time, through an address that it has used. */
static void subroutine_return(Site *site) {
    begin_subroutine(site, 0, !site->broken);
    emit_local(&site->code, OP_ret, 0);
}

/* A ret would lead past the end, which is another rule. */
static void subroutine_at_end(Site *site) {
    Label entry = begin_subroutine(site, 0, true);
    EMIT(site, OP_return);
    emit_jump(&site->code, ANY_INT(site, OP_jsr, OP_jsr_w), entry);
    if (!site->broken) EMIT(site, OP_return);
    site->open_ended = true;
}

static void subroutine_single_ret(Site *site) {
    begin_subroutine(site, 0, true);
    Label second = new_label(&site->code);
    EMIT(site, OP_iconst_0);
    emit_jump(&site->code, OP_ifeq, second);
    if (site->broken) emit_local(&site->code, OP_ret, 0);
    bind_label(&site->code, second);
    emit_local(&site->code, OP_ret, 0);
}

static void return_address_type(Site *site) {
    begin_subroutine(site, 0, true);
    if (site->broken && site_coin(site))
        EMIT(site, OP_aload_0, OP_pop);
    else
        EMIT(site, OP_aconst_null, site->broken ? OP_astore_0 : OP_astore_1);
    emit_local(&site->code, OP_ret, 0);
}

static const Breach rows[] = {
    {VERIFY_RULE(stack_map_length), SINCE(50), stack_map_length, 1},
    {VERIFY_RULE(stack_map_tag), SINCE(50), stack_map_tag, 1},
    {VERIFY_RULE(stack_map_class), SINCE(50), stack_map_class, 1},
    {VERIFY_RULE(stack_map_new), SINCE(51), stack_map_new, 1},
    {VERIFY_RULE(stack_map_size), SINCE(51), stack_map_size, 2},
    {VERIFY_RULE(stack_map_offset), SINCE(51), stack_map_offset, 1},
    {VERIFY_RULE(frame_missing), SINCE(51), frame_missing, 1},
    {VERIFY_RULE(frame_mismatch), SINCE(51), frame_mismatch, 3},
    {VERIFY_RULE(frame_mismatch), SINCE(51), frame_drops_this, 1},
    {VERIFY_RULE(merge_depth), UNTIL(50), merge_depth, 1},
    {VERIFY_RULE(merge_types), UNTIL(50), merge_types, 1},
    {VERIFY_RULE(subroutine_recursion), UNTIL(50), subroutine_recursion, 1},
    {VERIFY_RULE(subroutine_return), UNTIL(50), subroutine_return, 1},
    {VERIFY_RULE(subroutine_at_end), UNTIL(50), subroutine_at_end, 1},
    {VERIFY_RULE(subroutine_single_ret), UNTIL(50), subroutine_single_ret, 1},
    {VERIFY_RULE(local_type), UNTIL(50), return_address_type, 1},
};
const BreachTable frame_breaches = {rows, COUNT_OF(rows)};
