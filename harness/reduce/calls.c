/* Passes that cut a program along the calls that it made, where one test can take a large part of it. */
#include "harness/reduce/passes.h"

#include "vm/classfile/descriptor.h"

/* A call's worth is judged by the blocks that first ran within it, of which it needs one in this many. */
enum { LEAST_SHARE = 200, MOST_DIRECT_CALLS = 32 };

static MemberModel *edit_method(Draft *draft, Site site) {
    return draft_edit_class(draft, site.klass)->methods.items[site.method];
}

static int compare_blocks(const void *a, const void *b) {
    const SeenCall *first = a, *second = b;
    return first->blocks != second->blocks ? (first->blocks > second->blocks) - (first->blocks < second->blocks)
                                           : memcmp(&first->method, &second->method, sizeof(Site));
}

/* The costliest is the last place, and so the first to be tried. */
void empty_costly_methods(Draft *draft) {
    VEC(SeenCall) calls = {0};
    VEC_FOREACH (call, draft->facts->calls)
        if (call->returned && call->blocks > draft->facts->blocks_run / LEAST_SHARE)
            LIST_PUSH(&draft->scratch, calls, *call);
    if (calls.count) qsort(calls.items, calls.count, sizeof(SeenCall), compare_blocks);
    VEC_FOREACH (call, calls)
        if (draft_takes(draft))
            empty_method(draft, draft->model.classes.items[call->method.klass], edit_method(draft, call->method));
}

static void call_from_main(Draft *draft, Site site) {
    MemberModel *callee = edit_method(draft, site);
    ClassModel *owner = draft->model.classes.items[site.klass];
    owner->access |= ACC_PUBLIC;
    callee->access = (callee->access & ~(ACC_PRIVATE | ACC_PROTECTED)) | ACC_PUBLIC;
    for (size_t i = 0; i < draft->model.classes.count; i++) {
        if (!draft_is_entry(draft, draft->model.classes.items[i])) continue;
        MemberModel *main = model_find_member(&draft_edit_class(draft, i)->methods, "main", MAIN_DESCRIPTOR);
        if (!main || !main->code) return;
        *main->code = (CodeModel){0};
        Builder builder = {&draft->arena, main->code};
        for (const char *type = callee->descriptor + 1; *type != ')'; type = descriptor_skip(type))
            emit_bits(&builder, *type, 0);
        emit_member(&builder, OP_invokestatic, owner->name, callee->name, callee->descriptor);
        emit_return(&builder, 'V');
    }
}

/* Has main call, with zeros, one of the static methods that threw, or were under way when the run ended. The deepest is
 * last. */
void call_directly(Draft *draft) {
    VEC(Site) open = {0};
    VEC_FOREACH (call, draft->facts->calls) {
        const MemberModel *method = site_method(&draft->model, call->method);
        if (!call->returned && method->access & ACC_STATIC && *method->name != '<' &&
            !draft_is_main(draft, draft->model.classes.items[call->method.klass], method))
            LIST_PUSH(&draft->scratch, open, call->method);
    }
    for (size_t i = open.count - MIN(open.count, MOST_DIRECT_CALLS); i < open.count; i++)
        if (draft_takes(draft)) call_from_main(draft, open.items[i]);
}
