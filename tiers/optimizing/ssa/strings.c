/* Reads a string's length and characters. */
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
    return rh_call_host(b, RH_HELPER_NEW_CHARACTER, RH_REFS(rh_frame(b), code_unit));
}
