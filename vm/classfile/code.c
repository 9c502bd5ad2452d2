#include "vm/classfile/code.h"

#include "vm/classfile/attributes.h"
#include "vm/classfile/debug_tables.h"

static bool check_handler(Parser *parser, const Code *code, const ExceptionHandler *handler) {
    if (handler->start >= handler->end || handler->end > code->code.length)
        return REJECT(parser, handler_range, "Illegal exception table range %u to %u", handler->start, handler->end);
    if (handler->handler >= code->code.length)
        return REJECT(parser, handler_offset, "Illegal exception table handler %u", handler->handler);
    return REQUIRE(parser, !handler->catch_type || has_tag(parser, handler->catch_type, CONSTANT_Class), catch_type,
                   "Catch type %u in exception table is not a class", handler->catch_type);
}

static bool parse_handlers(Parser *parser, Reader *body, Code *code) {
    if (!take_count(parser, body, 8, &code->handler_count)) return false;
    ExceptionHandler *handlers = ARENA_NEW(parser->arena, ExceptionHandler, code->handler_count);
    code->handlers = handlers;
    for (ExceptionHandler *handler = handlers; handler < handlers + code->handler_count; handler++) {
        const uint8_t *at = take_bytes(body, 8).data;
        *handler = (ExceptionHandler){read_u2(at), read_u2(at + 2), read_u2(at + 4), read_u2(at + 6)};
        if (!check_handler(parser, code, handler)) return false;
    }
    return true;
}

bool parse_code(Parser *parser, Reader body, MethodInfo *method) {
    Code *code = ARENA_NEW(parser->arena, Code, 1);
    method->code = code;
    if (!can_read(parser, &body, 8)) return false;
    code->max_stack = take_u2(&body);
    code->max_locals = take_u2(&body);
    uint32_t length = take_u4(&body);
    if (!fits_locals(parser, code, method->argument_slots))
        return REJECT(parser, arguments_fit_locals, "Arguments can't fit into locals of method %s", method->name);
    if (length == 0 || length > UINT16_MAX) return REJECT(parser, code_length, "Invalid method Code length %u", length);
    if (!can_read(parser, &body, length)) return false;
    code->code = take_bytes(&body, length);

    Attributes attributes;
    if (!parse_handlers(parser, &body, code) || !parse_attributes(parser, &body, IN_CODE, &attributes)) return false;
    code->attributes = attributes.table;
    code->has_variables = has_attribute(&attributes, ATTRIBUTE_LocalVariableTable) ||
                          has_attribute(&attributes, ATTRIBUTE_LocalVariableTypeTable);
    /* HotSpot takes a StackMapTable without a body for an absent one. */
    Bytes stack_map = attribute_body(&attributes, ATTRIBUTE_StackMapTable);
    if (stack_map.length > 0) code->stack_map = stack_map;
    return is_used_up(parser, &body) && (is_trusted(parser) || check_debug_tables(parser, code));
}
