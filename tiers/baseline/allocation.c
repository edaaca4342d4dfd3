/* Literals, closures and short strings, from the host's free lists. The code names no shape that
 * could change or die, so it never has to be discarded. */
#include "arch/recipes.h"
#include "tiers/baseline/baseline.h"

enum {
    THING = TEMP_0,
    SPARE = TEMP_1,
    PARTS = TEMP_2,
    CELL = TEMP_3,
    /* Beyond these, the code would be long and would save little of the time. */
    MOST_ELEMENTS = 4,
    MOST_CAPTURES = 6,
};

typedef struct plan {
    rh_recipe recipe;
    rh_recipe cells[MOST_CAPTURES]; /* for those of a closure's captures that are slots */
} plan;

typedef void inline_path(rh_baseline *c, const plan *plan, rh_label slow);

static bool ask(rh_baseline *c, rh_blank_kind kind, uint32_t which, rh_recipe *recipe)
{
    recipe->size = sizeof(*recipe);
    return c->host->plan_blank(c->request->compilation, kind, which, recipe) &&
           recipe->block_count == 1;
}

static bool ask_for_literal(rh_baseline *c, plan *plan)
{
    uint32_t index = (uint32_t)(c->instruction - c->function->instructions);
    return ask(c, RH_BLANK_LITERAL, index, &plan->recipe);
}

/* Either way, the operands and the result are in the frame. NULL leaves only the generic form. */
static void emit_with_generic_form(rh_baseline *c, inline_path *path, const plan *plan)
{
    rh_label slow = rh_new_label(c->m);
    rh_label done = rh_new_near_label(c->m);
    rh_store_operands(c, 0);
    if (path) {
        path(c, plan, slow);
        ++*c->allocations_inlined;
        rh_jump(c->m, done);
    }
    rh_bind(c->m, slow);
    rh_emit_generic(c);
    rh_bind(c->m, done);
}

static rh_place operand_place(const rh_baseline *c, uint32_t index)
{
    return rh_slot_place(c->function->variable_count + c->depth - c->instruction->pops + index);
}

static void give_thing(rh_baseline *c)
{
    rh_move_value(c->m, operand_place(c, 0),
                  (rh_place){rh_reg(THING), rh_imm(rh_tag(c, RH_TYPE_OBJECT))});
}

static void make_with_cached_shape(rh_baseline *c, const plan *plan, rh_label slow)
{
    rh_branch(c->m, RH_NO_BITS, RH_32, rh_data(c, &c->instruction->seen), rh_imm(RH_SEEN_PLANNED),
              slow);
    rh_follow_recipe(c->m, c->layout, &plan->recipe, (rh_register[]){THING}, SPARE, slow);
    rh_move(c->m, RH_64, rh_reg(SPARE), rh_data(c, rh_instruction_data(c->instruction)));
    rh_move(c->m, RH_64, rh_mem(THING, c->layout->object_shape), rh_reg(SPARE));
    rh_update(c->m, RH_ADD, RH_32, rh_mem(SPARE, c->layout->reference_count), 1);
    give_thing(c);
}

void rh_emit_new_object(rh_baseline *c)
{
    plan plan;
    emit_with_generic_form(c, ask_for_literal(c, &plan) ? make_with_cached_shape : NULL, &plan);
}

static void make_array(rh_baseline *c, const plan *plan, rh_label slow)
{
    rh_follow_recipe(c->m, c->layout, &plan->recipe, (rh_register[]){THING}, SPARE, slow);
    if (c->instruction->pops)
        rh_move(c->m, RH_64, rh_reg(PARTS), rh_mem(THING, c->layout->array_elements));
    for (uint32_t i = 0; i < c->instruction->pops; i++)
        rh_move_value(c->m, rh_place_at(rh_mem(PARTS, (int64_t)i * RH_VALUE_SIZE)),
                      operand_place(c, i));
    give_thing(c);
}

void rh_emit_new_array(rh_baseline *c)
{
    plan plan;
    bool is_planned = c->instruction->pops <= MOST_ELEMENTS && ask_for_literal(c, &plan);
    emit_with_generic_form(c, is_planned ? make_array : NULL, &plan);
}

static void capture_slot(rh_baseline *c, const rh_recipe *recipe, uint32_t slot)
{
    rh_label is_closed = rh_new_near_label(c->m);
    rh_label done = rh_new_label(c->m);
    rh_move(c->m, RH_64, rh_reg(CELL), rh_place_of_cell(c->function, slot));
    rh_branch(c->m, RH_EQUAL, RH_64, rh_reg(CELL), rh_imm(0), is_closed);
    rh_update(c->m, RH_ADD, RH_32, rh_mem(CELL, c->layout->reference_count), 1);
    rh_jump(c->m, done);
    rh_bind(c->m, is_closed);
    rh_emit_open_cell(c->m, c->layout, recipe, c->function, slot, CELL, SPARE);
    rh_bind(c->m, done);
}

static void inherit_cell(rh_baseline *c, uint32_t index)
{
    rh_move(c->m, RH_64, rh_reg(CELL), rh_frame_field(c->layout->frame_callee));
    rh_move(c->m, RH_64, rh_reg(CELL), rh_mem(CELL, c->layout->function_cells));
    rh_move(c->m, RH_64, rh_reg(CELL), rh_mem(CELL, (int64_t)(index * sizeof(void *))));
    rh_update(c->m, RH_ADD, RH_32, rh_mem(CELL, c->layout->reference_count), 1);
}

/* Nothing may fail once the closure is there, so all its cells must be sure of a block. */
static void make_closure(rh_baseline *c, const plan *plan, rh_label slow)
{
    const rh_closure_plan *closure = rh_instruction_data(c->instruction);
    const rh_recipe *any_cell = NULL;
    for (uint32_t i = 0; i < closure->capture_count; i++)
        any_cell = closure->captures[i] >= 0 ? &plan->cells[i] : any_cell;
    if (any_cell)
        rh_require_blocks(c->m, any_cell, closure->capture_count + 1, slow);
    make_with_cached_shape(c, plan, slow);
    if (closure->capture_count)
        rh_move(c->m, RH_64, rh_reg(PARTS), rh_mem(THING, c->layout->function_cells));
    for (uint32_t i = 0; i < closure->capture_count; i++) {
        if (closure->captures[i] >= 0)
            capture_slot(c, &plan->cells[i], (uint32_t)closure->captures[i]);
        else
            inherit_cell(c, (uint32_t)~closure->captures[i]);
        rh_move(c->m, RH_64, rh_mem(PARTS, (int64_t)(i * sizeof(void *))), rh_reg(CELL));
    }
}

void rh_emit_new_closure(rh_baseline *c)
{
    const rh_closure_plan *closure = rh_instruction_data(c->instruction);
    plan plan;
    bool is_planned = closure->capture_count <= MOST_CAPTURES && ask_for_literal(c, &plan);
    for (uint32_t i = 0; is_planned && i < closure->capture_count; i++)
        is_planned = closure->captures[i] < 0 ||
                     ask(c, RH_BLANK_OPEN_CELL, (uint32_t)closure->captures[i], &plan.cells[i]);
    emit_with_generic_form(c, is_planned ? make_closure : NULL, &plan);
}

static void join_texts(rh_baseline *c, const plan *plan, rh_label slow)
{
    rh_join_short_texts(c->m, c->layout, &plan->recipe, operand_place(c, 0).payload, slow);
    rh_record(c, c->instruction, RH_TYPE_BIT(STRING) | RH_SEEN_NOT_INT);
}

static bool is_short_constant(const rh_baseline *c, const rh_stacked *operand)
{
    return operand->where == AS_CONSTANT && operand->tag == rh_tag(c, RH_TYPE_STRING) &&
           rh_is_short_text(c->layout, (const void *)(uintptr_t)operand->bits);
}

/* With no feedback, only a literal tells that an addition joins strings. If the other operand is
 * the result of the last addition, the host will extend that. */
void rh_emit_other_addition(rh_baseline *c)
{
    plan plan;
    bool is_planned = (is_short_constant(c, rh_peek(c, 1)) ||
                       (is_short_constant(c, rh_peek(c, 0)) && rh_peek(c, 1)->where != IN_FRAME)) &&
                      ask(c, RH_BLANK_TEXT, 0, &plan.recipe);
    emit_with_generic_form(c, is_planned ? join_texts : NULL, &plan);
}
