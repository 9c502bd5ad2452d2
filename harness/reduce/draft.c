#include "harness/reduce/draft.h"

#include "vm/classfile/descriptor.h"

ClassModel *draft_edit_class(Draft *draft, size_t index) {
    ClassModel **klass = &draft->model.classes.items[index];
    if (!(*klass)->verbatim.data || !class_has_model(*klass)) return *klass;
    *klass = model_copy_class(&draft->arena, *klass);
    (*klass)->verbatim = (Bytes){0};
    return *klass;
}

bool draft_is_entry(const Draft *draft, const ClassModel *klass) {
    return draft->entry_class && g_str_equal(klass->name, draft->entry_class);
}

bool draft_is_main(const Draft *draft, const ClassModel *klass, const MemberModel *method) {
    return draft_is_entry(draft, klass) && g_str_equal(method->name, "main") &&
           g_str_equal(method->descriptor, MAIN_DESCRIPTOR);
}

Site method_entry_site(const CaseModel *model, size_t klass, size_t method) {
    Site site = {(uint32_t)klass, (uint32_t)method, 0};
    const CodeModel *code = site_method(model, site)->code;
    while (code && site.insn < code->insns.count && !insn_is_real(&code->insns.items[site.insn])) site.insn++;
    return site;
}

void draft_clear(Draft *draft) {
    arena_free(&draft->arena);
    arena_free(&draft->scratch);
}

const char *descriptor_returning(Arena *arena, const char *descriptor, char type) {
    return arena_format(arena, "%.*s%c%s", (int)(descriptor_result(descriptor) - descriptor), descriptor, type,
                        type == 'L' ? OBJECT_CLASS ";" : "");
}
