/* The instructions that call and construct. */
#include "tiers/optimizing/builder/builder.h"

static rh_call_site site_of(rh_builder *b)
{
    const rh_instruction *instruction = b->scope->instruction;
    uint32_t count = (uint32_t)instruction->a;
    bool constructs = instruction->opcode == RH_OP_CONSTRUCT;
    return (rh_call_site){
        .callee = rh_operand_at(b, count + constructs),
        .this_value = instruction->opcode == RH_OP_CALL_METHOD ? rh_operand_at(b, count + 1)
                                                               : rh_empty(b, RH_TYPE_UNDEFINED),
        .new_target = constructs ? rh_operand_at(b, count) : 0,
        .arguments =
            &b->scope->slots[b->scope->function->variable_count + instruction->depth - count],
        .argument_count = count,
    };
}

static void expect_forwarder(rh_builder *b, rh_call_site *site)
{
    const rh_call_cache *cache = rh_instruction_data(b->scope->instruction);
    if (!cache->forwarder || !rh_may_guess(b) || rh_is_floating(rh_node_at(b->graph, site->callee)))
        return;
    rh_object *builtin = b->host->assume_builtin(
        b->compilation, b->scope->function,
        cache->forwarder == RH_FORWARDER_CALL ? RH_BUILTIN_CALL : RH_BUILTIN_APPLY);
    if (!builtin)
        return;
    rh_check_equal(b, rh_expect_object(b, site->callee), rh_object_constant(b, builtin),
                   RH_REASON_target);
    site->callee = rh_object_constant(b, builtin);
}

void rh_build_call(rh_builder *b)
{
    rh_call_site site = site_of(b);
    rh_ref result = 0;
    expect_forwarder(b, &site);
    if (!rh_try_call_on_each_path(b, site, &result))
        rh_try_call_unknown(b, site, RH_FORWARDER_NONE, &result);
    rh_finish(b, result);
}

/* With arguments, the constructor would assign the elements, which a setter could see. */
static bool makes_empty_array(const rh_builder *b, const rh_call_site *site,
                              const rh_callee *callee)
{
    return callee->builtin == RH_BUILTIN_ARRAY && callee->is_constructor && !site->argument_count &&
           site->new_target == rh_best(b, site->callee) && rh_may_guess(b) &&
           rh_is_enabled(b->job, RH_PASS_BUILTINS);
}

static void construct(rh_builder *b, rh_call_site site)
{
    rh_callee callee;
    bool is_known = rh_pin_down_callee(b, &site, RH_FORWARDER_NONE, &callee);
    bool is_script = is_known && callee.code && callee.is_constructor;
    site.new_target = rh_best(b, site.new_target);
    if (is_known && makes_empty_array(b, &site, &callee)) {
        b->job->counters[RH_COUNTER_builtins_inlined]++;
        rh_make_array(b, NULL, 0);
        return;
    }
    if (is_script && callee.is_derived_constructor &&
        rh_is_only(b, site.new_target, RH_TYPE_BIT(OBJECT))) {
        rh_finish(b, rh_call_known(b, &site, &callee));
        return;
    }
    uint32_t room = 0;
    rh_object *new_target = rh_known_object(b, site.new_target);
    const rh_shape *shape =
        is_script && new_target && rh_may_guess(b)
            ? b->host->assume_instance_shape(b->compilation, b->scope->function, new_target, &room)
            : NULL;
    if (!shape) {
        rh_finish(b, rh_emit_call(b, &site, RH_HELPER_CONSTRUCT,
                                  rh_instruction_data(b->scope->instruction)));
        return;
    }
    rh_ref prototype = rh_object_constant(b, rh_prototype_in(b, shape));
    site.this_value = rh_new_thing(b, (rh_thing){.kind = RH_VIRTUAL_OBJECT,
                                                 .prototype = prototype,
                                                 .descriptor = shape,
                                                 .site = b->scope->instruction,
                                                 .room = room});
    site.makes_this = true;
    rh_finish(b, rh_call_known(b, &site, &callee));
}

void rh_build_construct(rh_builder *b)
{
    construct(b, site_of(b));
}

/* Only an inlined call knows its arguments one by one. */
void rh_build_construct_super(rh_builder *b)
{
    const rh_scope *scope = b->scope;
    rh_object *callee =
        scope->caller && scope->new_target ? rh_known_object(b, scope->callee) : NULL;
    rh_object *parent = NULL;
    if (!callee || !rh_is_only(b, rh_best(b, scope->new_target), RH_TYPE_BIT(OBJECT)) ||
        !b->host->assume_prototype(b->compilation, callee, &parent) || !parent) {
        rh_build_generic(b);
        return;
    }
    construct(b, (rh_call_site){.callee = rh_object_constant(b, parent),
                                .this_value = rh_empty(b, RH_TYPE_UNDEFINED),
                                .new_target = scope->new_target,
                                .arguments = scope->arguments,
                                .argument_count = scope->argument_count});
}
