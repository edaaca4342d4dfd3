/* Emits allocations: from the host's free lists if create lowering has given them a recipe. */
#include "arch/recipes.h"
#include "tiers/optimizing/emit/emitter.h"

static void call_host(rh_emitter *e, rh_register result, int64_t room)
{
    const rh_operand arguments[] = {rh_reg(RH_REG_FRAME), rh_imm(e->node->aux),
                                    rh_imm(e->node->imm), rh_imm(room)};
    /* A collection finds the running code by its position. */
    rh_store_exit_position(e);
    rh_call_keeping_registers(e, RH_HELPER_CREATE, arguments, result);
    rh_branch(e->m, RH_EQUAL, RH_64, rh_reg(result), rh_imm(0), e->leaves);
}

/* NULL if create lowering has not given it one. */
static const rh_recipe *recipe_of(const rh_emitter *e)
{
    return e->node->inputs.count > 1
               ? (const rh_recipe *)(intptr_t)rh_node_at(e->graph, rh_input_at(e, 1))->imm
               : NULL;
}

static void have_host_open_cell(rh_emitter *e, rh_register cell, uint32_t slot, rh_label exit)
{
    const rh_operand arguments[] = {rh_reg(RH_REG_FRAME), rh_reg(RH_REG_RUNTIME), rh_imm(slot),
                                    rh_imm(e->job->request->function->cell_of_slot[slot])};
    rh_call_keeping_registers(e, RH_HELPER_OPEN_CELL, arguments, cell);
    rh_branch(e->m, RH_EQUAL, RH_64, rh_reg(cell), rh_imm(0), exit);
}

/* Only the first closure that captures a variable has to make its cell. */
static void open_cell(rh_emitter *e, rh_register cell, uint32_t slot)
{
    const rh_function *function = e->job->request->function;
    const rh_recipe *recipe = recipe_of(e);
    rh_register spare = recipe ? rh_temporary(e) : RH_NO_REGISTER;
    rh_label exit = rh_exit_label(e);
    rh_label is_open = rh_new_label(e->m);
    rh_label slow = rh_new_label(e->m);
    rh_label done = rh_new_label(e->m);
    rh_detour detour = rh_begin_detour(e, is_open);
    rh_update(e->m, RH_ADD, RH_32, rh_mem(cell, e->layout->reference_count), 1);
    rh_jump(e->m, done);
    if (recipe) {
        rh_bind(e->m, slow);
        have_host_open_cell(e, cell, slot, exit);
        rh_jump(e->m, done);
    }
    rh_end_detour(e, detour);
    rh_move(e->m, RH_64, rh_reg(cell), rh_place_of_cell(function, slot));
    rh_branch(e->m, RH_NOT_EQUAL, RH_64, rh_reg(cell), rh_imm(0), is_open);
    if (recipe) {
        rh_require_blocks(e->m, recipe, 1, slow);
        rh_emit_open_cell(e->m, e->layout, recipe, function, slot, cell, spare);
    } else {
        have_host_open_cell(e, cell, slot, exit);
    }
    rh_bind(e->m, done);
}

void rh_emit_create(rh_emitter *e)
{
    const uint16_t *cell_of_slot = e->job->request->function->cell_of_slot;
    int64_t room = rh_node_at(e->graph, rh_input_at(e, 0))->imm;
    rh_register blocks[RH_MOST_BLOCKS] = {rh_define(e, rh_payload_half(e->ref), false)};
    if (e->node->aux == RH_VIRTUAL_FRAME_CELL && cell_of_slot[e->node->imm] != RH_NO_CELL) {
        open_cell(e, blocks[0], (uint32_t)e->node->imm);
        return;
    }
    const rh_recipe *recipe = recipe_of(e);
    if (!recipe) {
        call_host(e, blocks[0], room);
        return;
    }
    for (uint32_t i = 1; i < recipe->block_count; i++)
        blocks[i] = rh_temporary(e);
    rh_register spare = rh_temporary(e);
    rh_label slow = rh_new_label(e->m);
    rh_label done = rh_new_label(e->m);
    rh_detour detour = rh_begin_detour(e, slow);
    call_host(e, blocks[0], room);
    rh_jump(e->m, done);
    rh_end_detour(e, detour);
    rh_follow_recipe(e->m, e->layout, recipe, blocks, spare, slow);
    rh_bind(e->m, done);
}

void rh_emit_hold(rh_emitter *e)
{
    rh_register cell = rh_use_register(e, rh_input_at(e, 0));
    rh_update(e->m, RH_ADD, RH_32, rh_mem(cell, e->layout->reference_count), 1);
}
