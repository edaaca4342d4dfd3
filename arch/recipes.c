#include "arch/recipes.h"

enum {
    WORD = sizeof(void *),
    WORD_SHIFT = 3,
    CACHE_LINE = 64,
    /* A short string has fewer characters than this, so that two and a zero fit in twice that. */
    PIECE = 2 * WORD,
};

static rh_operand in_runtime(int32_t offset)
{
    return rh_mem(RH_REG_RUNTIME, offset);
}

/* `block` is the first of the list. */
static void unlist(rh_masm *m, rh_operand list, rh_register block, rh_register spare)
{
    rh_move(m, RH_64, rh_reg(spare), rh_mem(block, 0));
    rh_move(m, RH_64, list, rh_reg(spare));
    rh_update(m, RH_ADD, RH_64, rh_displaced(list, WORD), -1);
}

/* Nothing changes until all the blocks are known to be there. */
static void take_blocks(rh_masm *m, const rh_layout *layout, const rh_recipe *recipe,
                        const rh_register *blocks, rh_register spare, rh_label slow)
{
    rh_move(m, RH_64, rh_reg(spare), in_runtime(layout->runtime_heap_size));
    rh_compute(m, RH_ADD, RH_64, spare, rh_reg(spare), rh_imm(recipe->bytes));
    rh_branch(m, RH_ABOVE, RH_64, rh_reg(spare), in_runtime(layout->runtime_heap_threshold), slow);
    for (uint32_t i = 0; i < recipe->block_count; i++) {
        rh_operand first = in_runtime(recipe->free_lists[i]);
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if (recipe->free_lists[earlier] == recipe->free_lists[i])
                first = rh_mem(blocks[earlier], 0);
        }
        rh_move(m, RH_64, rh_reg(blocks[i]), first);
        rh_branch(m, RH_EQUAL, RH_64, rh_reg(blocks[i]), rh_imm(0), slow);
    }
    rh_move(m, RH_64, in_runtime(layout->runtime_heap_size), rh_reg(spare));
    rh_update(m, RH_ADD, RH_64, in_runtime(layout->runtime_block_count),
              (int32_t)recipe->block_count);
    for (uint32_t i = 0; i < recipe->block_count; i++) {
        unlist(m, in_runtime(recipe->free_lists[i]), blocks[i], spare);
        /* The next block may have been free for long. */
        rh_prefetch(m, rh_mem(spare, 0));
        rh_prefetch(m, rh_mem(spare, CACHE_LINE));
    }
}

static void fill_in(rh_masm *m, const rh_layout *layout, const rh_recipe *recipe,
                    const rh_register *blocks, rh_register spare)
{
    int64_t held = 0;
    for (uint32_t i = recipe->hold_count; i-- > 0;) {
        held = (intptr_t)recipe->holds[i];
        rh_move(m, RH_64, rh_reg(spare), rh_imm(held));
        rh_update(m, RH_ADD, RH_32, rh_mem(spare, layout->reference_count), 1);
    }
    for (uint32_t i = 0; i < recipe->field_count; i++) {
        const rh_initial_field *field = &recipe->fields[i];
        rh_operand value = rh_imm(field->value);
        if (field->base && field->value) {
            rh_load_address(m, spare, rh_mem(blocks[field->base - 1], field->value));
            value = rh_reg(spare);
            held = 0;
        } else if (field->base) {
            value = rh_reg(blocks[field->base - 1]);
        } else if (held && field->value == held) {
            value = rh_reg(spare);
        }
        rh_move(m, (rh_width)field->width, rh_mem(blocks[field->block], field->offset), value);
    }
}

static void make_collectable(rh_masm *m, const rh_layout *layout, rh_register thing,
                             rh_register spare)
{
    rh_operand head = in_runtime(layout->runtime_collectables);
    rh_move(m, RH_64, rh_reg(spare), head);
    rh_move(m, RH_64, rh_mem(spare, WORD), rh_reg(thing));
    rh_move(m, RH_64, rh_mem(thing, 0), rh_reg(spare));
    rh_load_address(m, spare, head);
    rh_move(m, RH_64, rh_mem(thing, WORD), rh_reg(spare));
    rh_move(m, RH_64, head, rh_reg(thing));
}

void rh_follow_recipe(rh_masm *m, const rh_layout *layout, const rh_recipe *recipe,
                      const rh_register *blocks, rh_register spare, rh_label slow)
{
    take_blocks(m, layout, recipe, blocks, spare, slow);
    fill_in(m, layout, recipe, blocks, spare);
    make_collectable(m, layout, blocks[0], spare);
}

rh_operand rh_place_of_cell(const rh_function *function, uint32_t slot)
{
    return rh_displaced(rh_slot_place(function->slot_count).payload,
                        (int64_t)function->cell_of_slot[slot] * WORD);
}

void rh_require_blocks(rh_masm *m, const rh_recipe *recipe, uint32_t count, rh_label slow)
{
    rh_branch(m, RH_BELOW, RH_64, in_runtime(recipe->free_lists[0] + WORD), rh_imm(count), slow);
}

void rh_emit_open_cell(rh_masm *m, const rh_layout *layout, const rh_recipe *recipe,
                       const rh_function *function, uint32_t slot, rh_register cell,
                       rh_register spare)
{
    rh_move(m, RH_64, rh_reg(cell), in_runtime(recipe->free_lists[0]));
    unlist(m, in_runtime(recipe->free_lists[0]), cell, spare);
    rh_update(m, RH_ADD, RH_64, in_runtime(layout->runtime_heap_size), recipe->bytes);
    rh_update(m, RH_ADD, RH_64, in_runtime(layout->runtime_block_count), 1);
    fill_in(m, layout, recipe, &cell, spare);
    rh_load_address(m, spare, rh_frame_field(layout->frame_link));
    rh_move(m, RH_64, rh_mem(cell, layout->cell_frame), rh_reg(spare));
    rh_load_address(m, spare, rh_slot_place(slot).payload);
    rh_move(m, RH_64, rh_mem(cell, layout->cell_location), rh_reg(spare));
    rh_move(m, RH_64, rh_place_of_cell(function, slot), rh_reg(cell));
}

bool rh_is_short_text(const rh_layout *layout, const void *string)
{
    /* The bit for wide characters makes a length look long. */
    uint32_t length = *(const uint32_t *)((const char *)string + layout->string_length);
    return length - 1 < PIECE - 1;
}

/* Tests what rh_is_short_text does, and that the characters are inline. */
static void load_short_text(rh_masm *m, const rh_layout *layout, rh_place value, rh_register text,
                            rh_register length, rh_label slow)
{
    rh_branch(m, RH_NOT_EQUAL, RH_32, value.tag, rh_imm(layout->tags[RH_TYPE_STRING]), slow);
    rh_move(m, RH_64, rh_reg(text), value.payload);
    rh_move(m, RH_32, rh_reg(length), rh_mem(text, layout->string_length));
    rh_compute(m, RH_ADD, RH_32, RH_REG_SITE, rh_reg(length), rh_imm(-1));
    rh_branch(m, RH_ABOVE_EQUAL, RH_32, rh_reg(RH_REG_SITE), rh_imm(PIECE - 1), slow);
    rh_branch(m, RH_ANY_BITS, RH_8, rh_mem(text, layout->string_kind),
              rh_imm(layout->string_kind_mask), slow);
}

/* Copies the piece that ends at one address so that it ends at the other. Of a shorter string, that
 * copies some of its header too, over what is written later. */
static void copy_piece(rh_masm *m, rh_operand to_end, rh_operand from_end)
{
    for (int offset = -PIECE; offset < 0; offset += WORD)
        rh_move(m, RH_64, rh_displaced(to_end, offset), rh_displaced(from_end, offset));
}

void rh_join_short_texts(rh_masm *m, const rh_layout *layout, const rh_recipe *recipe,
                         rh_operand operands, rh_label slow)
{
    const rh_register left = RH_REG_ARGUMENT_0;
    const rh_register right = RH_REG_ARGUMENT_1;
    const rh_register left_length = RH_REG_ARGUMENT_2;
    const rh_register right_length = RH_REG_ARGUMENT_3;
    const rh_register sum = RH_REG_ARGUMENT_4;
    const rh_register extra = RH_REG_ARGUMENT_5;
    const int32_t start = layout->string_characters;
    load_short_text(m, layout, rh_place_at(operands), left, left_length, slow);
    load_short_text(m, layout, rh_place_at(rh_displaced(operands, RH_VALUE_SIZE)), right,
                    right_length, slow);
    /* The host extends in place a string that nothing else holds. */
    rh_branch(m, RH_LESS_EQUAL, RH_32, rh_mem(left, layout->reference_count), rh_imm(1), slow);

    rh_compute(m, RH_ADD, RH_32, extra, rh_reg(left_length), rh_reg(right_length));
    rh_compute(m, RH_SHIFT_RIGHT_UNSIGNED, RH_32, extra, rh_reg(extra), rh_imm(WORD_SHIFT));
    rh_compute(m, RH_MULTIPLY, RH_32, RH_REG_SITE, rh_reg(extra), rh_imm(layout->free_list_size));
    rh_operand list = rh_indexed(RH_REG_RUNTIME, RH_REG_SITE, 0, recipe->free_lists[0]);
    rh_move(m, RH_64, rh_reg(sum), list);
    rh_branch(m, RH_EQUAL, RH_64, rh_reg(sum), rh_imm(0), slow);
    rh_compute(m, RH_SHIFT_LEFT, RH_32, extra, rh_reg(extra), rh_imm(WORD_SHIFT));
    rh_compute(m, RH_ADD, RH_64, extra, rh_reg(extra), in_runtime(layout->runtime_heap_size));
    rh_compute(m, RH_ADD, RH_64, extra, rh_reg(extra), rh_imm(recipe->bytes));
    rh_move(m, RH_64, in_runtime(layout->runtime_heap_size), rh_reg(extra));
    rh_update(m, RH_ADD, RH_64, in_runtime(layout->runtime_block_count), 1);
    unlist(m, list, sum, extra);

    rh_compute(m, RH_ADD, RH_32, extra, rh_reg(left_length), rh_reg(right_length));
    rh_move(m, RH_8, rh_indexed(sum, extra, 0, start), rh_imm(0));
    copy_piece(m, rh_indexed(sum, extra, 0, start), rh_indexed(right, right_length, 0, start));
    copy_piece(m, rh_indexed(sum, left_length, 0, start), rh_indexed(left, left_length, 0, start));
    fill_in(m, layout, recipe, &sum, RH_REG_SITE);
    rh_move(m, RH_32, rh_mem(sum, layout->string_length), rh_reg(extra));
    rh_move(m, RH_64, operands, rh_reg(sum));
    rh_update(m, RH_ADD, RH_32, rh_mem(left, layout->reference_count), -1);
    rh_emit_release(m, layout, (rh_place){rh_reg(right), rh_imm(layout->tags[RH_TYPE_STRING])},
                    RH_REG_SITE, false);
}
