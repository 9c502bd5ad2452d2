#include "vm/heap/roots.h"

#include "vm/interp/stack.h"

static void visit_thread(Thread *thread, const StackVisitor *visitor) {
    visitor->visit(visitor->context, &thread->peer);
    visitor->visit(visitor->context, &thread->exception);
    visitor->visit(visitor->context, &thread->async_exception);
    for (Object **handle = thread->handles; handle < thread->handle_top; handle++)
        visitor->visit(visitor->context, handle);
    VEC_FOREACH (lock, thread->locks) visitor->visit(visitor->context, &lock->object);
    visit_stack(thread, visitor);
}

void visit_roots(void *context, SlotVisitor *visit, void (*keep)(void *context, Class *klass)) {
    VEC_FOREACH (thread, vm.scheduler.threads) visit_thread(*thread, &(StackVisitor){visit, keep, context});
    visit_global_handles(context, GLOBAL_STRONG, visit);
    visit(context, &vm.heap.pending_references);
    visit(context, &vm.classes.boot_unnamed_module);
}

size_t size_of_roots(void) {
    size_t size = vm.globals.all.count * sizeof(GlobalHandle);
    VEC_FOREACH (thread, vm.scheduler.threads)
        if ((*thread)->frame) size += (size_t)((char *)(*thread)->frame - (*thread)->stack_base);
    return size;
}

void visit_global_handles(void *context, GlobalKind kind, SlotVisitor *visit) {
    VEC_FOREACH (handle, vm.globals.all)
        if ((*handle)->kind == kind) visit(context, &(*handle)->object);
}

static void visit_kept(void *context, KeptObject *kept, SlotVisitor *visit) {
    for (; kept; kept = kept->next) visit(context, &kept->object);
}

void visit_class_objects(void *context, Class *klass, SlotVisitor *visit) {
    visit(context, &klass->protection_domain);
    visit(context, &klass->signers);
    visit(context, &klass->initialization_error);
    visit_kept(context, klass->kept, visit);
}

void visit_loader_objects(void *context, Loader *loader, SlotVisitor *visit) {
    visit_kept(context, loader->kept, visit);
}
