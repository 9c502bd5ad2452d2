#include "vm/classfile/print.h"

#include "vm/classfile/utf8.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_visible(uint16_t unit) {
    static const uint16_t hidden[][2] = {
        {0x0000, 0x001f}, {0x007f, 0x00a0}, {0x00ad, 0x00ad}, {0x061c, 0x061c}, {0x200b, 0x200f},
        {0x2028, 0x202e}, {0x2060, 0x206f}, {0xd800, 0xdfff}, {0xfeff, 0xfeff}, {0xfff0, 0xffff},
    };
    for (size_t index = 0; index < COUNT_OF(hidden) && unit >= hidden[index][0]; index++)
        if (unit <= hidden[index][1]) return false;
    return true;
}

static void print_escaped(FILE *out, const char *text, bool is_quoted) {
    static const char short_escapes[] = {['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r', ['"'] = '"', ['\\'] = '\\'};
    for (const char *end = text + strlen(text); text < end;) {
        uint16_t unit = utf8_next(&text, end);
        char encoded[4];
        if (unit < sizeof short_escapes && short_escapes[unit] && (unit != '"' || is_quoted))
            fprintf(out, "\\%c", short_escapes[unit]);
        else if (is_visible(unit))
            fwrite(encoded, 1, utf8_encode(&unit, 1, encoded), out);
        else
            fprintf(out, "\\u%04x", unit);
    }
}

void print_text(FILE *out, const char *text) { print_escaped(out, text, false); }

void print_quoted(FILE *out, const char *text) {
    fputc('"', out);
    print_escaped(out, text, true);
    fputc('"', out);
}

static void print_number(FILE *out, double value, bool is_float) {
    if (isinf(value)) {
        fputs(value < 0 ? "-Infinity" : "Infinity", out);
    } else if (value == trunc(value) && fabs(value) < 1e7) {
        fprintf(out, "%.1f", value);
    } else {
        char text[32];
        for (int digits = 1; digits <= 17; digits++) {
            snprintf(text, sizeof text, "%.*g", digits, value);
            if ((is_float ? strtof(text, NULL) : strtod(text, NULL)) == value) break;
        }
        fputs(text, out);
    }
    fputc(is_float ? 'f' : 'd', out);
}

void print_float(FILE *out, uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    if (!isnan(value))
        print_number(out, value, true);
    else if (bits == 0x7fc00000)
        fputs("NaNf", out);
    else
        fprintf(out, "NaNf(0x%" PRIx32 ")", bits);
}

void print_double(FILE *out, uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    if (!isnan(value))
        print_number(out, value, false);
    else if (bits == 0x7ff8000000000000)
        fputs("NaNd", out);
    else
        fprintf(out, "NaNd(0x%" PRIx64 ")", bits);
}

static void print_name_and_type(FILE *out, const char *name, const char *descriptor) {
    print_text(out, name);
    fputc(':', out);
    print_text(out, descriptor);
}

void print_constant(FILE *out, const ClassFile *file, uint16_t index) {
    static const char *const handle_kinds[] = {
        [REF_getField] = "getField",
        "getStatic",
        "putField",
        "putStatic",
        "invokeVirtual",
        "invokeStatic",
        "invokeSpecial",
        "newInvokeSpecial",
        "invokeInterface",
    };
    ConstantTag tag = pool_tag(file, index);
    Constant constant = file->constants[tag ? index : 0];
    switch (tag) {
    case CONSTANT_Integer: fprintf(out, "%" PRId32, (int32_t)constant.bits); break;
    case CONSTANT_Long: fprintf(out, "%" PRId64 "L", (int64_t)constant.bits); break;
    case CONSTANT_Float: print_float(out, (uint32_t)constant.bits); break;
    case CONSTANT_Double: print_double(out, constant.bits); break;
    case CONSTANT_Class:
    case CONSTANT_MethodType: print_text(out, pool_text(file, index)); break;
    case CONSTANT_String: print_quoted(out, pool_text(file, index)); break;
    case CONSTANT_NameAndType:
        print_name_and_type(out, pool_utf8(file, constant.first), pool_utf8(file, constant.second));
        break;
    case CONSTANT_Fieldref:
    case CONSTANT_Methodref:
    case CONSTANT_InterfaceMethodref:
        print_constant(out, file, constant.first);
        fputc('.', out);
        print_constant(out, file, constant.second);
        break;
    case CONSTANT_MethodHandle:
        fprintf(out, "REF_%s ", handle_kinds[constant.first]);
        print_constant(out, file, constant.second);
        break;
    case CONSTANT_Dynamic:
    case CONSTANT_InvokeDynamic:
        print_constant(out, file, constant.second);
        fprintf(out, " from bootstrap %u", constant.first);
        break;
    default: fprintf(out, "#%u (%s)", index, tag == CONSTANT_Utf8 ? "Utf8" : "no constant"); break;
    }
}

static void print_array_type(FILE *out, int32_t type_code) {
    static const char *const names[] = {[4] = "boolean", "char", "float", "double", "byte", "short", "int", "long"};
    if (array_type_letter(type_code))
        fprintf(out, " %s", names[type_code]);
    else
        fprintf(out, " %" PRId32, type_code);
}

static void print_switch(FILE *out, const Instruction *instruction) {
    fputs(" {", out);
    for (uint32_t index = 0; index < instruction->case_count; index++)
        fprintf(out, "%" PRId32 ": %" PRId64 ", ", switch_key(instruction, index), switch_target(instruction, index));
    fprintf(out, "default: %" PRId64 "}", instruction->target);
}

void print_instruction(FILE *out, const ClassFile *file, const Instruction *instruction) {
    const OpcodeInfo *info = &opcode_table[instruction->opcode];
    fprintf(out, "%s%s", instruction->wide ? "wide " : "", info->name);
    switch (info->format) {
    case FORMAT_NONE:
    case FORMAT_WIDE: break;
    case FORMAT_BYTE:
    case FORMAT_SHORT: fprintf(out, " %" PRId32, instruction->value); break;
    case FORMAT_LOCAL: fprintf(out, " %u", instruction->index); break;
    case FORMAT_INCREMENT: fprintf(out, " %u, %" PRId32, instruction->index, instruction->value); break;
    case FORMAT_BRANCH:
    case FORMAT_BRANCH4: fprintf(out, " %" PRId64, instruction->target); break;
    case FORMAT_TABLESWITCH:
    case FORMAT_LOOKUPSWITCH: print_switch(out, instruction); break;
    case FORMAT_ARRAY_TYPE: print_array_type(out, instruction->value); break;
    case FORMAT_POOL1:
    case FORMAT_POOL:
    case FORMAT_DYNAMIC:
    case FORMAT_INTERFACE:
    case FORMAT_DIMENSIONS:
        fputc(' ', out);
        print_constant(out, file, instruction->index);
        if (info->format == FORMAT_INTERFACE || info->format == FORMAT_DIMENSIONS)
            fprintf(out, ", %" PRId32, instruction->value);
        break;
    }
}

/* By bit. */
typedef const char *const FlagNames[16];
static FlagNames class_flag_names = {
    [0] = "public", [4] = "final", "super", [10] = "abstract", [12] = "synthetic", "annotation", "enum"};
static FlagNames field_flag_names = {"public",         "private",   "protected",        "static",     "final",
                                     [6] = "volatile", "transient", [12] = "synthetic", [14] = "enum"};
static FlagNames method_flag_names = {"public", "private", "protected", "static",          "final",  "synchronized",
                                      "bridge", "varargs", "native",    [10] = "abstract", "strict", "synthetic"};

static void print_flags(FILE *out, unsigned access, FlagNames names) {
    for (unsigned bit = 0; bit < 16; bit++)
        if ((access >> bit & 1) && names[bit]) fprintf(out, "%s ", names[bit]);
}

/* Writes the label and the constants, unless there are none. */
static void print_list(FILE *out, const ClassFile *file, const char *label, IndexList list) {
    for (uint32_t index = 0; index < list.count; index++) {
        fputs(index ? ", " : label, out);
        print_constant(out, file, list.items[index]);
    }
}

static void print_optional(FILE *out, const ClassFile *file, const char *label, uint16_t index) {
    print_list(out, file, label, (IndexList){&index, index != 0});
}

static void print_code(FILE *out, const ClassFile *file, const Code *code) {
    fprintf(out, "  max_stack %u, max_locals %u\n", code->max_stack, code->max_locals);
    Instruction instruction;
    for (uint32_t offset = 0; offset < code->code.length; offset += instruction.length) {
        fprintf(out, "%6" PRIu32 ": ", offset);
        if (!decode_instruction(code->code, offset, &instruction)) {
            fputs("not an instruction:", out);
            while (offset < code->code.length) fprintf(out, " %02x", code->code.data[offset++]);
            fputc('\n', out);
            break;
        }
        print_instruction(out, file, &instruction);
        fputc('\n', out);
    }
    for (const ExceptionHandler *row = code->handlers; row < code->handlers + code->handler_count; row++) {
        fputs(row->catch_type ? "  catch" : "  catch any", out);
        print_optional(out, file, " ", row->catch_type);
        fprintf(out, " from %u to %u at %u\n", row->start, row->end, row->handler);
    }
}

void print_method(FILE *out, const ClassFile *file, const MethodInfo *method) {
    print_flags(out, method->access, method_flag_names);
    fputs("method ", out);
    print_name_and_type(out, method->name, method->descriptor);
    print_list(out, file, " throws ", method->exceptions);
    fputc('\n', out);
    if (method->code) print_code(out, file, method->code);
}

static void print_field(FILE *out, const ClassFile *file, const FieldInfo *field) {
    print_flags(out, field->access, field_flag_names);
    fputs("field ", out);
    print_name_and_type(out, field->name, field->descriptor);
    print_optional(out, file, " = ", field->constant_value);
    fputc('\n', out);
}

static void print_class_header(FILE *out, const ClassFile *file) {
    print_flags(out, file->access, class_flag_names);
    fputs(file->access & ACC_INTERFACE ? "interface " : "class ", out);
    print_text(out, file->name);
    print_optional(out, file, " extends ", file->super_class);
    print_list(out, file, " implements ", file->interfaces);
    fprintf(out, "\n  version %u.%u", file->major_version, file->minor_version);
    print_list(out, file, "\n  permits ", file->permitted_subclasses);
    print_optional(out, file, "\n  nest host ", file->nest_host);
    print_list(out, file, "\n  nest members ", file->nest_members);
    for (uint32_t index = 0; index < file->record_component_count; index++) {
        fputs("\n  record component ", out);
        print_name_and_type(out, file->record_components[index].name, file->record_components[index].descriptor);
    }
    for (uint32_t index = 0; index < file->bootstrap_count; index++) {
        fprintf(out, "\n  bootstrap %" PRIu32 ": ", index);
        print_constant(out, file, file->bootstraps[index].method_handle);
        print_list(out, file, " with ", file->bootstraps[index].arguments);
    }
    fputc('\n', out);
}

void print_class(FILE *out, const ClassFile *file) {
    print_class_header(out, file);
    if (file->field_count) fputc('\n', out);
    for (uint32_t index = 0; index < file->field_count; index++) print_field(out, file, &file->fields[index]);
    for (uint32_t index = 0; index < file->method_count; index++) {
        fputc('\n', out);
        print_method(out, file, &file->methods[index]);
    }
}
