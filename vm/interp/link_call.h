/* Links the five invoke instructions, and the calls that method handles make. */
#pragma once

#include "vm/heap/allocate.h"
#include "vm/interp/steps.h"

/* As link_site. */
Step link_call(Thread *thread, Frame *frame, CallInsn *site, const Instruction *bytecode);

/* The method that a frame of invokeBasic or linkTo* is to run or select from. */
static inline Method *polymorphic_target(const Frame *frame, PolymorphicKind kind) {
    const Object *member_name = ((const Slot *)frame)[-1].ref;
    if (kind == POLYMORPHIC_INVOKE_BASIC)
        member_name =
            get_ref(get_ref(frame_locals(frame)->ref, vm.known.MethodHandle_form), vm.known.LambdaForm_vmentry);
    return PEER(Method, member_name);
}

/* The routine that such a frame goes on with. Returns NULL with an exception pending. May collect. */
Routine *link_polymorphic_target(Thread *thread, const Frame *frame);
