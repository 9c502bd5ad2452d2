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

void visit_roots(Collection *collection, SlotVisitor *visit, void (*keep)(void *collection, Class *klass)) {
    VEC_FOREACH (thread, vm.scheduler.threads) visit_thread(*thread, &(StackVisitor){visit, keep, collection});
    visit_global_handles(collection, GLOBAL_STRONG, visit);
    visit(collection, &vm.heap.pending_references);
    visit(collection, &vm.classes.boot_unnamed_module);
}

void visit_global_handles(Collection *collection, GlobalKind kind, SlotVisitor *visit) {
    VEC_FOREACH (handle, vm.globals.all)
        if ((*handle)->kind == kind) visit(collection, &(*handle)->object);
}

static void visit_kept(Collection *collection, KeptObject *kept, SlotVisitor *visit) {
    for (; kept; kept = kept->next) visit(collection, &kept->object);
}

void visit_class_objects(Collection *collection, Class *klass, SlotVisitor *visit) {
    visit(collection, &klass->protection_domain);
    visit(collection, &klass->signers);
    visit(collection, &klass->initialization_error);
    visit_kept(collection, klass->kept, visit);
}

void visit_loader_objects(Collection *collection, Loader *loader, SlotVisitor *visit) {
    visit_kept(collection, loader->kept, visit);
}
