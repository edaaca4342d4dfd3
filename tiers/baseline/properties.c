/* Named properties and elements. */
#include "tiers/baseline/baseline.h"

/* Leaves the object in KEPT, or goes to the generic form. */
static void require_object(rh_baseline *c, const rh_slow_path *slow)
{
    rh_require_tag(c, &slow->operands[0], RH_TYPE_OBJECT, slow->generic);
    rh_move(c->m, RH_64, rh_reg(KEPT), rh_place_of_stacked(&slow->operands[0]).payload);
}

static void release_receiver(rh_baseline *c, const rh_slow_path *slow)
{
    rh_place receiver = {rh_reg(KEPT), rh_imm(rh_tag(c, RH_TYPE_OBJECT))};
    if (rh_is_owned(&slow->operands[0]))
        rh_emit_release(c->m, c->layout, receiver, COUNTING, false);
}

/* A load that keeps its receiver leaves it in the frame, as the generic form does. */
static rh_slow_path *start_load(rh_baseline *c, rh_second_try *second_try)
{
    uint32_t pops = c->instruction->pops;
    rh_free_accumulator(c, pops);
    if (c->instruction->pushes == 2)
        rh_store_operand(c, c->depth - pops);
    return rh_new_slow_path(c, second_try);
}

static void finish_load(rh_baseline *c, const rh_slow_path *slow)
{
    bool keeps_receiver = c->instruction->pushes == 2;
    if (!keeps_receiver)
        release_receiver(c, slow);
    rh_bind(c->m, slow->done);
    rh_forget(c, c->instruction->pops - keeps_receiver);
    rh_push(c, IN_ACCUMULATOR, ANY_TAG);
}

static void load_from(rh_baseline *c, rh_operand address)
{
    rh_move_value(c->m, rh_accumulator(), rh_place_at(address));
    rh_emit_retain(c->m, c->layout, rh_accumulator(), COUNTING);
}

void rh_emit_get_field(rh_baseline *c)
{
    const rh_stacked *receiver = rh_peek(c, 0);
    bool leaves_receiver = c->instruction->pushes == 2;
    rh_helper helper = leaves_receiver         ? RH_HELPER_LOAD_METHOD
                       : rh_is_owned(receiver) ? RH_HELPER_LOAD_FIELD_OF_OWNED
                                               : RH_HELPER_LOAD_FIELD;
    rh_blank_operands(c, 1);
    rh_move_value(c->m, rh_accumulator(), rh_place_of_stacked(receiver));
    if (leaves_receiver && receiver->where != IN_FRAME) {
        if (!rh_is_owned(receiver))
            rh_emit_retain(c->m, c->layout, rh_accumulator(), COUNTING);
        int8_t tag = receiver->tag;
        rh_forget(c, 1);
        rh_push(c, IN_ACCUMULATOR, tag);
        rh_store_operand(c, c->depth - 1);
    }
    rh_load_address(c->m, RH_REG_ARGUMENT_0, rh_data(c, rh_instruction_data(c->instruction)));
    rh_move(c->m, RH_64, rh_reg(RH_REG_ARGUMENT_3), rh_position_of(c, c->instruction));
    rh_call_helper(c->m, helper);
    rh_forget(c, !leaves_receiver);
    rh_push(c, IN_ACCUMULATOR, ANY_TAG);
}

static void search_cache(rh_baseline *c, const rh_slow_path *slow)
{
    rh_load_address(c->m, RH_REG_ARGUMENT_0, rh_data(c, rh_instruction_data(slow->instruction)));
    rh_move(c->m, RH_64, rh_reg(RH_REG_ARGUMENT_1), rh_reg(KEPT));
    rh_call_helper(c->m, RH_HELPER_FIND_WRITABLE_SLOT);
    rh_move(c->m, RH_64, rh_reg(TEMP_0), rh_reg(RH_REG_RESULT_0));
    rh_branch(c->m, RH_NOT_EQUAL, RH_64, rh_reg(TEMP_0), rh_imm(0), slow->resume);
}

void rh_emit_put_field(rh_baseline *c)
{
    const rh_property_cache *cache = rh_instruction_data(c->instruction);
    rh_slow_path *slow = rh_new_slow_path(c, search_cache);
    require_object(c, slow);
    rh_branch(c->m, RH_NOT_EQUAL, RH_64, rh_mem(KEPT, c->layout->object_shape),
              rh_data(c, &cache->fast_shape), slow->start);
    rh_compute(c->m, RH_ADD, RH_64, TEMP_0, rh_mem(KEPT, c->layout->object_properties),
               rh_data(c, &cache->fast_data));
    rh_bind(c->m, slow->resume);
    rh_replace_at(c, rh_mem(TEMP_0, 0), &slow->operands[1]);
    release_receiver(c, slow);
    rh_bind(c->m, slow->done);
    rh_forget(c, 2);
}

static void require_array(rh_baseline *c, rh_label otherwise)
{
    rh_branch(c->m, RH_NOT_EQUAL, RH_16, rh_mem(KEPT, c->layout->object_class),
              rh_imm(c->layout->element_classes[RH_ELEMENTS_ARRAY]), otherwise);
}

void rh_emit_get_length(rh_baseline *c)
{
    rh_slow_path *slow = start_load(c, NULL);
    require_object(c, slow);
    require_array(c, slow->generic);
    rh_move(c->m, RH_64, rh_reg(TEMP_0), rh_mem(KEPT, c->layout->object_properties));
    rh_move_value(c->m, rh_accumulator(), rh_place_at(rh_mem(TEMP_0, c->layout->array_length)));
    finish_load(c, slow);
}

/* Leaves the element's address in TEMP_0. The second try gets objects that are not arrays. */
static void find_element(rh_baseline *c, const rh_slow_path *slow)
{
    rh_require_tag(c, &slow->operands[1], RH_TYPE_INT, slow->generic);
    require_object(c, slow);
    require_array(c, slow->start);
    rh_payload_in(c, &slow->operands[1], RH_32, TEMP_0);
    rh_branch(c->m, RH_ABOVE_EQUAL, RH_32, rh_reg(TEMP_0), rh_mem(KEPT, c->layout->array_count),
              slow->generic);
    rh_compute(c->m, RH_SHIFT_LEFT, RH_64, TEMP_0, rh_reg(TEMP_0), rh_imm(4));
    rh_compute(c->m, RH_ADD, RH_64, TEMP_0, rh_reg(TEMP_0),
               rh_mem(KEPT, c->layout->array_elements));
}

static void pass_element(rh_baseline *c, const rh_slow_path *slow)
{
    rh_load_address(c->m, RH_REG_ARGUMENT_0, rh_data(c, slow->instruction));
    rh_move(c->m, RH_64, rh_reg(RH_REG_ARGUMENT_1), rh_reg(KEPT));
    rh_payload_in(c, &slow->operands[1], RH_32, RH_REG_ARGUMENT_2);
}

static void load_typed(rh_baseline *c, const rh_slow_path *slow)
{
    pass_element(c, slow);
    rh_call_helper(c->m, RH_HELPER_LOAD_TYPED);
    rh_branch(c->m, RH_EQUAL, RH_32, rh_reg(RH_REG_RESULT_1), rh_imm(rh_tag(c, RH_TYPE_EXCEPTION)),
              slow->generic);
    rh_move_value(c->m, rh_accumulator(), rh_place_in(RH_REG_RESULT_0, RH_REG_RESULT_1));
    rh_jump(c->m, slow->resume);
}

void rh_emit_get_element(rh_baseline *c)
{
    rh_slow_path *slow = start_load(c, load_typed);
    find_element(c, slow);
    load_from(c, rh_mem(TEMP_0, 0));
    rh_bind(c->m, slow->resume);
    finish_load(c, slow);
}

static void store_typed(rh_baseline *c, const rh_slow_path *slow)
{
    pass_element(c, slow);
    rh_move_value(c->m, rh_place_in(RH_REG_ARGUMENT_3, RH_REG_ARGUMENT_4),
                  rh_place_of_stacked(&slow->operands[2]));
    rh_call_helper(c->m, RH_HELPER_STORE_TYPED);
    rh_branch(c->m, RH_NOT_EQUAL, RH_32, rh_reg(RH_REG_RESULT_0), rh_imm(0), slow->resume);
}

void rh_emit_put_element(rh_baseline *c)
{
    rh_slow_path *slow = rh_new_slow_path(c, store_typed);
    find_element(c, slow);
    rh_replace_at(c, rh_mem(TEMP_0, 0), &slow->operands[2]);
    rh_bind(c->m, slow->resume);
    release_receiver(c, slow);
    rh_bind(c->m, slow->done);
    rh_forget(c, 3);
}

/* Conversions that do nothing in the usual case. */
void rh_emit_conversion(rh_baseline *c)
{
    uint32_t count = c->instruction->pops;
    rh_free_accumulator(c, count);
    if (count == 2)
        rh_store_operand(c, c->depth - 2);
    rh_slow_path *slow = rh_new_slow_path(c, NULL);
    bool wants_key = c->instruction->opcode == RH_OP_TO_KEY;
    if (count == 2)
        rh_require_tag(c, &slow->operands[0], RH_TYPE_OBJECT, slow->start);
    rh_require_tag(c, &slow->operands[count - 1], wants_key ? RH_TYPE_INT : RH_TYPE_OBJECT,
                   slow->start);
    rh_hand_over(c, rh_accumulator(), &slow->operands[count - 1]);
    rh_bind(c->m, slow->done);
    rh_forget(c, 1);
    rh_push(c, IN_ACCUMULATOR, ANY_TAG);
}
