/* Builds `variable += text` so that the variable lets go of its string first. The host can then
 * append in place if nothing else holds that string. */
#include "tiers/optimizing/builder/builder.h"

/* The addition may throw, so nothing must be able to read the variable after that. */
static bool may_let_go(const rh_builder *b, uint32_t slot)
{
    const rh_function *function = b->scope->function;
    uint32_t index = (uint32_t)(b->scope->instruction - function->instructions);
    return (rh_seen_types(b, 0) & RH_TYPES_TEXT) && b->scope->slots[slot] &&
           !(function->slot_flags[slot] & RH_SLOT_SHARED) &&
           (!function->handlers || function->handlers[index] == RH_NO_INSTRUCTION);
}

static rh_ref append(rh_builder *b, uint32_t slot, rh_ref text, rh_ref suffix, uint32_t types)
{
    b->scope->slots[slot] = rh_empty(b, RH_TYPE_UNDEFINED);
    b->known.checkpoint = 0;
    rh_emit_generic(b, RH_HELPER_UPDATE_OPERAND, RH_REFS(text, suffix), true);
    return rh_generic_result(b, 0, types);
}

static bool duplicates_top(const rh_instruction *instruction)
{
    return instruction->opcode == RH_OP_SHUFFLE && instruction->pops == 1 &&
           instruction->pushes == 2;
}

rh_ref rh_try_append_operand(rh_builder *b, uint32_t types)
{
    /* A function never ends with an addition or a shuffle. */
    const rh_instruction *store = b->scope->instruction + 1;
    store += duplicates_top(store);
    uint32_t slot = (uint32_t)store->a;
    rh_ref text = rh_operand_at(b, 1);
    if (store->opcode != RH_OP_PUT_SLOT || store->b == RH_CHECK_UNINITIALIZED ||
        !may_let_go(b, slot) || rh_best(b, b->scope->slots[slot]) != rh_best(b, text))
        return 0;
    return append(b, slot, text, rh_operand_at(b, 0), types);
}

rh_ref rh_try_append_to_slot(rh_builder *b)
{
    uint32_t slot = (uint32_t)b->scope->instruction->a;
    if (!may_let_go(b, slot) || !rh_may_guess(b) || (rh_seen_types(b, 0) & RH_TYPE_BIT(OBJECT)))
        return 0;
    rh_ref operands[] = {rh_best(b, b->scope->slots[slot]), rh_operand_at(b, 0)};
    uint32_t types = RH_TYPES_TEXT | RH_TYPES_NUMBER | RH_TYPE_BIT(OTHER);
    for (uint32_t i = 0; i < RH_COUNT_OF(operands); i++) {
        if (rh_is_only(b, operands[i], RH_TYPE_BIT(OBJECT)))
            return 0;
        if (rh_is_only(b, operands[i], RH_TYPES_TEXT))
            types = RH_TYPES_TEXT;
    }
    for (uint32_t i = 0; i < RH_COUNT_OF(operands); i++)
        rh_check(b, rh_not(b, rh_has_type(b, operands[i], RH_TYPE_BIT(OBJECT))), RH_REASON_type);
    return append(b, slot, operands[0], operands[1], types);
}
