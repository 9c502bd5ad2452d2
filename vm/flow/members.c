#include "vm/flow/members.h"

#include "vm/base/vector.h"
#include "vm/flow/failure.h"
#include "vm/flow/operands.h"
#include "vm/flow/transfer.h"

#include <string.h>

enum { MAX_CALL_VALUES = 255, NOT_DECLARED = -1 };

static bool uses_field(const Flow *flow) { return flow->instruction.opcode <= OP_putfield; }
static const char *owner_name(const Flow *flow) { return pool_text(flow->file, flow_member(flow)->owner); }

static bool is_member(const Flow *flow, const char *name, const char *descriptor) {
    const MemberRef *member = flow_member(flow);
    return name[0] == member->name[0] && strcmp(name, member->name) == 0 && strcmp(descriptor, member->descriptor) == 0;
}

/* The access flags that `file` itself gives the instruction's member, or NOT_DECLARED. */
static int declared_access(Flow *flow, const ClassFile *file) {
    flow->work += uses_field(flow) ? file->field_count : file->method_count;
    for (uint32_t i = 0; uses_field(flow) && i < file->field_count; i++)
        if (is_member(flow, file->fields[i].name, file->fields[i].descriptor)) return file->fields[i].access;
    for (uint32_t i = 0; !uses_field(flow) && i < file->method_count; i++)
        if (is_member(flow, file->methods[i].name, file->methods[i].descriptor)) return file->methods[i].access;
    return NOT_DECLARED;
}

/* Whether a superinterface of `klass` declares the instruction's field. */
static bool inherits_constant(Flow *flow, const void *klass) {
    Hierarchy *hierarchy = flow->types->hierarchy;
    VEC(const void *) found = {0};
    VEC_PUSH(found, klass);
    bool declared = false;
    for (size_t next = 0; next < found.count && !declared && flow->work <= flow->types->work_allowed; next++) {
        const ClassFile *file = hierarchy->file_of(hierarchy, found.items[next]);
        declared = next > 0 && declared_access(flow, file) != NOT_DECLARED;
        for (uint32_t i = 0; i < file->interfaces.count; i++) {
            const void *interface = hierarchy->interface_of(hierarchy, found.items[next], i);
            size_t seen = 0;
            while (seen < found.count && found.items[seen] != interface) seen++;
            flow->work += 1 + seen;
            if (seen == found.count) VEC_PUSH(found, interface);
        }
    }
    VEC_FREE(found);
    return declared;
}

/* Whether the instruction names, through a superclass, a protected member of another run-time package. */
static bool finds_foreign_protected(Flow *flow) {
    Hierarchy *hierarchy = flow->types->hierarchy;
    if (!flow_extends(flow, owner_name(flow))) return false;
    const void *owner = vtype_load(flow->types, flow_named_class(flow));
    const void *holder = owner;
    int access = NOT_DECLARED;
    while (holder && (access = declared_access(flow, hierarchy->file_of(hierarchy, holder))) == NOT_DECLARED)
        holder = walk_to_superclass(flow->types, holder);
    if (!holder || !(access & ACC_PROTECTED) || hierarchy->same_runtime_package(hierarchy, holder, hierarchy->current))
        return false;
    /* Type checking looks a field up as resolution does (JVMS 5.4.3.2), so that an interface's constant can hide it. */
    for (; flow->mode == FLOW_CHECKING && uses_field(flow) && owner != holder;
         owner = hierarchy->super_of(hierarchy, owner))
        if (inherits_constant(flow, owner)) return false;
    return true;
}

static bool names_foreign_protected(Flow *flow) {
    ConstantUse *constant = flow->constant;
    if (!constant->protection)
        constant->protection = finds_foreign_protected(flow) ? FOREIGN_PROTECTED : NOT_FOREIGN_PROTECTED;
    return constant->protection == FOREIGN_PROTECTED;
}

/* JVMS 4.10.1.8. */
static bool check_protected(Flow *flow, VType receiver) {
    TypeTable *types = flow->types;
    if (receiver == types->current || !names_foreign_protected(flow)) return true;
    /* An array's clone is public, though Object's is not. */
    if (vtype_is_array(receiver) && strcmp(owner_name(flow), "java/lang/Object") == 0 &&
        strcmp(flow_member(flow)->name, "clone") == 0)
        return true;
    /* An Object passes for any interface, but type checking does not let that open Object's own protected members. */
    bool is_bare_object = flow->mode == FLOW_CHECKING && receiver == VTYPE_OBJECT;
    return (!is_bare_object && flow_is_assignable(flow, receiver, types->current)) ||
           flow_fail(flow, VERIFY_protected_access, "%s.%s is protected, and %s is not of this class", owner_name(flow),
                     flow_member(flow)->name, vtype_describe(types, receiver));
}

static bool names_superclass(const Flow *flow) {
    return flow->file->super_name && strcmp(owner_name(flow), flow->file->super_name) == 0;
}

static bool check_initializer_receiver(Flow *flow, VType receiver, VType owner) {
    if (!vtype_is_uninitialized(receiver))
        return flow_fail_kind(flow, VERIFY_initializer_receiver, receiver, "an uninitialised object");
    bool is_this = receiver == ITEM_UninitializedThis;
    if (owner != flow_initialized_type(flow, receiver) && !(is_this && names_superclass(flow)))
        return flow_fail(flow, VERIFY_initializer_class, "a constructor of %s cannot initialise %s", owner_name(flow),
                         vtype_describe(flow->types, receiver));
    return is_this || owner == flow->types->current || !names_foreign_protected(flow) ||
           flow_fail(flow, VERIFY_protected_access, "the constructor of %s is protected", owner_name(flow));
}

/* A constructor may set its class's own fields before it calls super(). */
static VType allow_early_write(Flow *flow, VType operand) {
    bool is_early_write = operand == ITEM_UninitializedThis && flow->instruction.opcode == OP_putfield &&
                          flow_named_class(flow) == flow->types->current &&
                          declared_access(flow, flow->file) != NOT_DECLARED;
    return is_early_write ? flow->types->current : operand;
}

static bool check_receiver(Flow *flow) {
    Opcode opcode = flow->instruction.opcode;
    if (!opcode_has_receiver(opcode)) return true;
    VType owner = flow_named_class(flow);
    VType receiver = allow_early_write(flow, flow_operands(flow)[0]);
    if (flow_calls_initializer(flow)) return check_initializer_receiver(flow, receiver, owner);
    bool is_special = opcode == OP_invokespecial;
    if (!(is_special && flow->mode == FLOW_CHECKING) && !flow_expect(flow, VERIFY_receiver_type, receiver, owner))
        return false;
    if (is_special) return flow_expect(flow, VERIFY_receiver_type, receiver, flow->types->current);
    return opcode == OP_invokeinterface || owner == flow->types->current || check_protected(flow, receiver);
}

/* The class that a super call names, as type checking has it. */
static bool check_special_owner(Flow *flow) {
    const ClassFile *file = flow->file;
    VType owner = flow_named_class(flow);
    if (owner == flow->types->current || names_superclass(flow)) return true;
    for (uint32_t i = 0; i < file->interfaces.count; i++)
        if (strcmp(owner_name(flow), pool_text(file, file->interfaces.items[i])) == 0) return true;
    return (flow_is_assignable(flow, flow->types->current, owner) &&
            pool_tag(file, flow->instruction.index) == CONSTANT_Methodref) ||
           flow_fail(flow, VERIFY_special_call, "%s is neither a superclass nor a direct superinterface",
                     owner_name(flow));
}

/* The two verifiers take the operands in different orders. That decides which error a class gets when one operand is
 * wrong and another needs a class that is missing. Type checking pops them one by one. */
static bool check_from_the_top(Flow *flow, const VType *wanted, uint32_t argument_slots) {
    if (flow->instruction.opcode == OP_invokespecial && !flow_calls_initializer(flow) && !check_special_owner(flow))
        return false;
    for (uint32_t i = 1; i <= argument_slots && i <= flow->stack.count; i++)
        if (!flow_expect(flow, VERIFY_argument_type, flow->stack.slots[flow->stack.count - i],
                         wanted[argument_slots - i]))
            return false;
    return flow->pops <= flow->stack.count ? check_receiver(flow) : flow_fail_underflow(flow);
}

/* Type inference first checks all that it can without a class. HotSpot's allows an early write to store `this`. */
static bool check_from_the_bottom(Flow *flow, const VType *wanted, uint32_t argument_slots) {
    if (flow->pops > flow->stack.count) return flow_fail_underflow(flow);
    const VType *arguments = flow->stack.slots + (flow->stack.count - argument_slots);
    for (uint32_t i = 0; i < argument_slots; i++) {
        bool needs_class = vtype_is_object(allow_early_write(flow, arguments[i])) && vtype_is_object(wanted[i]);
        if (!needs_class && !flow_expect(flow, VERIFY_argument_type, arguments[i], wanted[i])) return false;
    }
    if (!check_receiver(flow)) return false;
    for (uint32_t i = 0; i < argument_slots; i++)
        if (!flow_expect(flow, VERIFY_argument_type, allow_early_write(flow, arguments[i]), wanted[i])) return false;
    return true;
}

bool flow_check_member_use(Flow *flow) {
    uint32_t receivers = opcode_has_receiver(flow->instruction.opcode);
    const VType *wanted = constant_arguments(flow->types, flow->constant);
    uint32_t values = receivers + flow->constant->argument_count;
    if (!flow_spend(flow, flow->pops)) return false;
    if (flow->mode == FLOW_CHECKING) return check_from_the_top(flow, wanted, flow->pops - receivers);
    if (values > MAX_CALL_VALUES) return flow_fail(flow, VERIFY_argument_count, "passes %u values", values);
    return check_from_the_bottom(flow, wanted, flow->pops - receivers);
}
