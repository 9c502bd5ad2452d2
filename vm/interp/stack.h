/* Walks the calling thread's stack, or that of any thread that does not have the turn. Nothing here collects. */
#pragma once

#include "vm/classes/class.h"
#include "vm/threads/thread.h"

/* A running method, native or not. It stays valid until that method goes on. */
typedef struct {
    Method *method; /* NULL past the outermost one */
    Frame *frame;
    const Insn *pc;
} Activation;

Activation innermost_activation(const Thread *thread);
Activation caller_of(Activation activation);

/* The offset in the method's bytecode, or 0 in a native method. */
uint32_t activation_offset(Activation activation);

/* A local variable, or a native method's argument. A return address is the offset that it leads to. */
Slot *activation_local(Activation activation, uint32_t index);

/* Writes the SlotKind of the locals and then of the operands before the current instruction of a method with bytecode.
 * Returns the number of operands. `kinds` has room for max_locals + max_stack. */
uint32_t activation_kinds(Activation activation, uint8_t *kinds);

/* The operand stack from its bottom. Only plain mode keeps all of it there. */
Slot *activation_operands(Activation activation);

/* Calls `visit` on each slot of the thread's frames that holds a reference, and `keep` on each running method's class.
 */
typedef struct {
    void (*visit)(void *context, Object **slot);
    void (*keep)(void *context, Class *klass);
    void *context;
} StackVisitor;
void visit_stack(const Thread *thread, const StackVisitor *visitor);
