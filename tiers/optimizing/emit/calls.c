/* Calls to helpers, to generic forms and to other functions. */
#include "arch/recipes.h"
#include "tiers/optimizing/emit/emitter.h"
#include "tiers/optimizing/ir/helpers.h"

enum {
    MAX_WORDS = 16,
};

static rh_place outgoing(uint32_t index)
{
    return rh_place_at(rh_mem(RH_REG_STACK, (int64_t)index * RH_VALUE_SIZE));
}

/* A word goes to a floating-point register if its bit in `floats` is set. */
static void pass_words(rh_emitter *e, const rh_operand *words, uint32_t count, uint32_t floats)
{
    rh_transfer moves[MAX_WORDS];
    unsigned general_count = 0;
    unsigned float_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        rh_register reg = floats >> i & 1 ? (rh_register)(RH_FLOAT_ARGUMENT_0 + float_count++)
                                          : rh_argument_register(general_count++);
        moves[i] = (rh_transfer){rh_reg(reg), words[i]};
    }
    rh_move_in_parallel(e->m, moves, count, rh_spare_word(e));
}

/* Each value among the helper's arguments is two of the words. */
static void pass_to_helper(rh_emitter *e, const rh_helper_info *helper, const rh_operand *words)
{
    uint32_t count = 0;
    uint32_t floats = 0;
    for (const char *parameter = helper->parameters; *parameter; parameter++) {
        floats |= (uint32_t)(*parameter == RH_PARAMETER_DOUBLE) << count;
        count += *parameter == RH_PARAMETER_VALUE ? 2 : 1;
    }
    pass_words(e, words, count, floats);
}

void rh_call_keeping_registers(rh_emitter *e, rh_helper helper, const rh_operand *arguments,
                               rh_register result)
{
    rh_register_set kept =
        (e->now.occupied | e->pinned) & RH_C_CLOBBERED_REGISTERS & ~RH_REGISTER_BIT(result);
    rh_operand words[RH_REGISTER_COUNT];
    for (rh_register_set rest = kept; rest; rest &= rest - 1) {
        rh_register reg = rh_first_register(rest);
        words[reg] = rh_temporary_word(e);
        rh_move_bits(e->m, words[reg], rh_reg(reg));
    }
    const rh_helper_info *info = rh_describe_helper(helper);
    assert(info && "the helper has a signature");
    pass_to_helper(e, info, arguments);
    rh_call_helper(e->m, helper);
    rh_move(e->m, info->representation == RH_INT ? RH_32 : RH_64, rh_reg(result),
            rh_reg(RH_REG_RESULT_0));
    for (rh_register_set rest = kept; rest; rest &= rest - 1)
        rh_move_bits(e->m, rh_reg(rh_first_register(rest)), words[rh_first_register(rest)]);
}

static void take_result(rh_emitter *e)
{
    rh_representation representation = e->node->representation;
    if (representation == RH_INT)
        rh_move(e->m, RH_32, rh_reg(RH_REG_RESULT_0), rh_reg(RH_REG_RESULT_0));
    if (representation != RH_VOID)
        rh_assign(e, representation == RH_FLOAT ? RH_FLOAT_ARGUMENT_0 : RH_REG_RESULT_0,
                  rh_payload_half(e->ref), true);
    if (representation == RH_VALUE)
        rh_assign(e, RH_REG_RESULT_1, rh_tag_half(e->ref), true);
}

void rh_emit_helper_call(rh_emitter *e)
{
    const rh_node *node = e->node;
    rh_operand words[MAX_WORDS];
    uint32_t count = 0;
    const rh_helper_info *helper = rh_describe_helper((uint32_t)node->aux);
    rh_prepare_call(e);
    for (uint32_t i = 0; i < node->inputs.count; i++) {
        rh_ref input = rh_input_at(e, i);
        words[count++] = rh_locate(e, rh_payload_half(input));
        if (helper->parameters[i] == RH_PARAMETER_VALUE)
            words[count++] = rh_locate(e, rh_tag_half(input));
    }
    pass_to_helper(e, helper, words);
    rh_clobber(e, rh_clobbered_by(e->node));
    if (node->op == RH_IR_allocate)
        rh_store_exit_position(e);
    if (node->aux == RH_HELPER_SHORTCUT)
        rh_call(e->m, rh_imm(node->imm));
    else
        rh_call_helper(e->m, (uint32_t)node->aux);
    if (node->op == RH_IR_allocate)
        rh_branch(e->m, RH_EQUAL, RH_64, rh_reg(RH_REG_RESULT_0), rh_imm(0), e->leaves);
    take_result(e);
}

/* A single is the low half of its register. Bit i of `aux` is for input i, and the next for the
 * result. */
void rh_emit_foreign_call(rh_emitter *e)
{
    const rh_node *node = e->node;
    rh_operand words[MAX_WORDS];
    uint32_t floats = 0;
    rh_prepare_call(e);
    for (uint32_t i = 0; i < node->inputs.count; i++) {
        floats |= (uint32_t)(rh_node_at(e->graph, rh_input_at(e, i))->representation == RH_FLOAT)
                  << i;
        words[i] = rh_locate(e, rh_payload_half(rh_input_at(e, i)));
    }
    pass_words(e, words, node->inputs.count, floats);
    rh_clobber(e, rh_clobbered_by(e->node));
    rh_register next_float = RH_FLOAT_ARGUMENT_0;
    for (uint32_t i = 0; i < node->inputs.count; next_float += floats >> i++ & 1) {
        if (node->aux >> i & 1) {
            rh_store_single(e->m, rh_spare_word(e), next_float);
            rh_move_bits(e->m, rh_reg(next_float), rh_spare_word(e));
        }
    }
    /* Where the result's register is no argument's, a variadic function reads this count in it. */
    if ((int)RH_REG_RESULT_0 != (int)RH_REG_ARGUMENT_0)
        rh_move(e->m, RH_32, rh_reg(RH_REG_RESULT_0), rh_imm(__builtin_popcount(floats)));
    rh_call(e->m, rh_imm(node->imm));
    if (node->aux >> node->inputs.count & 1) {
        rh_move_bits(e->m, rh_spare_word(e), rh_reg(RH_FLOAT_ARGUMENT_0));
        rh_load_single(e->m, RH_FLOAT_ARGUMENT_0, rh_spare_word(e));
    }
    take_result(e);
}

static void save_value(void *context, rh_ref *use)
{
    rh_emitter *e = context;
    for (rh_half half = rh_payload_half(*use); half <= rh_tag_half(*use); half++) {
        if (e->register_of[half] != RH_NO_REGISTER)
            rh_save(e, e->register_of[half]);
    }
}

/* A backtrace looks for the callees of inlined frames on the stack. If one is virtual, it may have
 * to be made, and so may all else. */
static void save_inlined_callees(rh_emitter *e)
{
    for (const rh_state *state = &e->graph->states.items[e->node->state]; state->caller;
         state = &e->graph->states.items[state->caller]) {
        if (state->thing)
            continue;
        rh_ref *callee = &e->graph->entries.items[state->first_entry].value;
        if (rh_node_at(e->graph, *callee)->op == RH_IR_virtual)
            rh_visit_state(e->graph, e->node->state, save_value, e);
        save_value(e, callee);
    }
}

void rh_emit_generic_call(rh_emitter *e)
{
    const rh_node *node = e->node;
    rh_prepare_call(e);
    save_inlined_callees(e);
    for (uint32_t i = 0; i < node->inputs.count; i++)
        rh_move_value(e->m, outgoing(i), rh_locate_value(e, rh_input_at(e, i)));
    rh_clobber(e, rh_clobbered_by(e->node));
    rh_label done = rh_new_label(e->m);
    if (node->flags & RH_NODE_JOINS) {
        rh_label slow = rh_new_label(e->m);
        rh_join_short_texts(e->m, e->layout, &e->job->text_recipe, outgoing(0).payload, slow);
        rh_jump(e->m, done);
        rh_bind(e->m, slow);
    }
    rh_store_exit_position(e);
    rh_move(e->m, RH_64, rh_reg(RH_REG_ARGUMENT_0), rh_reg(RH_REG_FRAME));
    rh_load_address(e->m, RH_REG_ARGUMENT_1, outgoing(node->inputs.count).payload);
    rh_move(e->m, RH_64, rh_reg(RH_REG_ARGUMENT_2), rh_imm(node->imm));
    rh_call_helper(e->m, (uint32_t)node->aux);
    rh_branch(e->m, RH_LESS, RH_32, rh_reg(RH_REG_RESULT_0), rh_imm(0), e->throws_from_generic);
    rh_bind(e->m, done);
    take_result(e);
}

void rh_emit_result(rh_emitter *e)
{
    rh_place from = outgoing((uint32_t)e->node->imm);
    bool is_narrow = e->node->representation == RH_BOOL || e->node->representation == RH_INT;
    rh_move(e->m, is_narrow ? RH_32 : RH_64, rh_reg(rh_define(e, rh_payload_half(e->ref), false)),
            from.payload);
    if (e->node->representation == RH_VALUE)
        rh_move(e->m, RH_64, rh_reg(rh_define(e, rh_tag_half(e->ref), false)), from.tag);
}

/* Adds the moves for an argument that must be null unless it is an object. Returns whether its tag,
 * which goes to `tag`, must still be tested. */
static bool pass_object(rh_emitter *e, rh_transfer *moves, uint32_t *count, rh_ref ref,
                        rh_register to, rh_register tag)
{
    rh_place place = rh_locate_value(e, ref);
    bool is_known = place.tag.kind == RH_OPERAND_IMMEDIATE;
    bool is_no_object = is_known && place.tag.value != rh_tag_of(e, RH_TYPE_OBJECT);
    moves[(*count)++] = (rh_transfer){rh_reg(to), is_no_object ? rh_imm(0) : place.payload};
    if (!is_known)
        moves[(*count)++] = (rh_transfer){rh_reg(tag), place.tag};
    return !is_known;
}

static void clear_unless_object(rh_emitter *e, rh_register payload, rh_register tag)
{
    rh_label other = rh_new_label(e->m);
    rh_label done = rh_new_label(e->m);
    rh_detour detour = rh_begin_detour(e, other);
    rh_move(e->m, RH_64, rh_reg(payload), rh_imm(0));
    rh_jump(e->m, done);
    rh_end_detour(e, detour);
    rh_branch(e->m, RH_NOT_EQUAL, RH_32, rh_reg(tag), rh_imm(rh_tag_of(e, RH_TYPE_OBJECT)), other);
    rh_bind(e->m, done);
}

void rh_emit_script_call(rh_emitter *e)
{
    enum {
        CALLEE,
        THIS,
        NEW_TARGET,
        FIRST_ARGUMENT,
    };
    const rh_node *node = e->node;
    uint32_t argc = node->inputs.count - FIRST_ARGUMENT;
    rh_prepare_call(e);
    for (uint32_t i = 0; i < argc; i++)
        rh_move_value(e->m, outgoing(i), rh_locate_value(e, rh_input_at(e, FIRST_ARGUMENT + i)));
    rh_place receiver = rh_locate_value(e, rh_input_at(e, THIS));
    rh_transfer moves[MAX_WORDS] = {{rh_reg(RH_REG_THIS_PAYLOAD), receiver.payload},
                                    {rh_reg(RH_REG_THIS_TAG), receiver.tag}};
    uint32_t count = 2;
    bool tests_callee =
        pass_object(e, moves, &count, rh_input_at(e, CALLEE), RH_REG_CALLEE, RH_REG_SAVED_0);
    bool tests_new_target = pass_object(e, moves, &count, rh_input_at(e, NEW_TARGET),
                                        RH_REG_NEW_TARGET, RH_REG_SAVED_1);
    rh_move_in_parallel(e->m, moves, count, rh_spare_word(e));
    if (tests_callee)
        clear_unless_object(e, RH_REG_CALLEE, RH_REG_SAVED_0);
    if (tests_new_target)
        clear_unless_object(e, RH_REG_NEW_TARGET, RH_REG_SAVED_1);
    rh_clobber(e, rh_clobbered_by(e->node));
    rh_store_exit_position(e);
    rh_move(e->m, RH_32, rh_reg(RH_REG_ARGC), rh_imm(argc));
    rh_load_address(e->m, RH_REG_ARGV, outgoing(0).payload);
    rh_move(e->m, RH_64, rh_reg(RH_REG_SITE), rh_imm(node->imm));
    if (node->aux)
        rh_call_helper(e->m, (uint32_t)node->aux);
    else
        rh_call(e->m, rh_mem(RH_REG_SITE, 0));
    rh_branch(e->m, RH_EQUAL, RH_32, rh_reg(RH_REG_RESULT_1),
              rh_imm(rh_tag_of(e, RH_TYPE_EXCEPTION)), e->throws);
    take_result(e);
}
