/* Emits allocations: from the host's free lists if create lowering has given them a recipe. */
#include "tiers/optimizing/emit/emitter.h"

enum {
    WORD = sizeof(void *),
    CACHE_LINE = 64,
};

static rh_operand in_runtime(int32_t offset)
{
    return rh_mem(RH_REG_RUNTIME, offset);
}

/* Nothing changes until all the blocks are known to be there. */
static void take_blocks(rh_emitter *e, const rh_recipe *recipe, const rh_register *blocks,
                        rh_register spare, rh_label slow)
{
    const rh_layout *layout = e->layout;
    rh_move(e->m, RH_64, rh_reg(spare), in_runtime(layout->runtime_heap_size));
    rh_compute(e->m, RH_ADD, RH_64, spare, rh_reg(spare), rh_imm(recipe->bytes));
    rh_branch(e->m, RH_ABOVE, RH_64, rh_reg(spare), in_runtime(layout->runtime_heap_threshold),
              slow);
    for (uint32_t i = 0; i < recipe->block_count; i++) {
        rh_operand first = in_runtime(recipe->free_lists[i]);
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if (recipe->free_lists[earlier] == recipe->free_lists[i])
                first = rh_mem(blocks[earlier], 0);
        }
        rh_move(e->m, RH_64, rh_reg(blocks[i]), first);
        rh_branch(e->m, RH_EQUAL, RH_64, rh_reg(blocks[i]), rh_imm(0), slow);
    }
    rh_move(e->m, RH_64, in_runtime(layout->runtime_heap_size), rh_reg(spare));
    rh_update(e->m, RH_ADD, RH_64, in_runtime(layout->runtime_block_count),
              (int32_t)recipe->block_count);
    for (uint32_t i = 0; i < recipe->block_count; i++) {
        rh_move(e->m, RH_64, rh_reg(spare), rh_mem(blocks[i], 0));
        rh_move(e->m, RH_64, in_runtime(recipe->free_lists[i]), rh_reg(spare));
        /* The next block may have been free for long. */
        rh_prefetch(e->m, rh_mem(spare, 0));
        rh_prefetch(e->m, rh_mem(spare, CACHE_LINE));
        rh_update(e->m, RH_ADD, RH_64, in_runtime(recipe->free_lists[i] + WORD), -1);
    }
}

static void fill_in(rh_emitter *e, const rh_recipe *recipe, const rh_register *blocks,
                    rh_register spare)
{
    int64_t held = 0;
    for (uint32_t i = recipe->hold_count; i-- > 0;) {
        held = (intptr_t)recipe->holds[i];
        rh_move(e->m, RH_64, rh_reg(spare), rh_imm(held));
        rh_update(e->m, RH_ADD, RH_32, rh_mem(spare, e->layout->reference_count), 1);
    }
    for (uint32_t i = 0; i < recipe->field_count; i++) {
        const rh_initial_field *field = &recipe->fields[i];
        rh_operand value = rh_imm(field->value);
        if (field->base && field->value) {
            rh_load_address(e->m, spare, rh_mem(blocks[field->base - 1], field->value));
            value = rh_reg(spare);
            held = 0;
        } else if (field->base) {
            value = rh_reg(blocks[field->base - 1]);
        } else if (held && field->value == held) {
            value = rh_reg(spare);
        }
        rh_move(e->m, (rh_width)field->width, rh_mem(blocks[field->block], field->offset), value);
    }
}

static void make_collectable(rh_emitter *e, rh_register thing, rh_register spare)
{
    rh_operand head = in_runtime(e->layout->runtime_collectables);
    rh_move(e->m, RH_64, rh_reg(spare), head);
    rh_move(e->m, RH_64, rh_mem(spare, WORD), rh_reg(thing));
    rh_move(e->m, RH_64, rh_mem(thing, 0), rh_reg(spare));
    rh_load_address(e->m, spare, head);
    rh_move(e->m, RH_64, rh_mem(thing, WORD), rh_reg(spare));
    rh_move(e->m, RH_64, head, rh_reg(thing));
}

static void call_host(rh_emitter *e, rh_register result, int64_t room)
{
    const rh_operand arguments[] = {rh_reg(RH_REG_FRAME), rh_imm(e->node->aux),
                                    rh_imm(e->node->imm), rh_imm(room)};
    /* A collection finds the running code by its position. */
    rh_store_exit_position(e);
    rh_call_keeping_registers(e, RH_HELPER_CREATE, arguments, result);
    rh_branch(e->m, RH_EQUAL, RH_64, rh_reg(result), rh_imm(0), e->leaves);
}

/* Only the first closure that captures a variable has to make its cell. */
static void open_cell(rh_emitter *e, rh_register cell, uint32_t index)
{
    uint32_t offset = e->job->request->function->slot_count * RH_VALUE_SIZE + index * WORD;
    const rh_operand arguments[] = {rh_reg(RH_REG_FRAME), rh_reg(RH_REG_RUNTIME),
                                    rh_imm(e->node->imm), rh_imm(index)};
    rh_label exit = rh_exit_label(e);
    rh_label is_open = rh_new_label(e->m);
    rh_label done = rh_new_label(e->m);
    rh_detour detour = rh_begin_detour(e, is_open);
    rh_update(e->m, RH_ADD, RH_32, rh_mem(cell, e->layout->reference_count), 1);
    rh_jump(e->m, done);
    rh_end_detour(e, detour);
    rh_move(e->m, RH_64, rh_reg(cell), rh_frame_field((int32_t)offset));
    rh_branch(e->m, RH_NOT_EQUAL, RH_64, rh_reg(cell), rh_imm(0), is_open);
    rh_call_keeping_registers(e, RH_HELPER_OPEN_CELL, arguments, cell);
    rh_branch(e->m, RH_EQUAL, RH_64, rh_reg(cell), rh_imm(0), exit);
    rh_bind(e->m, done);
}

void rh_emit_create(rh_emitter *e)
{
    const uint16_t *cell_of_slot = e->job->request->function->cell_of_slot;
    int64_t room = rh_node_at(e->graph, rh_input_at(e, 0))->imm;
    rh_register blocks[RH_MOST_BLOCKS] = {rh_define(e, rh_payload_half(e->ref), false)};
    if (e->node->aux == RH_VIRTUAL_FRAME_CELL && cell_of_slot[e->node->imm] != RH_NO_CELL) {
        open_cell(e, blocks[0], cell_of_slot[e->node->imm]);
        return;
    }
    if (e->node->inputs.count == 1) {
        call_host(e, blocks[0], room);
        return;
    }
    const rh_recipe *recipe =
        (const rh_recipe *)(intptr_t)rh_node_at(e->graph, rh_input_at(e, 1))->imm;
    for (uint32_t i = 1; i < recipe->block_count; i++)
        blocks[i] = rh_temporary(e);
    rh_register spare = rh_temporary(e);
    rh_label slow = rh_new_label(e->m);
    rh_label done = rh_new_label(e->m);
    rh_detour detour = rh_begin_detour(e, slow);
    call_host(e, blocks[0], room);
    rh_jump(e->m, done);
    rh_end_detour(e, detour);
    take_blocks(e, recipe, blocks, spare, slow);
    fill_in(e, recipe, blocks, spare);
    make_collectable(e, blocks[0], spare);
    rh_bind(e->m, done);
}

void rh_emit_hold(rh_emitter *e)
{
    rh_register cell = rh_use_register(e, rh_input_at(e, 0));
    rh_update(e->m, RH_ADD, RH_32, rh_mem(cell, e->layout->reference_count), 1);
}
