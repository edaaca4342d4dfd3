/* Reads a string's length and characters, and compares strings of one character. */
#include <string.h>

#include "tiers/optimizing/ssa/ssa.h"

rh_ref rh_flat_text(rh_builder *b, rh_ref value)
{
    if (rh_is_only(b, value, RH_TYPE_BIT(STRING)))
        return rh_expect(b, value, RH_TYPE_BIT(STRING));
    rh_ref text = rh_call_host(b, RH_HELPER_FLATTEN, RH_REFS(value, rh_frame(b)));
    rh_check(b, rh_compare(b, RH_NOT_EQUAL, text, rh_word(b, NULL)), RH_REASON_type);
    return text;
}

rh_ref rh_string_length(rh_builder *b, rh_ref string)
{
    rh_ref word = rh_load_int(b, RH_32, string, b->layout->string_length, RH_MEMORY_CONSTANT);
    return rh_int_op(b, RH_IR_and, word, rh_int(b, INT32_MAX));
}

rh_ref rh_code_unit(rh_builder *b, rh_ref string, rh_ref index)
{
    return rh_emit(b,
                   (rh_node){.op = RH_IR_character, .representation = RH_INT, .high = UINT16_MAX},
                   RH_REFS(string, index));
}

rh_ref rh_character_string(rh_builder *b, rh_ref code_unit)
{
    rh_node node = {.op = RH_IR_character_string,
                    .representation = RH_POINTER,
                    .types = RH_TYPE_BIT(STRING),
                    .reason = RH_REASON_memory};
    return rh_emit(b, node, RH_REFS(rh_word(b, b->scope->function->realm), code_unit));
}

/* Zero unless the value is a character that was read from a string. */
static rh_ref unit_that_was_read(const rh_builder *b, rh_ref value)
{
    rh_ref unit = rh_info(b, value).op == RH_IR_character_string ? rh_input(b, value, 1) : 0;
    return unit && rh_info(b, unit).op == RH_IR_character ? unit : 0;
}

/* NULL unless the value is a constant with this many narrow characters, which it holds itself. */
static const uint8_t *characters_of_constant(const rh_builder *b, rh_ref value, size_t count)
{
    const rh_layout *layout = b->layout;
    rh_node node = rh_info(b, value);
    if (node.op != RH_IR_constant || node.types != RH_TYPE_BIT(STRING))
        return NULL;
    const uint8_t *string = (const uint8_t *)(intptr_t)node.imm;
    uint32_t length;
    memcpy(&length, string + layout->string_length, sizeof(length));
    bool is_so = length == count && !(string[layout->string_kind] & layout->string_kind_mask);
    return is_so ? string + layout->string_characters : NULL;
}

bool rh_is_constant_text(const rh_builder *b, rh_ref value, const char *text)
{
    const uint8_t *characters = characters_of_constant(b, value, strlen(text));
    return characters && !memcmp(characters, text, strlen(text));
}

/* Zero unless the value is such a constant with one character. */
static rh_ref unit_of_constant(rh_builder *b, rh_ref value)
{
    const uint8_t *characters = characters_of_constant(b, value, 1);
    return characters ? rh_int(b, *characters) : 0;
}

rh_ref rh_try_compare_characters(rh_builder *b, rh_condition condition, rh_ref left, rh_ref right)
{
    rh_ref left_unit = unit_that_was_read(b, left);
    rh_ref right_unit = unit_that_was_read(b, right);
    if (!left_unit && right_unit)
        left_unit = unit_of_constant(b, left);
    else if (left_unit && !right_unit)
        right_unit = unit_of_constant(b, right);
    return left_unit && right_unit ? rh_compare(b, condition, left_unit, right_unit) : 0;
}
