/* Names inside a `with`, and the references through which they are assigned. */
#include "tiers/optimizing/builder/builder.h"

RH_ASSERT_CONSECUTIVE(RH_WITH_OTHER, RH_WITH_GET, RH_WITH_REFERENCE, RH_WITH_METHOD);

/* A check may make it known. */
static const rh_shape *shape_of_operand(rh_builder *b)
{
    const rh_with_cache *cache = rh_instruction_data(b->scope->instruction);
    rh_ref object = rh_operand_at(b, 0);
    const rh_shape *shape = rh_known_shape(b, object);
    return shape || rh_is_virtual(b, object) || rh_has_seen(b, RH_SEEN_SLOW) ? shape : cache->shape;
}

/* Returns false if it has built no more than checks. */
static bool try_with(rh_builder *b)
{
    const rh_instruction *instruction = b->scope->instruction;
    const rh_with_cache *cache = rh_instruction_data(instruction);
    if (instruction->b == RH_WITH_OTHER || instruction->b > RH_WITH_METHOD || !rh_may_guess(b))
        return false;
    uint32_t name = b->host->name_of(b->compilation, cache->name);
    const rh_shape *shape = shape_of_operand(b);
    bool is_bound;
    if (!name || !shape || !b->host->assume_binding(b->compilation, name, shape, &is_bound))
        return false;
    rh_ref object = rh_expect_object(b, rh_operand_at(b, 0));
    rh_check_equal(b, rh_shape_of(b, object), rh_word(b, shape), RH_REASON_shape);
    if (!is_bound)
        return true;
    rh_ref result = rh_constant(b, cache->name);
    if (instruction->b != RH_WITH_REFERENCE && !rh_try_data_access(b, object, name, 0, &result))
        return false;
    rh_first_operand(b)[instruction->b != RH_WITH_GET] = result;
    rh_go_to(b, (uint32_t)instruction->a);
    return true;
}

void rh_build_with(rh_builder *b)
{
    if (!try_with(b))
        rh_build_generic_branch(b);
}

void rh_build_new_reference(rh_builder *b)
{
    const rh_instruction *instruction = b->scope->instruction;
    uint32_t index = (uint32_t)instruction->a;
    bool is_slot = instruction->opcode == RH_OP_SLOT_REFERENCE;
    if (!rh_may_guess(b)) {
        if (is_slot)
            rh_move_to_frame(b, index);
        rh_build_generic(b);
        return;
    }
    rh_thing reference = {
        .kind = RH_VIRTUAL_REFERENCE,
        .descriptor = instruction,
        .site = instruction,
        .count = 1,
        .parts = {is_slot ? rh_cell_of_slot(b, index) : rh_cell_of_closure(b, index)}};
    rh_ref base = rh_new_thing(b, reference);
    rh_first_operand(b)[0] = base;
    rh_finish(b, rh_data_constant(b));
}

static bool try_use_reference(rh_builder *b, rh_ref value, rh_ref *loaded)
{
    rh_ref base = rh_best(b, rh_first_operand(b)[0]);
    const rh_thing *reference = rh_thing_of(b, base);
    if (!reference || reference->kind != RH_VIRTUAL_REFERENCE) {
        uint32_t name = rh_constant_key_name(b, rh_best(b, rh_first_operand(b)[1]));
        return name && rh_try_data_access(b, base, name, value, loaded);
    }
    rh_variable variable = rh_variable_in(b, reference->parts[0], !value);
    if (value) {
        rh_write_variable(b, &variable, value);
        return true;
    }
    *loaded = rh_read_variable(b, &variable);
    rh_check(b, rh_not(b, rh_has_type(b, *loaded, RH_TYPE_BIT(UNINITIALIZED))),
             RH_REASON_uninitialized);
    return true;
}

void rh_build_use_reference(rh_builder *b)
{
    bool is_store = b->scope->instruction->opcode == RH_OP_PUT_REFERENCE;
    rh_ref loaded = 0;
    if (rh_may_guess(b) && try_use_reference(b, is_store ? rh_operand_at(b, 0) : 0, &loaded))
        rh_finish(b, loaded);
    else
        rh_build_generic(b);
}
