#include "vm/interp/link_call.h"

#include "vm/classes/dynamic.h"
#include "vm/classes/link.h"
#include "vm/classes/names.h"
#include "vm/classes/pool.h"
#include "vm/classes/resolve.h"
#include "vm/classes/select.h"
#include "vm/interp/caches.h"
#include "vm/interp/link_site.h"
#include "vm/interp/observer.h"
#include "vm/interp/routine.h"
#include "vm/interp/throw.h"
#include "vm/interp/trivial.h"

typedef struct {
    Thread *thread;
    Frame *frame;
    CallInsn *site;
    const Position *position;
    Class *caller, *referenced;
    Method *resolved;
} Call;

static unsigned copies_of(const Call *call) { return step_table[call->position->linked_step].form; }

static bool is_observed(const Call *call) {
    return call->frame->routine->watch == WATCH_CALLS && call->resolved && !is_signature_polymorphic(call->resolved);
}

static Step become(const Call *call, CallKind kind, const Class *initializing) {
    Step step = find_step(FAMILY_call, kind, copies_of(call));
    return is_observed(call) ? step : settle_site(call->frame, (Insn *)call->site, step, initializing);
}

/* A step that does the whole work of the routine, or NO_STEP. */
static Step inline_call(const Call *call, CallKind kind, const Routine *routine) {
    CallInsn *site = call->site;
    if (kind == CALL_STATIC || call->frame->routine->plain || site->window != (int16_t)site->window) return NO_STEP;
    if (is_empty_constructor(routine)) return STEP_skip_call;
    const Field *field = field_returned_by(routine);
    if (!field) return NO_STEP;
    if (!copies_of(call)) site->copies[0].from = (int16_t)site->window;
    site->field_offset = field->offset;
    return find_step(FAMILY_getter, loaded_as(value_type(*field->info->descriptor)), kind);
}

/* `kind` is CALL_STATIC, CALL_DIRECT or CALL_CACHED. */
static Step bind(const Call *call, CallKind kind, Method *method, const Class *initializing) {
    Routine *routine = call->site->routine = routine_of(method);
    Step inlined = inline_call(call, kind, routine);
    if (inlined) return settle_site(call->frame, (Insn *)call->site, inlined, NULL);
    return become(call, routine->leaf ? CALL_STATIC_LEAF + kind : kind, initializing);
}

static const Object *receiver_of(const Call *call) {
    return slot_at(call->frame, copies_of(call) ? call->site->copies[0].from : call->site->window)->ref;
}

/* Returns NULL with NullPointerException pending. */
static Class *receiver_class(const Call *call) {
    const Object *receiver = receiver_of(call);
    if (!receiver) throw_null_pointer(call->thread);
    return receiver ? receiver->klass : NULL;
}

/* Each instruction is a call site of its own. Of several attempts to link it, the first to end counts (JVMS 6.5). */
static Step bind_dynamic(const Call *call, LinkedCall linked, bool has_receiver) {
    Thread *thread = call->thread;
    if (call->position->step != STEP_link_site && call->position->step != STEP_forward) {
        if (exception_is(thread, vm.known.LinkageError)) take_exception(thread);
        return call->position->step;
    }
    if (!linked.invoker) {
        /* A call of a signature polymorphic method tries again. */
        call->site->appendix = has_receiver ? NULL : keep_linkage_error(thread, call->caller);
        if (call->site->appendix) settle_site(call->frame, (Insn *)call->site, STEP_fail_again, NULL);
        return NO_STEP;
    }
    if (!linked.appendix) return bind(call, has_receiver ? CALL_DIRECT : CALL_STATIC, linked.invoker, NULL);
    call->site->routine = routine_of(linked.invoker);
    call->site->appendix = linked.appendix;
    return become(call, has_receiver ? CALL_HANDLE : CALL_DYNAMIC, NULL);
}

static Step link_dynamic(const Call *call, LinkedCall linked, bool has_receiver) {
    if (linked.invoker && !initialize_class(call->thread, linked.invoker->owner)) linked.invoker = NULL;
    return bind_dynamic(call, linked, has_receiver);
}

static Step link_polymorphic(const Call *call, uint16_t index) {
    Method *intrinsic =
        polymorphic_intrinsic(call->resolved->info->name, pool_member(call->caller->file, index).descriptor);
    if (intrinsic) return bind(call, method_is(intrinsic, ACC_STATIC) ? CALL_STATIC : CALL_DIRECT, intrinsic, NULL);
    return link_dynamic(call, link_polymorphic_call(call->thread, call->caller, index, call->resolved), true);
}

/* The verifier lets any object pass for an interface. */
static bool check_special_receiver(const Call *call, const Object *receiver) {
    if (!receiver || is_subtype(receiver->klass, call->caller)) return true;
    SCRATCH_ARENA(scratch);
    throw_new(call->thread, "java/lang/IllegalAccessError",
              "Receiver class %s must be the current class or a subtype of interface %s",
              class_name(&scratch, receiver->klass), class_name(&scratch, call->caller));
    return false;
}

static Step link_special(const Call *call) {
    bool checks_receiver = class_is_interface(call->caller) && !method_is_constructor(call->resolved);
    if (checks_receiver && !check_special_receiver(call, receiver_of(call))) return NO_STEP;
    Method *selected = select_special(call->thread, call->caller, call->referenced, call->resolved);
    if (!selected) return NO_STEP;
    if (!checks_receiver) return bind(call, CALL_DIRECT, selected, NULL);
    const Class *receiver = receiver_class(call);
    if (!receiver) return NO_STEP;
    cache_receiver(call->site, call->caller, receiver);
    return bind(call, CALL_CACHED, selected, NULL);
}

/* A site caches its first receiver, and goes through the tables once it has met a second. */
static Step link_virtual(const Call *call) {
    Class *interface = class_is_interface(call->referenced) ? call->referenced : NULL;
    Method *resolved = call->resolved;
    if (!interface && (method_is_monomorphic(resolved) || resolved->vtable_index == NO_VTABLE_INDEX) &&
        !class_is_interface(resolved->owner) && !method_closed_by(resolved))
        return bind(call, CALL_DIRECT, resolved, NULL);
    Class *receiver = receiver_class(call);
    Method *selected = receiver ? select_method(call->thread, receiver, resolved, interface) : NULL;
    if (!selected) return NO_STEP;
    CallInsn *site = call->site;
    if (call->position->step == STEP_link_site) {
        if (!interface && (call->referenced->access & ACC_FINAL) && !call->referenced->component)
            return bind(call, CALL_DIRECT, selected, NULL);
        cache_receiver(site, call->caller, receiver);
        return bind(call, CALL_CACHED, selected, NULL);
    }
    bool has_index = !interface && resolved->vtable_index != NO_VTABLE_INDEX;
    const Selector *selector = has_index ? NULL : selector_for(call->referenced, resolved);
    remember_selection(receiver, resolved, selector, routine_of(selected));
    site->receiver = NULL;
    if (has_index)
        site->vtable_index = (size_t)resolved->vtable_index;
    else
        site->selector = selector;
    return become(call, has_index ? CALL_VIRTUAL : CALL_INTERFACE, NULL);
}

static ReferenceKind kind_of(Opcode opcode) {
    switch (opcode) {
    case OP_invokestatic: return REF_invokeStatic;
    case OP_invokespecial: return REF_invokeSpecial;
    case OP_invokevirtual: return REF_invokeVirtual;
    default: return REF_invokeInterface;
    }
}

static Step link_resolved(const Call *call, ReferenceKind kind, uint16_t index) {
    Thread *thread = call->thread;
    if (!check_invocation(thread, kind, call->referenced, call->resolved)) return NO_STEP;
    if (is_signature_polymorphic(call->resolved)) return link_polymorphic(call, index);
    Class *owner = call->resolved->owner;
    if (kind == REF_invokeStatic)
        return initialize_class(thread, owner) ? bind(call, CALL_STATIC, call->resolved, owner) : NO_STEP;
    /* A class that is not linked has no instances, so the call fails, and must not bind to code that is unverified. */
    if (owner->state < CLASS_LINKED) {
        const Class *receiver = receiver_class(call);
        if (!receiver || (is_subtype(receiver, owner) && !link_class(thread, owner))) return NO_STEP;
    }
    return kind == REF_invokeSpecial ? link_special(call) : link_virtual(call);
}

Step link_call(Thread *thread, Frame *frame, CallInsn *site, const Instruction *bytecode) {
    Class *caller = frame->routine->method->owner;
    Call call = {thread, frame, site, position_of(frame, (Insn *)site), caller, NULL, NULL};
    uint16_t index = bytecode->index;
    if (bytecode->opcode == OP_invokedynamic) return link_dynamic(&call, link_call_site(thread, caller, index), false);
    ReferenceKind kind = kind_of(bytecode->opcode);
    if ((kind == REF_invokeStatic || kind == REF_invokeSpecial) && !check_method_tag(thread, caller, index))
        return NO_STEP;
    call.resolved = pool_method(thread, caller, index);
    if (!call.resolved) return NO_STEP;
    call.referenced = pool_class(thread, caller, caller->file->constants[index].first);
    Step step = link_resolved(&call, kind, index);
    if (is_observed(&call)) {
        const Method *selected = step == NO_STEP ? NULL : site->routine->method;
        vm.observer->notify(thread, (Event){EVENT_CALL, innermost_activation(thread), 0, call.resolved, selected});
    }
    return step;
}

Routine *link_polymorphic_target(Thread *thread, const Frame *frame) {
    PolymorphicKind kind = polymorphic_kind(frame->routine->method);
    Method *target = polymorphic_target(frame, kind);
    Class *owner = target->owner;
    /* The class library decides whether a handle into a class that failed to initialise still works. */
    if (method_is(target, ACC_STATIC))
        return owner->state == CLASS_ERRONEOUS || initialize_class(thread, owner) ? routine_of(target) : NULL;
    if (kind != POLYMORPHIC_LINK_TO_VIRTUAL && kind != POLYMORPHIC_LINK_TO_INTERFACE) return routine_of(target);
    Class *receiver = frame_locals(frame)->ref->klass;
    Method *selected = select_method(thread, receiver, target, kind == POLYMORPHIC_LINK_TO_INTERFACE ? owner : NULL);
    if (!selected) return NULL;
    /* An interface's table must hold only what invokeinterface would select. */
    if (kind == POLYMORPHIC_LINK_TO_VIRTUAL && class_is_interface(owner)) return routine_of(selected);
    if (target->vtable_index == NO_VTABLE_INDEX) target->selector = selector_for(owner, target);
    remember_selection(receiver, target, target->selector, routine_of(selected));
    return routine_of(selected);
}
