#include "fuzz/mutate/breach/site.h"

#include "fuzz/model/graph.h"
#include "fuzz/model/writer.h"
#include "vm/classfile/descriptor.h"

void site_open(Site *site, uint16_t version) {
    site->klass = model_add_class(site->arena, &site->model, version, PUBLIC_CLASS, BREACH_CLASS, OBJECT_CLASS);
    site_begin_method(site, PUBLIC_STATIC, "probe", "()V");
}

static bool has_branches(const CodeModel *code) {
    VEC_FOREACH (insn, code->insns)
        if (insn_target_count(insn)) return true;
    return code->handlers.count > 0;
}

static bool falls_off(const CodeModel *code) {
    return !code->insns.count || insn_falls_through(&VEC_LAST(code->insns));
}

/* Straight code is written without inference, which may make no sense of it. */
static void finish_method(Site *site, const MemberModel *method) {
    Builder builder = {site->arena, method->code};
    if (builder.code->stack_map == STACK_MAP_COMPUTED && !has_branches(builder.code))
        builder.code->stack_map = STACK_MAP_ABSENT;
    if (!falls_off(builder.code) || (site->open_ended && method == site->method)) return;
    char result = is_method_descriptor(method->descriptor) ? *descriptor_result(method->descriptor) : 'V';
    if (result != 'V') emit_bits(&builder, result, 0);
    emit_return(&builder, result);
}

static void write_classes(Site *site, CaseModel *model, Case *out) {
    VEC_FOREACH (klass, model->classes)
        VEC_FOREACH (method, (*klass)->methods)
            if ((*method)->code) finish_method(site, *method);
    ModelError error;
    if (!model_write(model, NULL, out, &error)) fatal("a breach cannot be written: %s", error.message);
}

void site_write(Site *site, Case *out) { write_classes(site, &site->model, out); }

uint8_t *site_freeze(Site *site) {
    Case written = {0};
    write_classes(site, &(CaseModel){{&site->klass, 1, 1}}, &written);
    Bytes file = written.classes.items[0].bytes;
    /* The byte past the end is there for a breach to take in. */
    uint8_t *copy = (uint8_t *)arena_string(site->arena, (const char *)file.data, file.length);
    case_free(&written);
    site->klass->verbatim = (Bytes){copy, file.length};
    site->outline = outline_class(site->arena, site->klass->verbatim);
    return copy;
}

const Part *site_last_constant(const Site *site) { return &VEC_LAST(site->outline.constants.parts); }
const Part *site_code_part(const Site *site) { return site->outline.methods.parts.items[0].attributes.parts.items; }

uint16_t site_bad_index(Site *site) {
    return (uint16_t)ANY_INT(site, 0, (int)site->outline.constants.parts.count, UINT16_MAX);
}

bool site_offends(Site *site, uint16_t allowing_version) {
    if (site->broken) return true;
    if (site->fixed_version || site_coin(site)) return false;
    VEC_FOREACH (klass, site->model.classes) (*klass)->major_version = allowing_version;
    return true;
}

const char *site_repeat(Site *site, const char *before, const char *unit, int count, const char *after) {
    char *text = arena_alloc(site->arena, strlen(before) + count * strlen(unit) + strlen(after) + 1);
    char *end = stpcpy(text, before);
    for (int i = 0; i < count; i++) end = stpcpy(end, unit);
    stpcpy(end, after);
    return text;
}

MemberModel *site_add_method(Site *site, ClassModel *klass, uint16_t access, const char *name, const char *descriptor) {
    MemberModel *method = model_add_method(site->arena, klass, access, name, descriptor);
    if (method->code) method->code->max_stack = method->code->max_locals = (Limit){true, ROOMY_LIMIT};
    return method;
}

void site_begin_method(Site *site, uint16_t access, const char *name, const char *descriptor) {
    site->method = site_add_method(site, site->klass, access, name, descriptor);
    site->code = (Builder){site->arena, site->method->code};
}

static void add_constructor(Site *site, ClassModel *klass) {
    Builder builder = {site->arena, site_add_method(site, klass, ACC_PUBLIC, "<init>", "()V")->code};
    emit_load(&builder, 'L', 0);
    emit_member(&builder, OP_invokespecial, klass->super_name, "<init>", "()V");
}

ClassModel *site_add_class(Site *site, uint16_t access, const char *name, const char *super_name) {
    ClassModel *klass = model_add_class(site->arena, &site->model, site_version(site), access, name, super_name);
    if (!(access & ACC_INTERFACE)) add_constructor(site, klass);
    return klass;
}

void site_implement(Site *site, ClassModel *klass, const char *interface) {
    LIST_PUSH(site->arena, klass->interfaces, interface);
}

void site_extend(Site *site, const char *super_name) {
    site->klass->super_name = super_name;
    add_constructor(site, site->klass);
}

void site_make_interface(Site *site) {
    site->klass->access = PUBLIC_INTERFACE;
    site->klass->methods.count = 0;
}

void site_add_constant(Site *site, const Symbol *constant) {
    LIST_PUSH(site->arena, site->klass->spare_constants, constant);
}

const Symbol *site_utf8(Site *site, const char *text) { return symbol_text(site->arena, CONSTANT_Utf8, text); }

const Symbol *site_constant_but(Site *site, uint32_t tags) {
    enum { NO_SUCH_TAG = 2 };
    ConstantTag tag;
    do tag = random_between(site->random, CONSTANT_Utf8, CONSTANT_NameAndType);
    while ((tags | TAG_BIT(NO_SUCH_TAG)) & TAG_BIT(tag));
    if (tag >= CONSTANT_Integer && tag <= CONSTANT_Double) return symbol_number(site->arena, tag, 1);
    if (tag <= CONSTANT_String) return symbol_text(site->arena, tag, BREACH_CLASS);
    return symbol_member(site->arena, tag, BREACH_CLASS, "other", tag == CONSTANT_Fieldref ? "I" : "()V");
}

const Symbol *site_handle(Site *site, const char *name, const char *descriptor) {
    const Symbol *method = symbol_member(site->arena, CONSTANT_Methodref, BREACH_CLASS, name, descriptor);
    return symbol_handle(site->arena, REF_invokeStatic, method);
}

const Symbol *site_dynamic(Site *site, ConstantTag tag, const char *descriptor) {
    return symbol_dynamic(site->arena, tag, "site", descriptor, site_handle(site, "bootstrap", "()V"), NULL, 0);
}

void site_emit(Site *site, const Opcode *opcodes, size_t count) {
    for (size_t i = 0; i < count; i++) emit(&site->code, opcodes[i]);
}

void site_push_letter(Site *site, char letter) { emit_bits(&site->code, letter == 'A' ? 'L' : letter, 1); }

void site_push(Site *site, const char *descriptor) {
    site_push_letter(site, *descriptor);
    if (*descriptor == '[') emit_class(&site->code, OP_checkcast, descriptor);
    if (*descriptor == 'L')
        emit_class(&site->code, OP_checkcast, arena_string(site->arena, descriptor + 1, strlen(descriptor) - 2));
}

static MapTypeList spelt_types(Site *site, const char *letters) {
    static const char by_tag[] = "TIFDJNUA";
    MapTypeList types = {0};
    for (; *letters; letters++)
        LIST_PUSH(site->arena, types, (MapType){.tag = strchr(by_tag, *letters) - by_tag, .name = OBJECT_CLASS});
    return types;
}

MapFrame *site_frame(Site *site, Label at, const char *locals, const char *stack) {
    CodeModel *code = site->code.code;
    code->stack_map = STACK_MAP_DECLARED;
    LIST_PUSH(site->arena, code->frames, (MapFrame){at, spelt_types(site, locals), spelt_types(site, stack)});
    return &VEC_LAST(code->frames);
}
