#include "harness/explain/explain.h"

#include "fuzz/model/reader.h"
#include "harness/cli/printed.h"
#include "harness/explain/divergence.h"
#include "vm/classfile/print.h"

#include <inttypes.h>

#define HANDLER_SEARCH "handler search"

typedef struct {
    Arena arena;
    const Case *test_case;
    CaseModel model;
    Divergence divergence;
} Explainer;

/* A site as it is in the class file, whose offsets the model does not keep. */
typedef struct {
    const ClassFile *file; /* NULL if our parser refuses what a JVM has run */
    const MethodInfo *method;
    Instruction instruction;
} Place;

static Place place_of(Explainer *self, const Event *event) {
    Site site = event_site(&self->divergence, event);
    ClassError ignored;
    Place place = {.file =
                       classfile_parse(&self->arena, self->test_case->classes.items[site.klass].bytes, 0, &ignored)};
    if (!place.file) return place;
    place.method = &place.file->methods[site.method];
    const Insn *insns = site_method(&self->model, site)->code->insns.items;
    for (uint32_t i = 0, offset = 0; i <= site.insn; i++)
        if (insn_is_real(&insns[i]) && decode_instruction(place.method->code->code, offset, &place.instruction))
            offset += place.instruction.length;
    return place;
}

static void print_place(FILE *out, const Place *place) {
    if (!place->file) {
        fputs("an instruction of a malformed class", out);
        return;
    }
    print_text(out, place->file->name);
    fputc('.', out);
    print_text(out, place->method->name);
    print_text(out, place->method->descriptor);
    fprintf(out, " at %" PRIu32, place->instruction.offset);
}

static void print_value(FILE *out, const ProbedValue *value) {
    g_autofree char *text = g_strndup(value->text, value->length);
    switch (value->type) {
    case 'I': fprintf(out, "%" PRId32, (int32_t)value->bits); break;
    case 'J': fprintf(out, "%" PRId64 "L", (int64_t)value->bits); break;
    case 'F': print_float(out, (uint32_t)value->bits); break;
    case 'D': print_double(out, value->bits); break;
    case 'N': fputs("null", out); break;
    case 'S':
        fputc('"', out);
        print_text(out, text);
        fputc('"', out);
        break;
    default: print_text(out, text); break;
    }
}

static void print_values(FILE *out, const char *values) {
    ProbedValue value;
    for (const char *separator = ""; next_value(&values, &value); separator = ", ") {
        fputs(separator, out);
        print_value(out, &value);
    }
}

static void print_result(FILE *out, Explainer *self, const Event *result) {
    if (!result || result->kind == EVENT_OTHER || result->kind == EVENT_CUT) {
        print_text(out, result ? result->line : NO_RESULT);
    } else if (result->kind == EVENT_AFTER) {
        if (!*result->values) fputs("completes", out);
        print_values(out, result->values);
    } else {
        Place next = place_of(self, result);
        if (result->kind == EVENT_CAUGHT) {
            fputs("throws ", out);
            print_values(out, result->values);
        }
        fputs(result->kind == EVENT_CAUGHT ? ", caught in " : GOES_ON_IN, out);
        print_place(out, &next);
        if (result->kind == EVENT_CAUGHT || !*result->values) return;
        fputs(" with ", out);
        print_values(out, result->values);
    }
}

/* The specification gives one section to each of these families. */
static const char *section_name(Opcode opcode) {
    static const struct {
        Opcode first, last;
        const char *name;
    } families[] = {
        {OP_iconst_m1, OP_iconst_5, "iconst_<i>"},
        {OP_lconst_0, OP_lconst_1, "lconst_<l>"},
        {OP_fconst_0, OP_fconst_2, "fconst_<f>"},
        {OP_dconst_0, OP_dconst_1, "dconst_<d>"},
        {OP_fcmpl, OP_fcmpg, "fcmp<op>"},
        {OP_dcmpl, OP_dcmpg, "dcmp<op>"},
        {OP_ifeq, OP_ifle, "if<cond>"},
        {OP_if_icmpeq, OP_if_icmple, "if_icmp<cond>"},
        {OP_if_acmpeq, OP_if_acmpne, "if_acmp<cond>"},
    };
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (opcode >= families[i].first && opcode <= families[i].last) return families[i].name;
    return opcode_table[opcode].name;
}

static void print_cause(FILE *out, const Explainer *self) {
    const Insn *insn = site_insn(&self->model, event_site(&self->divergence, self->divergence.culprit));
    const Symbol *member = insn_symbol(insn);
    fputs(opcode_table[insn->opcode].name, out);
    if (!member || !tag_is_member(member->tag) || !g_str_has_prefix(member->text, "java/")) return;
    fputc(' ', out);
    print_text(out, member->text);
    fputc('.', out);
    print_text(out, member->name);
}

static json_t *inputs_of(const Event *event) {
    json_t *inputs = json_array();
    ProbedValue value;
    for (const char *values = event->values; next_value(&values, &value);)
        json_array_append_new(inputs, PRINTED_JSON(out, print_value(out, &value)));
    return inputs;
}

static void print_summary(FILE *out, Explainer *self, const Place *place) {
    const Divergence *divergence = &self->divergence;
    print_instruction(out, place->file, &place->instruction);
    if (*divergence->culprit->values) fputs(" on ", out);
    print_values(out, divergence->culprit->values);
    fputs(" in ", out);
    print_place(out, place);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        fputs(side == SIDE_ORACLE ? ". Oracle: " : ". Subject: ", out);
        print_result(out, self, divergence->results[side]);
    }
    fputc('.', out);
}

static json_t *describe(Explainer *self, const Place *place) {
    const Divergence *divergence = &self->divergence;
    const Instruction *instruction = &place->instruction;
    bool search = divergence_is_handler_search(divergence) || divergence_is_at_catch_type(divergence, &self->model);
    json_t *answer =
        json_pack("{ss so}", "status", "found", "summary", PRINTED_JSON(out, print_summary(out, self, place)));
    json_object_set_new(answer, "cause",
                        search ? json_string(HANDLER_SEARCH) : PRINTED_JSON(out, print_cause(out, self)));
    json_object_set_new(answer, "opcode", json_string(opcode_table[instruction->opcode].name));
    json_object_set_new(answer, "instruction", PRINTED_JSON(out, print_instruction(out, place->file, instruction)));
    json_object_set_new(answer, "class", PRINTED_JSON(out, print_text(out, place->file->name)));
    json_object_set_new(answer, "method", PRINTED_JSON(out, print_text(out, place->method->name)));
    json_object_set_new(answer, "descriptor", PRINTED_JSON(out, print_text(out, place->method->descriptor)));
    json_object_set_new(answer, "offset", json_integer(instruction->offset));
    json_object_set_new(answer, "line", json_integer(code_line(place->file, place->method->code, instruction->offset)));
    json_object_set_new(answer, "inputs", inputs_of(divergence->culprit));
    json_object_set_new(answer, "oracle", PRINTED_JSON(out, print_result(out, self, divergence->results[SIDE_ORACLE])));
    json_object_set_new(answer, "subject",
                        PRINTED_JSON(out, print_result(out, self, divergence->results[SIDE_SUBJECT])));
    json_object_set_new(answer, "section",
                        search ? json_string("2.10") : json_sprintf("6.5.%s", section_name(instruction->general)));
    return answer;
}

static json_t *excuse(DivergenceStatus status) {
    static const char *const reasons[] = {
        [DIVERGENCE_FOUND] = "The sides part in a class that is malformed.",
        [DIVERGENCE_VANISHED] =
            "The difference vanishes when probes are inserted, so it depends on the code's exact shape.",
        [DIVERGENCE_ELSEWHERE] = "The sides part where no instruction of the case is running.",
        [DIVERGENCE_TOO_LATE] = "The sides agree for as long as the probes can follow them.",
        [DIVERGENCE_UNSTEADY] =
            "The sides first part at a value that varies from run to run, such as a time or an identity hash.",
        [DIVERGENCE_NOT_RUN] = "The case did not run with probes in it.",
    };
    return json_pack("{ss ss}", "status", status == DIVERGENCE_VANISHED ? "vanished" : "unknown", "summary",
                     reasons[status]);
}

json_t *explain_difference(const Case *test_case, const ProbeRunner *runner) {
    Explainer self = {.test_case = test_case};
    self.model = model_read(&self.arena, test_case);
    self.divergence = divergence_find(&self.model, test_case, runner, SURE);
    Place place = self.divergence.status == DIVERGENCE_FOUND ? place_of(&self, self.divergence.culprit) : (Place){0};
    json_t *answer = place.file ? describe(&self, &place) : excuse(self.divergence.status);
    divergence_clear(&self.divergence);
    arena_free(&self.arena);
    return answer;
}
