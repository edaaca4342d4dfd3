/* The operand stack as the compiler sees it. */
#include "tiers/baseline/baseline.h"

enum {
    /* Bounds the work of each instruction, however deep the stack is. */
    MAX_UNSTORED = 8,
};

static uint32_t slot_at(const rh_baseline *c, uint32_t position)
{
    return c->function->variable_count + position;
}

rh_stacked *rh_peek(rh_baseline *c, uint32_t distance)
{
    return &c->stack[c->depth - 1 - distance];
}

rh_place rh_place_of_stacked(const rh_stacked *operand)
{
    rh_place place =
        operand->where == IN_ACCUMULATOR ? rh_accumulator() : rh_slot_place(operand->slot);
    if (operand->where == AS_CONSTANT)
        place.payload = rh_imm((int64_t)operand->bits);
    if (operand->tag != ANY_TAG)
        place.tag = rh_imm(operand->tag);
    return place;
}

bool rh_is_owned(const rh_stacked *operand)
{
    return operand->where == IN_FRAME || operand->where == IN_ACCUMULATOR;
}

void rh_push(rh_baseline *c, rh_whereabouts where, int32_t tag)
{
    c->stack[c->depth] = (rh_stacked){(uint8_t)where, (int8_t)tag, slot_at(c, c->depth), 0};
    c->depth++;
}

static void make_way(rh_baseline *c)
{
    if (c->depth - c->stored >= MAX_UNSTORED)
        rh_store_operands(c, MAX_UNSTORED / 2);
}

void rh_push_constant(rh_baseline *c, rh_value value)
{
    make_way(c);
    rh_push(c, AS_CONSTANT, (int32_t)value.tag);
    /* The upper half of a small payload is not defined. */
    bool is_small = value.tag >= 0 && value.tag != rh_tag(c, RH_TYPE_FLOAT);
    rh_peek(c, 0)->bits = is_small ? (uint32_t)value.payload.bits : value.payload.bits;
}

void rh_push_variable(rh_baseline *c, uint32_t slot)
{
    make_way(c);
    rh_push(c, AS_VARIABLE, ANY_TAG);
    rh_peek(c, 0)->slot = slot;
}

void rh_forget(rh_baseline *c, uint32_t count)
{
    c->depth -= count;
    if (c->stored > c->depth)
        c->stored = c->depth;
    if (c->blanked > c->depth)
        c->blanked = c->depth;
}

void rh_release_stacked(rh_baseline *c, const rh_stacked *operand)
{
    if (rh_is_owned(operand))
        rh_emit_release(c->m, c->layout, rh_place_of_stacked(operand), COUNTING, false);
}

void rh_hand_over(rh_baseline *c, rh_place to, const rh_stacked *operand)
{
    rh_place from = rh_place_of_stacked(operand);
    bool goes_to_memory = to.payload.kind == RH_OPERAND_MEMORY;
    if (!rh_is_owned(operand) && goes_to_memory && (operand->tag == ANY_TAG || operand->tag < 0)) {
        rh_move(c->m, RH_64, rh_reg(COUNTING), from.payload);
        from.payload = rh_reg(COUNTING);
    }
    rh_move_value(c->m, to, from);
    if (!rh_is_owned(operand))
        rh_emit_retain(c->m, c->layout, goes_to_memory || operand->tag != ANY_TAG ? from : to,
                       COUNTING);
}

void rh_store_operand(rh_baseline *c, uint32_t position)
{
    rh_stacked *operand = &c->stack[position];
    if (operand->where == IN_FRAME)
        return;
    rh_hand_over(c, rh_slot_place(slot_at(c, position)), operand);
    operand->where = IN_FRAME;
    operand->slot = slot_at(c, position);
}

void rh_store_operands(rh_baseline *c, uint32_t except)
{
    for (; c->stored + except < c->depth; c->stored++)
        rh_store_operand(c, c->stored);
}

void rh_free_accumulator(rh_baseline *c, uint32_t except)
{
    for (uint32_t i = c->stored; i + except < c->depth; i++) {
        if (c->stack[i].where == IN_ACCUMULATOR)
            rh_store_operand(c, i);
    }
}

void rh_blank_operands(rh_baseline *c, uint32_t except)
{
    rh_free_accumulator(c, except);
    if (c->blanked < c->stored)
        c->blanked = c->stored;
    for (; c->blanked + except < c->depth; c->blanked++) {
        if (c->stack[c->blanked].where != IN_FRAME)
            rh_move(c->m, RH_32, rh_slot_place(slot_at(c, c->blanked)).tag,
                    rh_imm(rh_tag(c, RH_TYPE_UNDEFINED)));
    }
}

void rh_detach_from_variable(rh_baseline *c, uint32_t slot, uint32_t except)
{
    for (uint32_t i = c->stored; i + except < c->depth; i++) {
        if (c->stack[i].where == AS_VARIABLE && c->stack[i].slot == slot)
            rh_store_operand(c, i);
    }
}

void rh_reset_operands(rh_baseline *c, uint32_t depth)
{
    /* What is known of the tags held only on the way here. */
    c->depth = 0;
    while (c->depth < depth)
        rh_push(c, IN_FRAME, ANY_TAG);
    c->stored = depth;
    c->blanked = depth;
}

void rh_require_tag(rh_baseline *c, const rh_stacked *operand, rh_type type, rh_label otherwise)
{
    if (operand->tag == ANY_TAG)
        rh_branch(c->m, RH_NOT_EQUAL, RH_32, rh_place_of_stacked(operand).tag,
                  rh_imm(rh_tag(c, type)), otherwise);
    else if (operand->tag != rh_tag(c, type))
        rh_jump(c->m, otherwise);
}

rh_register rh_payload_in(rh_baseline *c, const rh_stacked *operand, rh_width width,
                          rh_register otherwise)
{
    if (operand->where == IN_ACCUMULATOR && width == RH_64)
        return ACCUMULATOR_PAYLOAD;
    rh_move(c->m, width, rh_reg(otherwise), rh_place_of_stacked(operand).payload);
    return otherwise;
}

static uint32_t source_of(const rh_instruction *shuffle, uint32_t result)
{
    return shuffle->pops - 1u - ((uint32_t)shuffle->a >> 4 * result & 15);
}

void rh_emit_shuffle(rh_baseline *c)
{
    enum {
        MAX_RESULTS = 8,
    };
    const rh_instruction *shuffle = c->instruction;
    uint32_t base = c->depth - shuffle->pops;
    rh_stacked results[MAX_RESULTS];
    rh_transfer moves[2 * MAX_RESULTS];
    uint32_t move_count = 0;

    for (uint32_t source = 0; source < shuffle->pops; source++) {
        const rh_stacked *operand = &c->stack[base + source];
        uint32_t uses = 0;
        /* Downwards, so that the topmost copy is the one that stays in the accumulator. */
        for (uint32_t i = shuffle->pushes; i-- > 0;) {
            if (source_of(shuffle, i) != source)
                continue;
            results[i] = *operand;
            bool is_copy = uses++ > 0;
            if (!rh_is_owned(operand) || (operand->where == IN_ACCUMULATOR && !is_copy))
                continue;
            rh_place from = rh_place_of_stacked(operand);
            if (is_copy)
                rh_emit_retain(c->m, c->layout, from, COUNTING);
            results[i].where = IN_FRAME;
            results[i].slot = slot_at(c, base + i);
            moves[move_count++] =
                (rh_transfer){rh_slot_place(results[i].slot).payload, from.payload};
            moves[move_count++] = (rh_transfer){rh_slot_place(results[i].slot).tag, from.tag};
        }
        if (!uses)
            rh_release_stacked(c, operand);
    }
    rh_move_in_parallel(c->m, moves, move_count, rh_reg(TEMP_0));
    rh_forget(c, shuffle->pops);
    for (uint32_t i = 0; i < shuffle->pushes; i++)
        c->stack[c->depth++] = results[i];
}
