#include "fuzz/model/writer.h"

#include "fuzz/model/code_writer.h"

#include <stdio.h>

/* ldc reaches only the first 255 entries, so its constants go in before anything else that code uses. */
static void add_narrow_constants(ClassWriter *writer) {
    VEC_FOREACH (method, writer->klass->methods) {
        if (!(*method)->code) continue;
        VEC_FOREACH (insn, (*method)->code->insns)
            if (insn->opcode == OP_ldc && insn->encoding != ENCODING_WIDE) pool_add(&writer->pool, insn->symbol);
    }
}

static bool write_members(ClassWriter *writer, const MemberList *members, Output *out) {
    put_u2(out, (uint32_t)members->count);
    VEC_FOREACH (entry, *members) {
        const MemberModel *member = *entry;
        put_u2(out, member->access);
        put_u2(out, pool_add_utf8(&writer->pool, member->name));
        put_u2(out, pool_add_utf8(&writer->pool, member->descriptor));
        put_u2(out, (uint32_t)member->attributes.count + (member->code != NULL));
        if (member->code && !write_code(writer, member, out)) return false;
        write_attributes(writer, out, &member->attributes);
    }
    return true;
}

static void write_class_attributes(ClassWriter *writer, Output *out) {
    const ClassModel *klass = writer->klass;
    Pool *pool = &writer->pool;
    size_t count_at = out->count;
    put_u2(out, 0);
    write_attributes(writer, out, &klass->attributes);
    VEC_FOREACH (constant, klass->spare_constants) pool_add(pool, *constant);
    store_u2(out->items + count_at, (uint32_t)klass->attributes.count + (pool->bootstrap_count > 0));
    if (!pool->bootstrap_count) return;
    size_t body = begin_attribute(writer, out, "BootstrapMethods");
    put_u2(out, pool->bootstrap_count);
    put_bytes(out, pool->bootstraps.items, pool->bootstraps.count);
    end_attribute(out, body);
}

/* Everything that follows the constant pool. */
static bool write_body(ClassWriter *writer, Output *out) {
    const ClassModel *klass = writer->klass;
    put_u2(out, klass->access);
    put_u2(out, pool_add_class(&writer->pool, class_declared_name(klass)));
    put_u2(out, pool_add_class(&writer->pool, klass->super_name));
    add_narrow_constants(writer);
    put_u2(out, (uint32_t)klass->interfaces.count);
    VEC_FOREACH (name, klass->interfaces) put_u2(out, pool_add_class(&writer->pool, *name));
    if (!write_members(writer, &klass->fields, out) || !write_members(writer, &klass->methods, out)) return false;
    write_class_attributes(writer, out);
    if (!writer->pool.overflowed && klass->fields.count <= UINT16_MAX && klass->methods.count <= UINT16_MAX)
        return true;
    snprintf(writer->error->message, sizeof writer->error->message,
             "%s: too many constants or members, or too long a string", klass->name);
    return false;
}

static bool write_class(ClassWriter *writer, Output *body, Output *file) {
    body->count = file->count = 0;
    pool_clear(&writer->pool);
    bool written = write_body(writer, body);
    arena_free(writer->scratch);
    put_u4(file, CLASS_MAGIC);
    put_u2(file, writer->klass->minor_version);
    put_u2(file, writer->klass->major_version);
    put_u2(file, pool_count(&writer->pool));
    put_bytes(file, writer->pool.bytes.items, writer->pool.bytes.count);
    put_bytes(file, body->items, body->count);
    return written;
}

static bool write_classes(CaseHierarchy *hierarchy, ClassModel *const *classes, size_t count, Case *out,
                          ModelError *error) {
    Arena scratch = {0};
    ModelError unwanted;
    ClassWriter writer = {.scratch = &scratch, .hierarchy = hierarchy, .error = error ? error : &unwanted};
    Output body = {0}, file = {0};
    bool written = true;
    for (size_t i = 0; written && i < count; i++) {
        const ClassModel *klass = writer.klass = classes[i];
        if (klass->verbatim.data)
            case_add(out, klass->name, klass->verbatim);
        else if ((written = write_class(&writer, &body, &file)))
            case_add(out, klass->name, (Bytes){file.items, file.count});
    }
    VEC_FREE(body);
    VEC_FREE(file);
    pool_free(&writer.pool);
    return written;
}

bool model_write(const CaseModel *model, const Case *context, Case *out, ModelError *error) {
    CaseHierarchy hierarchy = case_hierarchy_open(model, context);
    bool written = write_classes(&hierarchy, model->classes.items, model->classes.count, out, error);
    case_hierarchy_close(&hierarchy);
    return written;
}

bool model_write_class(CaseHierarchy *hierarchy, ClassModel *klass, Case *out) {
    return write_classes(hierarchy, &klass, 1, out, NULL);
}
