#include "vm/interp/print.h"

#include "vm/classfile/print.h"
#include "vm/interp/operations.h"

#include <inttypes.h>

typedef struct {
    FILE *out;
    const Routine *routine;
    const Insn *insn;
    const StepInfo *step;
    Instruction bytecode;
    const char *separator;
} Printer;

static void start_operand(Printer *self) {
    fputs(self->separator, self->out);
    self->separator = ", ";
}

static void print_slot(const Printer *self, int32_t distance) {
    if (distance < 0)
        fprintf(self->out, "l%zu", (self->routine->locals_size + distance) / sizeof(Slot));
    else
        fprintf(self->out, "s%zu", (distance - sizeof(Frame)) / sizeof(Slot));
}

static void print_sum(Printer *self, Source source, int32_t distance, int32_t addend) {
    start_operand(self);
    if (source == FROM_SLOT && distance == offsetof(Frame, zero)) {
        fprintf(self->out, "%" PRId32, addend);
        return;
    }
    if (source != FROM_SLOT)
        fputs(source == FROM_ACC ? "acc" : "held", self->out);
    else
        print_slot(self, distance);
    if (addend) fprintf(self->out, "%+" PRId32, addend);
}

static void print_number(Printer *self, ValueType type, Slot value) {
    start_operand(self);
    if (type == TYPE_F)
        print_float(self->out, (uint32_t)value.bits);
    else if (type == TYPE_D)
        print_double(self->out, value.bits);
    else
        fprintf(self->out, "%" PRId64, type == TYPE_J ? value.j : value.i);
}

/* A constant in a field of 32 bits. A double is given there as a float. */
static void print_input(Printer *self, unsigned input, ValueType type, int32_t field) {
    Source source = source_in(self->step->form, input);
    if (source != FROM_INSN)
        print_sum(self, source, field, 0);
    else
        print_number(self, type, type == TYPE_D ? (Slot){.d = (Slot){.i = field}.f} : (Slot){.j = field});
}

static void print_pair(Printer *self, ValueType left, ValueType right) {
    print_input(self, 0, left, self->insn->a);
    if (source_in(self->step->form, 1) == FROM_INSN)
        print_number(self, right, (Slot){.bits = self->insn->bits});
    else
        print_input(self, 1, right, self->insn->b);
}

static void print_target(Printer *self, const char *label, const Insn *target) {
    start_operand(self);
    fprintf(self->out, "%s %td", label, target - self->routine->code);
}

static void print_cases(Printer *self) {
    const SwitchTable *table = self->insn->pointer;
    for (uint32_t i = 0; i < table->count; i++) {
        char label[16];
        snprintf(label, sizeof label, "%" PRId32 ":", table->keys ? table->keys[i] : table->lowest + (int32_t)i);
        print_target(self, label, table->targets[i]);
    }
    print_target(self, "default:", table->targets[table->count]);
}

/* The arguments that the call does not copy are in place, and so is the second slot of a long or double. */
static void print_arguments(Printer *self) {
    const CallInsn *site = (const CallInsn *)self->insn;
    const char *type = pool_member(self->routine->method->owner->file, self->bytecode.index).descriptor;
    bool has_receiver = self->bytecode.opcode != OP_invokestatic && self->bytecode.opcode != OP_invokedynamic;
    /* The opening parenthesis stands for the receiver. */
    type += !has_receiver;
    for (int32_t slot = 0; *type != ')'; slot += type_slots(*type), type = descriptor_skip(type)) {
        if (slot < self->step->form)
            print_sum(self, FROM_SLOT, site->copies[slot].from, site->copies[slot].addend);
        else
            print_sum(self, FROM_SLOT, site->window + slot * (int32_t)sizeof(Slot), 0);
    }
}

static void print_single_inputs(Printer *self, Step step) {
    const Insn *insn = self->insn;
    if (step == STEP_constant) print_number(self, TYPE_J, (Slot){.bits = insn->bits});
    if (step == STEP_jump) print_target(self, "to", insn->target);
    if (step == STEP_multi_array || step == STEP_throw_object || step == STEP_ret || step == STEP_lock ||
        step == STEP_unlock)
        print_sum(self, FROM_SLOT, insn->a, 0);
}

static void print_inputs(Printer *self) {
    const Insn *insn = self->insn;
    unsigned variant = self->step->variant;
    Family family = self->step->family;
    switch (family) {
    case FAMILY_single: print_single_inputs(self, (Step)(self->step - step_table)); return;
    case FAMILY_call: print_arguments(self); return;
    case FAMILY_getter: print_sum(self, FROM_SLOT, ((const CallInsn *)insn)->copies[0].from, 0); return;
    case FAMILY_get_static: return;
    case FAMILY_binary: print_pair(self, popped_type(variant, 0), popped_type(variant, 1)); return;
    case FAMILY_branch:
        print_input(self, 0, (ValueType)(variant >> 4), insn->a);
        print_input(self, 1, (ValueType)(variant >> 4), insn->dst);
        print_target(self, "to", insn->target);
        return;
    default: print_input(self, 0, family == FAMILY_put_static ? (ValueType)variant : TYPE_J, insn->a);
    }
    if (family == FAMILY_divide_by_constant) print_number(self, TYPE_J, (Slot){.bits = insn->bits});
    if (family == FAMILY_divide_by_power) print_number(self, TYPE_I, (Slot){.i = insn->b + 1});
    if (family == FAMILY_select_case) print_cases(self);
    if (family == FAMILY_put_field) print_input(self, 1, (ValueType)variant, insn->b);
    if (family == FAMILY_load_element || family == FAMILY_store_element)
        print_sum(self, source_in(self->step->form, 1), insn->b, insn->c);
    if (family == FAMILY_store_element) print_input(self, 2, (ValueType)variant, insn->dst);
}

static bool has_result(const Printer *self, Step step) {
    switch (self->step->family) {
    case FAMILY_single:
        return step == STEP_constant || step == STEP_load_object || step == STEP_new_instance ||
               step == STEP_multi_array;
    case FAMILY_call:
        return *descriptor_result(pool_member(self->routine->method->owner->file, self->bytecode.index).descriptor) !=
               'V';
    case FAMILY_branch:
    case FAMILY_select_case:
    case FAMILY_put_field:
    case FAMILY_put_static:
    case FAMILY_store_element:
    case FAMILY_return_value: return false;
    default: return true;
    }
}

void print_insn(FILE *out, const Routine *routine, uint32_t index) {
    const Position *position = &routine->positions[index];
    bool is_linked = position->step != STEP_link_site;
    Step step = is_linked ? position->step : position->linked_step;
    Printer printer = {out, routine, &routine->code[index], &step_table[step], .separator = " "};
    printer.bytecode = known_instruction(routine->method->info->code->code, position->offset);
    if (has_result(&printer, step)) {
        print_slot(&printer, printer.insn->dst);
        fputs(" = ", out);
    }
    /* Only linking tells the kind of a call, and the value of a dynamic constant. */
    fputs(is_linked || printer.step->family != FAMILY_call ? printer.step->name : "call", out);
    if (is_linked || step != STEP_constant) print_inputs(&printer);
    if (!is_linked) fputs(" (not linked)", out);
}
