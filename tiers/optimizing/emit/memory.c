/* Loads, stores and reference counts. */
#include "tiers/optimizing/emit/emitter.h"

/* From a base and, if `count` is two, an index of values. */
static rh_operand address_of(rh_emitter *e, uint32_t count)
{
    rh_register base = rh_use_register(e, rh_input_at(e, 0));
    if (count == 1)
        return rh_mem(base, e->node->imm);
    rh_register index = rh_use_register(e, rh_input_at(e, 1));
    rh_register doubled = rh_temporary(e);
    rh_load_address(e->m, doubled, rh_indexed(index, index, 0, 0));
    return rh_indexed(base, doubled, 3, e->node->imm);
}

/* Whether the next node is the load's only user, and can as well read the memory itself: a check of
 * its tag, or a comparison. */
static bool is_worth_folding(rh_emitter *e)
{
    const rh_node *load = e->node;
    const rh_node *next = rh_node_at(e->graph, load->next);
    bool compares =
        (next->op == RH_IR_check || next->op == RH_IR_branch) && next->test == RH_IR_compare;
    bool suits = load->representation == RH_VALUE
                     ? rh_is_view(next)
                     : compares && load->width == rh_compared_width(e->graph, next);
    return suits && load->op == RH_IR_load && rh_is_enabled(e->job, RH_PASS_LOAD_FOLDING) &&
           rh_is_used_up_by(e, e->ref, load->next);
}

/* The payload's register serves for the scaled index first. */
static void load_element(rh_emitter *e)
{
    rh_register base = rh_use_register(e, rh_input_at(e, 0));
    rh_register index = rh_use_register(e, rh_input_at(e, 1));
    rh_register payload = rh_define(e, rh_payload_half(e->ref), false);
    rh_register tag = rh_define(e, rh_tag_half(e->ref), false);
    rh_place element = rh_place_at(rh_indexed(base, payload, 3, e->node->imm));
    rh_load_address(e->m, payload, rh_indexed(index, index, 0, 0));
    rh_move(e->m, RH_64, rh_reg(tag), element.tag);
    rh_move(e->m, RH_64, rh_reg(payload), element.payload);
}

void rh_emit_load(rh_emitter *e)
{
    const rh_node *node = e->node;
    if (is_worth_folding(e)) {
        e->folded_address = address_of(e, node->inputs.count);
        e->folded = e->ref;
        e->job->counters[RH_COUNTER_loads_folded]++;
        return;
    }
    if (node->representation == RH_VALUE && node->inputs.count == 2) {
        load_element(e);
        return;
    }
    rh_operand address = address_of(e, node->inputs.count);
    if (node->representation != RH_VALUE) {
        rh_move(e->m, (rh_width)node->width, rh_reg(rh_define(e, rh_payload_half(e->ref), true)),
                address);
        return;
    }
    rh_register tag = rh_define(e, rh_tag_half(e->ref), false);
    rh_register payload = rh_define(e, rh_payload_half(e->ref), true);
    rh_move(e->m, RH_64, rh_reg(tag), rh_place_at(address).tag);
    rh_move(e->m, RH_64, rh_reg(payload), address);
}

static void free_value(rh_emitter *e, rh_place value)
{
    bool has_floats = e->now.occupied & RH_FLOAT_REGISTERS;
    rh_call_helper_with_pair(e->m, has_floats ? RH_HELPER_FREE_KEEPING_FLOATS : RH_HELPER_FREE,
                             value.payload, value.tag);
}

/* The payload is in a register, and the value is known to be counted. */
static void release(rh_emitter *e, rh_place value, rh_label done)
{
    rh_label dies = rh_new_label(e->m);
    rh_count_down(e->m, rh_mem(value.payload.reg, e->layout->reference_count), 1, RH_LESS_EQUAL,
                  dies);
    rh_detour detour = rh_begin_detour(e, dies);
    free_value(e, value);
    rh_jump(e->m, done);
    rh_end_detour(e, detour);
}

void rh_emit_store(rh_emitter *e)
{
    const rh_node *node = e->node;
    rh_ref input = rh_input_at(e, node->inputs.count - 1);
    rh_operand address = address_of(e, node->inputs.count - 1);
    if (node->width) {
        rh_move(e->m, (rh_width)node->width, address, rh_use(e, input));
        return;
    }
    rh_place value = rh_use_value(e, input);
    if (node->op == RH_IR_store) {
        rh_move_value(e->m, rh_place_at(address), value);
        return;
    }
    rh_register old_payload = rh_temporary(e);
    rh_place old = rh_place_in(old_payload, rh_temporary(e));
    rh_label done = rh_new_label(e->m);
    rh_move_value(e->m, old, rh_place_at(address));
    rh_move_value(e->m, rh_place_at(address), value);
    if (rh_may_be_counted(rh_node_at(e->graph, input))) {
        rh_branch(e->m, RH_GREATER_EQUAL, RH_32, old.tag, rh_imm(0), done);
        release(e, old, done);
    } else {
        /* A place that is given a number has seldom held anything else. */
        rh_label counted = rh_new_label(e->m);
        rh_branch(e->m, RH_LESS, RH_32, old.tag, rh_imm(0), counted);
        rh_detour detour = rh_begin_detour(e, counted);
        release(e, old, done);
        rh_jump(e->m, done);
        rh_end_detour(e, detour);
    }
    rh_bind(e->m, done);
}

void rh_emit_count(rh_emitter *e)
{
    rh_ref input = rh_input_at(e, 0);
    rh_place value = rh_use_value(e, input);
    if (value.tag.kind == RH_OPERAND_IMMEDIATE && value.tag.value >= 0)
        return;
    value.payload = rh_reg(rh_use_register(e, input));
    if (e->node->op == RH_IR_retain) {
        rh_emit_retain(e->m, e->layout, value, RH_NO_REGISTER);
        return;
    }
    rh_label done = rh_new_label(e->m);
    if (value.tag.kind != RH_OPERAND_IMMEDIATE)
        rh_branch(e->m, RH_GREATER_EQUAL, RH_32, value.tag, rh_imm(0), done);
    release(e, value, done);
    rh_bind(e->m, done);
}

static unsigned size_shift(rh_element_kind kind)
{
    if (kind <= RH_ELEMENTS_UINT8_CLAMPED)
        return 0;
    return kind <= RH_ELEMENTS_UINT16 ? 1 : kind == RH_ELEMENTS_FLOAT64 ? 3 : 2;
}

static void store_typed(rh_emitter *e, rh_element_kind kind, rh_operand address)
{
    if (kind == RH_ELEMENTS_FLOAT32)
        rh_store_single(e->m, address, rh_use_register(e, rh_input_at(e, 2)));
    else if (kind == RH_ELEMENTS_FLOAT64)
        rh_move_bits(e->m, address, rh_use(e, rh_input_at(e, 2)));
    else
        rh_move(e->m, (rh_width)(1 << size_shift(kind)), address, rh_use(e, rh_input_at(e, 2)));
}

void rh_emit_typed_access(rh_emitter *e)
{
    rh_element_kind kind = (rh_element_kind)e->node->imm;
    rh_width width = (rh_width)(1 << size_shift(kind));
    rh_register data = rh_use_register(e, rh_input_at(e, 0));
    rh_operand address = rh_indexed(data, rh_use_register(e, rh_input_at(e, 1)),
                                    e->node->flags & RH_NODE_BYTEWISE ? 0 : size_shift(kind), 0);
    if (e->node->op == RH_IR_store_typed) {
        store_typed(e, kind, address);
        return;
    }
    rh_register result = rh_define(e, rh_payload_half(e->ref), true);
    if (kind == RH_ELEMENTS_FLOAT32)
        rh_load_single(e->m, result, address);
    else if (kind == RH_ELEMENTS_FLOAT64)
        rh_move_bits(e->m, rh_reg(result), address);
    else if (kind == RH_ELEMENTS_INT8 || kind == RH_ELEMENTS_INT16)
        rh_load_signed(e->m, width, result, address);
    else
        rh_move(e->m, width, rh_reg(result), address);
}

void rh_emit_character(rh_emitter *e)
{
    const rh_layout *layout = e->layout;
    rh_register string = rh_use_register(e, rh_input_at(e, 0));
    rh_register index = rh_use_register(e, rh_input_at(e, 1));
    rh_register result = rh_define(e, rh_payload_half(e->ref), false);
    rh_label elsewhere = rh_new_label(e->m);
    rh_label wide = rh_new_label(e->m);
    rh_label wide_slice = rh_new_label(e->m);
    rh_label done = rh_new_label(e->m);
    rh_detour detour = rh_begin_detour(e, elsewhere);
    /* A slice has its parent in place of characters, and then its offset in bytes. */
    int32_t characters = layout->string_characters;
    rh_move(e->m, RH_32, rh_reg(result), rh_mem(string, characters + (int32_t)sizeof(void *)));
    rh_compute(e->m, RH_ADD, RH_64, result, rh_reg(result), rh_mem(string, characters));
    rh_branch(e->m, RH_LESS, RH_32, rh_mem(string, layout->string_length), rh_imm(0), wide_slice);
    rh_move(e->m, RH_8, rh_reg(result), rh_indexed(result, index, 0, characters));
    rh_jump(e->m, done);
    rh_bind(e->m, wide_slice);
    rh_move(e->m, RH_16, rh_reg(result), rh_indexed(result, index, 1, characters));
    rh_jump(e->m, done);
    rh_bind(e->m, wide);
    rh_move(e->m, RH_16, rh_reg(result), rh_indexed(string, index, 1, layout->string_characters));
    rh_jump(e->m, done);
    rh_end_detour(e, detour);
    rh_branch(e->m, RH_ANY_BITS, RH_8, rh_mem(string, layout->string_kind),
              rh_imm(layout->string_kind_mask), elsewhere);
    rh_branch(e->m, RH_LESS, RH_32, rh_mem(string, layout->string_length), rh_imm(0), wide);
    rh_move(e->m, RH_8, rh_reg(result), rh_indexed(string, index, 0, layout->string_characters));
    rh_bind(e->m, done);
}

void rh_emit_character_string(rh_emitter *e)
{
    enum {
        POINTER_SCALE = 3,
    };
    const rh_layout *layout = e->layout;
    int64_t realm = rh_node_at(e->graph, rh_input_at(e, 0))->imm;
    rh_register unit = rh_use_register(e, rh_input_at(e, 1));
    rh_register result = rh_define(e, rh_payload_half(e->ref), false);
    rh_label unshared = rh_new_label(e->m);
    rh_label done = rh_new_label(e->m);
    rh_detour detour = rh_begin_detour(e, unshared);
    rh_store_exit_position(e);
    rh_call_keeping_registers(e, RH_HELPER_NEW_CHARACTER,
                              (rh_operand[]){rh_reg(RH_REG_FRAME), rh_reg(unit)}, result);
    rh_branch(e->m, RH_EQUAL, RH_64, rh_reg(result), rh_imm(0), e->leaves);
    rh_jump(e->m, done);
    rh_end_detour(e, detour);
    rh_branch(e->m, RH_ABOVE_EQUAL, RH_32, rh_reg(unit), rh_imm(layout->realm_character_count),
              unshared);
    rh_move(e->m, RH_64, rh_reg(result), rh_imm(realm + layout->realm_characters));
    rh_move(e->m, RH_64, rh_reg(result), rh_indexed(result, unit, POINTER_SCALE, 0));
    rh_branch(e->m, RH_EQUAL, RH_64, rh_reg(result), rh_imm(0), unshared);
    rh_update(e->m, RH_ADD, RH_32, rh_mem(result, layout->reference_count), 1);
    rh_bind(e->m, done);
}

/* The code holds both shapes, so the old one's count cannot reach zero. */
void rh_emit_set_shape(rh_emitter *e)
{
    rh_register object = rh_use_register(e, rh_input_at(e, 0));
    rh_register shape = rh_temporary(e);
    for (uint32_t i = 1; i <= 2; i++) {
        rh_move(e->m, RH_64, rh_reg(shape), rh_use(e, rh_input_at(e, i)));
        rh_update(e->m, RH_ADD, RH_32, rh_mem(shape, e->layout->reference_count), i == 1 ? -1 : 1);
    }
    rh_move(e->m, RH_64, rh_mem(object, e->layout->object_shape), rh_reg(shape));
}

void rh_emit_reserve(rh_emitter *e)
{
    bool is_property = e->node->op == RH_IR_reserve_property;
    rh_register object = rh_use_register(e, rh_input_at(e, 0));
    rh_operand second = rh_use(e, rh_input_at(e, 1));
    rh_register temporary = rh_temporary(e);
    rh_label exit = rh_exit_label(e);
    rh_label grow = rh_new_label(e->m);
    rh_label done = rh_new_label(e->m);
    rh_detour detour = rh_begin_detour(e, grow);
    rh_call_keeping_registers(e, is_property ? RH_HELPER_GROW_PROPERTIES : RH_HELPER_GROW_ELEMENTS,
                              (rh_operand[]){rh_reg(RH_REG_FRAME), rh_reg(object), second},
                              temporary);
    rh_branch(e->m, RH_NOT_EQUAL, RH_64, rh_reg(temporary), rh_imm(0), done);
    rh_jump(e->m, exit);
    rh_end_detour(e, detour);
    if (is_property) {
        rh_move(e->m, RH_64, rh_reg(temporary), rh_mem(object, e->layout->object_properties));
        rh_branch(e->m, RH_LESS, RH_8, rh_mem(temporary, e->layout->properties_capacity),
                  rh_imm(e->node->imm), grow);
    } else {
        rh_branch(e->m, RH_ABOVE_EQUAL, RH_32, second, rh_mem(object, e->layout->array_capacity),
                  grow);
    }
    rh_bind(e->m, done);
}
