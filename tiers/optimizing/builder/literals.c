/* The instructions that make objects, arrays and closures. Each starts as a virtual thing. */
#include "tiers/optimizing/builder/builder.h"

static void finish_with(rh_builder *b, rh_thing thing)
{
    thing.site = b->scope->instruction;
    rh_finish(b, rh_new_thing(b, thing));
}

void rh_build_new_object(rh_builder *b)
{
    uint32_t room = (uint32_t)b->scope->instruction->a;
    const rh_shape *shape =
        rh_may_guess(b)
            ? b->host->assume_instance_shape(b->compilation, b->scope->function, NULL, &room)
            : NULL;
    if (shape)
        finish_with(b, (rh_thing){.kind = RH_VIRTUAL_OBJECT, .descriptor = shape, .room = room});
    else
        rh_build_generic(b);
}

void rh_make_array(rh_builder *b, const rh_ref *elements, uint32_t count)
{
    if (!rh_may_guess(b) || count > RH_MOST_PARTS) {
        rh_build_generic(b);
        return;
    }
    rh_thing array = {
        .kind = RH_VIRTUAL_ARRAY, .descriptor = b->scope->function->array_shape, .count = count};
    for (uint32_t i = 0; i < count; i++)
        array.parts[i] = elements[i];
    finish_with(b, array);
}

void rh_build_new_array(rh_builder *b)
{
    rh_make_array(b, rh_first_operand(b), b->scope->instruction->pops);
}

void rh_build_rest(rh_builder *b)
{
    const rh_scope *scope = b->scope;
    uint32_t first = (uint32_t)scope->instruction->a;
    if (!scope->caller)
        rh_build_generic(b);
    else if (first < scope->argument_count)
        rh_make_array(b, scope->arguments + first, scope->argument_count - first);
    else
        rh_make_array(b, NULL, 0);
}

void rh_build_arguments(rh_builder *b)
{
    const rh_scope *scope = b->scope;
    const rh_function *function = scope->function;
    bool is_mapped = scope->instruction->b;
    uint32_t mapped = is_mapped ? function->argument_count : 0;
    bool is_possible = scope->caller && scope->argument_count < RH_MOST_PARTS;
    for (uint32_t i = 0; i < mapped; i++)
        is_possible = is_possible && function->cell_of_slot[i] != RH_NO_CELL;
    if (!is_possible) {
        rh_build_generic(b);
        return;
    }
    rh_thing arguments = {.kind = is_mapped ? RH_VIRTUAL_MAPPED_ARGUMENTS : RH_VIRTUAL_ARGUMENTS,
                          .descriptor = function,
                          .count = scope->argument_count};
    for (uint32_t i = 0; i < arguments.count; i++)
        arguments.parts[i] = i < mapped ? rh_cell_of_slot(b, i) : scope->arguments[i];
    if (is_mapped)
        arguments.parts[arguments.count++] = scope->callee;
    finish_with(b, arguments);
}

void rh_build_new_closure(rh_builder *b)
{
    const rh_closure_plan *plan = rh_instruction_data(b->scope->instruction);
    rh_callee callee = {.size = sizeof(callee)};
    rh_value name;
    if (!rh_may_guess(b) || plan->capture_count >= RH_MOST_PARTS ||
        !b->host->assume_closure(b->compilation, plan, &callee, &name)) {
        for (uint32_t i = 0; i < plan->capture_count; i++) {
            if (plan->captures[i] >= 0)
                rh_move_to_frame(b, (uint32_t)plan->captures[i]);
        }
        rh_build_generic(b);
        return;
    }
    rh_thing closure = {.kind = RH_VIRTUAL_CLOSURE,
                        .descriptor = plan,
                        .count = 1 + plan->capture_count,
                        .parts = {rh_constant(b, name)}};
    for (uint32_t i = 0; i < plan->capture_count; i++) {
        int32_t capture = plan->captures[i];
        closure.parts[1 + i] = capture < 0 ? rh_cell_of_closure(b, (uint32_t)~capture)
                                           : rh_cell_of_slot(b, (uint32_t)capture);
    }
    finish_with(b, closure);
}

void rh_build_set_name(rh_builder *b)
{
    rh_ref function = rh_operand_at(b, 0);
    const rh_thing *closure = rh_thing_of(b, function);
    if (!closure || closure->kind != RH_VIRTUAL_CLOSURE) {
        rh_build_generic(b);
        return;
    }
    const char *name = (const char *)(intptr_t)rh_info(b, closure->parts[0]).imm;
    if (!(*(const int32_t *)(name + b->layout->string_length) & INT32_MAX))
        rh_set_part(b, function, 0, rh_data_constant(b));
}
