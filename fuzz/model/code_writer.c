#include "fuzz/model/code_writer.h"

#include "fuzz/model/stack_map.h"
#include "vm/classfile/descriptor.h"

#include <stdio.h>

enum { FIRST_STACK_MAP_VERSION = 50 };

typedef struct {
    ClassWriter *writer;
    const MemberModel *method;
    CodeModel code; /* the method's, less what is left out */
    CodeLayout layout;
    MethodFrames inferred;
    Output *out;
    uint32_t attribute_count;
    bool unbound; /* some table names a label that is not bound */
} CodeWriter;

size_t begin_attribute(ClassWriter *writer, Output *out, const char *name) {
    put_u2(out, pool_add_utf8(&writer->pool, name));
    put_u4(out, 0);
    return out->count;
}

void end_attribute(Output *out, size_t body_start) {
    store_u4(out->items + body_start - 4, (uint32_t)(out->count - body_start));
}

void write_attributes(ClassWriter *writer, Output *out, const AttributeList *attributes) {
    VEC_FOREACH (attribute, *attributes) {
        size_t body = begin_attribute(writer, out, attribute->name);
        put_bytes(out, attribute->body.items, attribute->body.count);
        VEC_FOREACH (use, attribute->uses)
            if (use->offset + 2 <= attribute->body.count)
                store_u2(out->items + body + use->offset, pool_add(&writer->pool, use->symbol));
        end_attribute(out, body);
    }
}

static bool fail(ClassWriter *writer, const MemberModel *method, const char *reason) {
    snprintf(writer->error->message, sizeof writer->error->message, "%s.%s%s: %s", writer->klass->name, method->name,
             method->descriptor, reason);
    return false;
}

static bool covers_code(const CodeLayout *layout, const HandlerModel *handler) {
    return label_offset(layout, handler->start) != label_offset(layout, handler->end);
}

static bool lay_out(ClassWriter *writer, const MemberModel *method, const CodeModel *code, CodeLayout *layout) {
    const char *problem = layout_code(writer->scratch, &writer->pool, &code->insns, code->label_count, layout);
    return !problem || fail(writer, method, problem);
}

/* The code as the parser would have given it to the flow engine, with what the parser would have checked. */
static bool describe_code(ClassWriter *writer, const CodeModel *code, const CodeLayout *layout, Code *described) {
    ExceptionHandler *handlers = ARENA_NEW(writer->scratch, ExceptionHandler, code->handlers.count);
    *described = (Code){.code = layout->code, .handlers = handlers};
    int32_t length = (int32_t)layout->code.length;
    VEC_FOREACH (handler, code->handlers) {
        int32_t start = label_offset(layout, handler->start), end = label_offset(layout, handler->end);
        int32_t target = label_offset(layout, handler->handler);
        if (start == UNBOUND || start > end) return false;
        if (start == end) continue;
        if (target == UNBOUND || target >= length) return false;
        handlers[described->handler_count++] = (ExceptionHandler){(uint16_t)start, (uint16_t)end, (uint16_t)target,
                                                                  pool_add_class(&writer->pool, handler->catch_type)};
    }
    return length > 0 && length <= UINT16_MAX;
}

static const ClassFile *describe_class(ClassWriter *writer) {
    const ClassModel *klass = writer->klass;
    ClassFile *file = ARENA_NEW(writer->scratch, ClassFile, 1);
    file->name = class_declared_name(klass);
    file->super_name = klass->super_name;
    file->this_class = pool_add_class(&writer->pool, file->name);
    file->super_class = pool_add_class(&writer->pool, klass->super_name);
    file->major_version = klass->major_version;
    file->access = klass->access;
    /* The pool may move when it next grows, and so these hold only until then. */
    file->constant_count = pool_count(&writer->pool);
    file->tags = writer->pool.tags.items;
    file->constants = writer->pool.constants.items;
    return file;
}

bool infer_code(ClassWriter *writer, const MemberModel *method, const CodeModel *code, CodeLayout *layout,
                MethodFrames *frames) {
    if (!lay_out(writer, method, code, layout)) return false;
    Code *described = ARENA_NEW(writer->scratch, Code, 1);
    if (!describe_code(writer, code, layout, described))
        return fail(writer, method, "the code is empty or too long, or a handler lies outside it");
    writer->hierarchy->base.current = describe_class(writer);
    if (writer->pool.overflowed) return fail(writer, method, "the constant pool is full");
    if (writer->pool.bad_descriptors || !is_method_descriptor(method->descriptor) ||
        *class_declared_name(writer->klass) == '[')
        return fail(writer, method, "types cannot be inferred in a class with a malformed name or descriptor");
    bool is_static = method_is_static(method);
    MethodInfo *info = ARENA_NEW(writer->scratch, MethodInfo, 1);
    *info = (MethodInfo){.name = method->name,
                         .descriptor = method->descriptor,
                         .access = method->access | (is_static ? ACC_STATIC : 0),
                         .argument_slots = (uint16_t)(descriptor_argument_slots(method->descriptor) + !is_static),
                         .code = described};
    ClassError error;
    return flow_frames(writer->scratch, &writer->hierarchy->base, info, frames, &error) ||
           fail(writer, method, error.message);
}

static void drop_dead_code(CodeWriter *self) {
    const CodeRange *dead = self->inferred.dead, *end = dead + self->inferred.dead_count;
    InsnList *insns = &self->code.insns;
    LIST_UNSHARE(self->writer->scratch, *insns);
    size_t kept = 0;
    for (size_t i = 0; i < insns->count; i++) {
        uint32_t offset = self->layout.insn_offsets[i];
        while (dead < end && dead->end <= offset) dead++;
        if (dead == end || offset < dead->start || insns->items[i].opcode == PSEUDO_LABEL)
            insns->items[kept++] = insns->items[i];
    }
    insns->count = kept;
}

static bool computes_stack_map(const CodeWriter *self) {
    return self->code.stack_map == STACK_MAP_COMPUTED &&
           self->writer->klass->major_version >= FIRST_STACK_MAP_VERSION && !self->inferred.has_subroutines;
}

/* Edits leave rows that describe no code. They are kept only in code that is written as it was declared. */
static void drop_empty_rows(CodeWriter *self) {
    CodeModel *code = &self->code;
    const CodeLayout *layout = &self->layout;
    int32_t length = (int32_t)layout->code.length;
    LIST_UNSHARE(self->writer->scratch, code->handlers);
    LIST_UNSHARE(self->writer->scratch, code->lines);
    LIST_UNSHARE(self->writer->scratch, code->variables);
    LIST_KEEP(handler, code->handlers, covers_code(layout, handler));
    LIST_KEEP(line, code->lines, label_offset(layout, line->start) < length);
    LIST_KEEP(variable, code->variables, label_offset(layout, variable->start) < length);
}

static bool prepare(CodeWriter *self) {
    CodeModel *code = &self->code;
    if (code->max_stack.pinned && code->max_locals.pinned && !computes_stack_map(self)) {
        if (!lay_out(self->writer, self->method, code, &self->layout)) return false;
    } else {
        if (!infer_code(self->writer, self->method, code, &self->layout, &self->inferred)) return false;
        if (computes_stack_map(self) && self->inferred.dead_count) {
            drop_dead_code(self);
            if (!infer_code(self->writer, self->method, code, &self->layout, &self->inferred)) return false;
        }
    }
    if (code->stack_map == STACK_MAP_COMPUTED) drop_empty_rows(self);
    return true;
}

static uint32_t offset_of(CodeWriter *self, Label label) {
    int32_t offset = label_offset(&self->layout, label);
    self->unbound |= offset == UNBOUND;
    return (uint32_t)offset;
}

static uint32_t limit_value(Limit limit, uint32_t needed) {
    int64_t value = (int64_t)limit.value + (limit.pinned ? 0 : needed);
    return value < 0 ? 0 : value > UINT16_MAX ? UINT16_MAX : (uint32_t)value;
}

/* A debug table's slots must lie within max_locals too (JVMS 4.7.13). */
static uint32_t needed_locals(const CodeWriter *self) {
    uint32_t needed = self->inferred.max_locals;
    VEC_FOREACH (variable, self->code.variables) {
        uint32_t end = variable->local + (type_slots(*variable->type) == 2 ? 2U : 1U);
        if (end > needed) needed = end;
    }
    return needed;
}

static size_t begin_table(CodeWriter *self, const char *name) {
    self->attribute_count++;
    return begin_attribute(self->writer, self->out, name);
}

static void write_handlers(CodeWriter *self) {
    put_u2(self->out, (uint32_t)self->code.handlers.count);
    VEC_FOREACH (handler, self->code.handlers) {
        put_u2(self->out, offset_of(self, handler->start));
        put_u2(self->out, offset_of(self, handler->end));
        put_u2(self->out, offset_of(self, handler->handler));
        put_u2(self->out, pool_add_class(&self->writer->pool, handler->catch_type));
    }
}

static void write_lines(CodeWriter *self) {
    if (!self->code.lines.count) return;
    size_t body = begin_table(self, "LineNumberTable");
    put_u2(self->out, (uint32_t)self->code.lines.count);
    VEC_FOREACH (line, self->code.lines) {
        put_u2(self->out, offset_of(self, line->start));
        put_u2(self->out, line->line);
    }
    end_attribute(self->out, body);
}

static void write_variables(CodeWriter *self, bool generic) {
    uint32_t count = 0;
    VEC_FOREACH (variable, self->code.variables) count += variable->generic == generic;
    if (!count) return;
    size_t body = begin_table(self, generic ? "LocalVariableTypeTable" : "LocalVariableTable");
    put_u2(self->out, count);
    VEC_FOREACH (variable, self->code.variables) {
        if (variable->generic != generic) continue;
        put_u2(self->out, offset_of(self, variable->start));
        put_u2(self->out, offset_of(self, variable->end) - offset_of(self, variable->start));
        put_u2(self->out, pool_add_utf8(&self->writer->pool, variable->name));
        put_u2(self->out, pool_add_utf8(&self->writer->pool, variable->type));
        put_u2(self->out, variable->local);
    }
    end_attribute(self->out, body);
}

static MapTypeList placed_types(CodeWriter *self, MapTypeList types) {
    LIST_UNSHARE(self->writer->scratch, types);
    VEC_FOREACH (type, types)
        if (type->tag == ITEM_Uninitialized) type->creation = offset_of(self, type->creation);
    return types;
}

static MapFrame placed_frame(CodeWriter *self, const MapFrame *frame) {
    return (MapFrame){offset_of(self, frame->at), placed_types(self, frame->locals), placed_types(self, frame->stack)};
}

static void write_stack_map(CodeWriter *self) {
    Arena *arena = self->writer->scratch;
    bool declared = self->code.stack_map == STACK_MAP_DECLARED;
    size_t count = declared ? self->code.frames.count : computes_stack_map(self) ? self->inferred.frame_count : 0;
    if (!count) return;
    MapFrame *frames = ARENA_NEW(arena, MapFrame, count);
    for (size_t i = 0; i < count; i++)
        frames[i] = declared ? placed_frame(self, &self->code.frames.items[i])
                             : stack_map_frame_of(arena, &self->inferred.frames[i]);
    size_t body = begin_table(self, "StackMapTable");
    MapTypeList entry = stack_map_entry_locals(arena, class_declared_name(self->writer->klass), self->method);
    stack_map_encode(self->out, &self->writer->pool, entry, frames, count);
    end_attribute(self->out, body);
}

bool write_code(ClassWriter *writer, const MemberModel *method, Output *out) {
    CodeWriter self = {.writer = writer, .method = method, .code = *method->code, .out = out};
    if (!prepare(&self)) return false;
    size_t body = begin_attribute(writer, out, "Code");
    put_u2(out, limit_value(self.code.max_stack, self.inferred.max_stack));
    put_u2(out, limit_value(self.code.max_locals, needed_locals(&self)));
    put_u4(out, (uint32_t)self.layout.code.length);
    put_bytes(out, self.layout.code.data, self.layout.code.length);
    write_handlers(&self);
    size_t count_at = out->count;
    put_u2(out, 0);
    write_lines(&self);
    write_variables(&self, false);
    write_variables(&self, true);
    write_stack_map(&self);
    write_attributes(writer, out, &self.code.attributes);
    store_u2(out->items + count_at, self.attribute_count + (uint32_t)self.code.attributes.count);
    end_attribute(out, body);
    return !self.unbound || fail(writer, method, "a table names a label that is not bound");
}
