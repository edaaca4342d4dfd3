/* Tests: as branches, as checks and as bools. */
#include <string.h>

#include "tiers/optimizing/emit/emitter.h"

enum {
    LAST_PLAIN_TAG = 3,
    MOST_CHARACTERS_COMPARED = 12,
};

rh_width rh_compared_width(const rh_graph *graph, const rh_node *comparison)
{
    unsigned representation = rh_node_at(graph, rh_inputs(graph, comparison)[0])->representation;
    return representation == RH_INT || representation == RH_BOOL ? RH_32 : RH_64;
}

rh_test rh_prepare_test(rh_emitter *e, rh_op op)
{
    const rh_node *left = rh_node_at(e->graph, rh_input_at(e, 0));
    rh_test test = {.op = op, .left_types = left->types};
    /* A helper's result has the types that it is left with once this has been tested for. */
    if (op == RH_IR_has_type)
        test.left_types |= (uint32_t)e->node->imm & RH_TYPE_BIT(EXCEPTION);
    if (op == RH_IR_compare || op == RH_IR_float_compare) {
        test.width = rh_compared_width(e->graph, e->node);
        test.left.payload = op == RH_IR_compare ? rh_use(e, rh_input_at(e, 0))
                                                : rh_reg(rh_use_register(e, rh_input_at(e, 0)));
        test.right.payload = rh_use(e, rh_input_at(e, 1));
        return test;
    }
    test.left = rh_use_value(e, rh_input_at(e, 0));
    if (op == RH_IR_strict_equal) {
        test.right = rh_use_value(e, rh_input_at(e, 1));
        test.right_types = rh_node_at(e->graph, rh_input_at(e, 1))->types;
    }
    if (op == RH_IR_has_type ? e->node->aux
                             : (test.left_types & ~RH_TYPES_PLAIN) || op == RH_IR_strict_equal)
        test.temporary = rh_temporary(e);
    return test;
}

/* Where a test goes on each outcome. One of the two is bound right after it. */
typedef struct outcomes {
    rh_label if_true;
    rh_label if_false;
    bool falls_if_true;
} outcomes;

static void branch_last(rh_emitter *e, rh_condition truth, rh_width width, rh_operand left,
                        rh_operand right, outcomes to)
{
    rh_branch(e->m, to.falls_if_true ? rh_negated(truth) : truth, width, left, right,
              to.falls_if_true ? to.if_false : to.if_true);
}

static void branch_on_tag(rh_emitter *e, rh_condition condition, rh_operand tag, rh_type type,
                          rh_label to)
{
    if (tag.kind != RH_OPERAND_IMMEDIATE)
        rh_branch(e->m, condition, RH_32, tag, rh_imm(rh_tag_of(e, type)), to);
    else if ((tag.value == rh_tag_of(e, type)) == (condition == RH_EQUAL))
        rh_jump(e->m, to);
}

static rh_register in_register(rh_emitter *e, rh_operand operand, rh_register otherwise)
{
    if (operand.kind == RH_OPERAND_REGISTER && !rh_is_float_register(operand.reg))
        return operand.reg;
    rh_move_bits(e->m, rh_reg(otherwise), operand);
    return otherwise;
}

static void test_falsy_object(rh_emitter *e, const rh_test *test, rh_condition truth, outcomes to)
{
    rh_operand flags =
        rh_mem(in_register(e, test->left.payload, test->temporary), e->layout->object_falsy);
    branch_last(e, truth, RH_8, flags, rh_imm(e->layout->object_falsy_mask), to);
}

static void test_types(rh_emitter *e, const rh_test *test, outcomes to)
{
    uint32_t wanted = (uint32_t)e->node->imm & test->left_types;
    uint32_t others = test->left_types & ~wanted;
    if (e->node->aux) {
        for (; wanted; wanted &= wanted - 1)
            branch_on_tag(e, RH_EQUAL, test->left.tag, (rh_type)__builtin_ctz(wanted), to.if_true);
        branch_on_tag(e, RH_NOT_EQUAL, test->left.tag, RH_TYPE_OBJECT, to.if_false);
        test_falsy_object(e, test, RH_ANY_BITS, to);
        return;
    }
    if ((wanted & RH_TYPES_PLAIN) == RH_TYPES_PLAIN) {
        rh_branch(e->m, RH_BELOW_EQUAL, RH_32, test->left.tag, rh_imm(LAST_PLAIN_TAG), to.if_true);
        wanted &= ~RH_TYPES_PLAIN;
    } else if (others && !(others & RH_TYPE_BIT(OTHER)) &&
               __builtin_popcount(others) < __builtin_popcount(wanted)) {
        wanted = others;
        to = (outcomes){to.if_false, to.if_true, !to.falls_if_true};
    }
    for (; wanted & (wanted - 1); wanted &= wanted - 1)
        branch_on_tag(e, RH_EQUAL, test->left.tag, (rh_type)__builtin_ctz(wanted), to.if_true);
    if (wanted)
        branch_last(e, RH_EQUAL, RH_32, test->left.tag,
                    rh_imm(rh_tag_of(e, (rh_type)__builtin_ctz(wanted))), to);
    else if (to.falls_if_true)
        rh_jump(e->m, to.if_false);
}

static void ask_helper(rh_emitter *e, const rh_test *test, rh_label label, rh_helper helper,
                       outcomes to)
{
    const rh_operand words[] = {test->left.payload, test->left.tag, test->right.payload,
                                test->right.tag};
    rh_detour detour = rh_begin_detour(e, label);
    rh_call_keeping_registers(e, helper, words, test->temporary);
    rh_branch(e->m, RH_NOT_EQUAL, RH_32, rh_reg(test->temporary), rh_imm(0), to.if_true);
    rh_jump(e->m, to.if_false);
    rh_end_detour(e, detour);
}

static void test_rare_truth(rh_emitter *e, const rh_test *test, rh_label label, outcomes to)
{
    rh_label hard = rh_new_label(e->m);
    ask_helper(e, test, hard, RH_HELPER_TRUTH, to);
    rh_detour detour = rh_begin_detour(e, label);
    branch_on_tag(e, RH_NOT_EQUAL, test->left.tag, RH_TYPE_STRING, hard);
    rh_operand length =
        rh_mem(in_register(e, test->left.payload, test->temporary), e->layout->string_length);
    rh_branch(e->m, RH_ANY_BITS, RH_32, length, rh_imm(INT32_MAX), to.if_true);
    rh_jump(e->m, to.if_false);
    rh_end_detour(e, detour);
}

/* The builder tests an unboxed double with a comparison. */
static void test_truth(rh_emitter *e, const rh_test *test, outcomes to)
{
    if (test->left_types == RH_TYPE_BIT(OBJECT)) {
        test_falsy_object(e, test, RH_NO_BITS, to);
        return;
    }
    if (e->node->aux) {
        rh_label rare = rh_new_label(e->m);
        test_rare_truth(e, test, rare, to);
        branch_on_tag(e, RH_EQUAL, test->left.tag, RH_TYPE_OBJECT, to.if_true);
        rh_branch(e->m, RH_ABOVE, RH_32, test->left.tag, rh_imm(LAST_PLAIN_TAG), rare);
    } else if (test->left_types & ~RH_TYPES_PLAIN) {
        rh_label plain = rh_new_label(e->m);
        rh_label rare = rh_new_label(e->m);
        test_rare_truth(e, test, rare, to);
        rh_branch(e->m, RH_BELOW_EQUAL, RH_32, test->left.tag, rh_imm(LAST_PLAIN_TAG), plain);
        branch_on_tag(e, RH_NOT_EQUAL, test->left.tag, RH_TYPE_OBJECT, rare);
        test_falsy_object(e, test, RH_NO_BITS, (outcomes){to.if_true, to.if_false, false});
        rh_jump(e->m, to.if_false);
        rh_bind(e->m, plain);
    }
    branch_last(e, RH_NOT_EQUAL, RH_32, test->left.payload, rh_imm(0), to);
}

/* Values of different tags can only be equal as numbers, as strings or as BigInts. */
static void test_across_tags(rh_emitter *e, const rh_test *test, rh_label hard, outcomes to)
{
    static const struct {
        uint32_t family;
        rh_type odd_one;
    } families[] = {{RH_TYPES_NUMBER, RH_TYPE_FLOAT},
                    {RH_TYPES_TEXT, RH_TYPE_ROPE},
                    {RH_TYPE_BIT(OTHER), RH_TYPE_OTHER}};
    for (size_t i = 0; i < RH_COUNT_OF(families); i++) {
        if (!(test->left_types & families[i].family) || !(test->right_types & families[i].family))
            continue;
        branch_on_tag(e, RH_EQUAL, test->left.tag, families[i].odd_one, hard);
        branch_on_tag(e, RH_EQUAL, test->right.tag, families[i].odd_one, hard);
    }
    rh_jump(e->m, to.if_false);
}

/* NULL unless the input is a constant string whose 8-bit characters are inline. */
static const uint8_t *narrow_constant(const rh_emitter *e, uint32_t input, int32_t *length)
{
    const rh_node *node = rh_node_at(e->graph, rh_input_at(e, input));
    if (node->op != RH_IR_constant || node->types != RH_TYPE_BIT(STRING))
        return NULL;
    const uint8_t *string = (const uint8_t *)(intptr_t)node->imm;
    memcpy(length, string + e->layout->string_length, sizeof(*length));
    bool is_inline = !(string[e->layout->string_kind] & e->layout->string_kind_mask);
    return *length >= 0 && is_inline ? string + e->layout->string_characters : NULL;
}

/* Only a long text that starts alike needs the host. */
static void test_against_text(rh_emitter *e, rh_register string, const uint8_t *text,
                              int32_t length, rh_label hard, outcomes to)
{
    const rh_layout *layout = e->layout;
    rh_operand stored_length = rh_mem(string, layout->string_length);
    rh_branch(e->m, RH_EQUAL, RH_32, stored_length, rh_imm(length + INT32_MIN), hard); /* if wide */
    rh_branch(e->m, RH_NOT_EQUAL, RH_32, stored_length, rh_imm(length), to.if_false);
    rh_branch(e->m, RH_ANY_BITS, RH_8, rh_mem(string, layout->string_kind),
              rh_imm(layout->string_kind_mask), hard);
    rh_width width = length >= RH_32 ? RH_32 : RH_8;
    int32_t compared = 0;
    for (; compared < length && compared < MOST_CHARACTERS_COMPARED; compared += width) {
        int32_t offset = compared + (int32_t)width > length ? length - (int32_t)width : compared;
        int32_t expected = text[offset];
        if (width == RH_32)
            memcpy(&expected, text + offset, sizeof(expected));
        rh_branch(e->m, RH_NOT_EQUAL, width, rh_mem(string, layout->string_characters + offset),
                  rh_imm(expected), to.if_false);
    }
    rh_jump(e->m, compared < length ? hard : to.if_true);
}

static void test_strings(rh_emitter *e, const rh_test *test, rh_label hard, outcomes to)
{
    rh_register temporary = test->temporary;
    rh_branch(e->m, RH_EQUAL, RH_64, test->left.payload, test->right.payload, to.if_true);
    for (uint32_t input = 0; input < 2; input++) {
        int32_t text_length;
        const uint8_t *text = narrow_constant(e, input, &text_length);
        if (text) {
            rh_operand other = input ? test->left.payload : test->right.payload;
            test_against_text(e, in_register(e, other, temporary), text, text_length, hard, to);
            return;
        }
    }
    rh_operand length = rh_temporary_word(e);
    rh_move(e->m, RH_32, length,
            rh_mem(in_register(e, test->right.payload, temporary), e->layout->string_length));
    rh_compute(e->m, RH_XOR, RH_32, temporary,
               rh_mem(in_register(e, test->left.payload, temporary), e->layout->string_length),
               length);
    rh_branch(e->m, RH_ANY_BITS, RH_32, rh_reg(temporary), rh_imm(INT32_MAX), to.if_false);
    rh_jump(e->m, hard);
}

/* For when one of the values can only be of this type, whose values have one tag. */
static void test_for_type(rh_emitter *e, const rh_test *test, rh_type type, rh_label hard,
                          outcomes to)
{
    bool is_left_known = test->left_types == 1u << type;
    rh_operand tag = is_left_known ? test->right.tag : test->left.tag;
    uint32_t types = is_left_known ? test->right_types : test->left_types;
    rh_type twin = type == RH_TYPE_STRING ? RH_TYPE_ROPE : RH_TYPE_FLOAT;
    rh_label other = to.if_false;
    if ((type == RH_TYPE_STRING || type == RH_TYPE_INT) && (types >> twin & 1)) {
        other = rh_new_label(e->m);
        rh_detour detour = rh_begin_detour(e, other);
        branch_on_tag(e, RH_EQUAL, tag, twin, hard);
        rh_jump(e->m, to.if_false);
        rh_end_detour(e, detour);
    }
    branch_on_tag(e, RH_NOT_EQUAL, tag, type, other);
    if (type == RH_TYPE_STRING)
        test_strings(e, test, hard, to);
    else
        branch_last(e, RH_EQUAL, 1u << type & RH_TYPES_PLAIN ? RH_32 : RH_64, test->left.payload,
                    test->right.payload, to);
}

static void test_strict_equality(rh_emitter *e, const rh_test *test, outcomes to)
{
    const uint32_t types_with_one_tag = RH_TYPE_BIT(INT) | RH_TYPE_BIT(BOOL) | RH_TYPE_BIT(STRING) |
                                        RH_TYPE_BIT(OBJECT) | RH_TYPE_BIT(SYMBOL);
    uint32_t common = test->left_types & test->right_types;
    rh_label hard = rh_new_label(e->m);
    rh_label same_tags = rh_new_label(e->m);
    ask_helper(e, test, hard, RH_HELPER_STRICT_EQUAL, to);
    if (test->left_types == RH_TYPE_BIT(FLOAT) || test->right_types == RH_TYPE_BIT(FLOAT)) {
        rh_jump(e->m, hard);
        return;
    }
    if (!(common & (common - 1)) && (common & types_with_one_tag) &&
        (test->left_types == common || test->right_types == common)) {
        test_for_type(e, test, (rh_type)__builtin_ctz(common), hard, to);
        return;
    }
    rh_branch(e->m, RH_EQUAL, RH_32, test->left.tag, test->right.tag, same_tags);
    test_across_tags(e, test, hard, to);
    rh_bind(e->m, same_tags);
    if (common & RH_TYPE_BIT(STRING)) {
        rh_label other = rh_new_label(e->m);
        branch_on_tag(e, RH_NOT_EQUAL, test->right.tag, RH_TYPE_STRING, other);
        test_strings(e, test, hard, to);
        rh_bind(e->m, other);
    }
    if (common & RH_TYPES_PLAIN) {
        rh_label other = rh_new_label(e->m);
        rh_branch(e->m, RH_ABOVE, RH_32, test->right.tag, rh_imm(LAST_PLAIN_TAG), other);
        rh_branch(e->m, RH_EQUAL, RH_32, test->left.payload, test->right.payload, to.if_true);
        rh_jump(e->m, to.if_false);
        rh_bind(e->m, other);
    }
    rh_label by_identity = rh_new_label(e->m);
    if (common & RH_TYPE_BIT(SYMBOL))
        branch_on_tag(e, RH_EQUAL, test->right.tag, RH_TYPE_SYMBOL, by_identity);
    branch_on_tag(e, RH_NOT_EQUAL, test->right.tag, RH_TYPE_OBJECT, hard);
    rh_bind(e->m, by_identity);
    branch_last(e, RH_EQUAL, RH_64, test->left.payload, test->right.payload, to);
}

void rh_branch_on_test(rh_emitter *e, const rh_test *test, bool when, rh_label to)
{
    rh_condition condition = (rh_condition)e->node->aux;
    if (test->op == RH_IR_compare) {
        rh_branch(e->m, when ? condition : rh_negated(condition), test->width, test->left.payload,
                  test->right.payload, to);
        return;
    }
    if (test->op == RH_IR_float_compare) {
        rh_float_branch(e->m, condition, when, test->left.payload.reg, test->right.payload, to);
        return;
    }
    rh_label after = rh_new_label(e->m);
    outcomes both = {when ? to : after, when ? after : to, !when};
    if (test->op == RH_IR_has_type)
        test_types(e, test, both);
    else if (test->op == RH_IR_truth)
        test_truth(e, test, both);
    else
        test_strict_equality(e, test, both);
    rh_bind(e->m, after);
}

void rh_emit_test_value(rh_emitter *e)
{
    if (e->node->op == RH_IR_not) {
        rh_operand operand = rh_use(e, rh_input_at(e, 0));
        rh_compute(e->m, RH_XOR, RH_32, rh_define(e, rh_payload_half(e->ref), true), operand,
                   rh_imm(1));
        return;
    }
    rh_test test = rh_prepare_test(e, e->node->op);
    rh_register result = rh_define(e, rh_payload_half(e->ref), test.op == RH_IR_compare);
    if (test.op == RH_IR_compare) {
        rh_set_if(e->m, (rh_condition)e->node->aux, test.width, result, test.left.payload,
                  test.right.payload);
        return;
    }
    rh_label done = rh_new_label(e->m);
    rh_move(e->m, RH_32, rh_reg(result), rh_imm(0));
    rh_branch_on_test(e, &test, false, done);
    rh_move(e->m, RH_32, rh_reg(result), rh_imm(1));
    rh_bind(e->m, done);
}

void rh_emit_check(rh_emitter *e)
{
    rh_test test = rh_prepare_test(e, e->node->test);
    rh_branch_on_test(e, &test, e->node->flags & RH_NODE_NEGATED, rh_exit_label(e));
}
