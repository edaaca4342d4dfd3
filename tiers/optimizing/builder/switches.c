/* Turns the chain of tests that a `switch` on ints is compiled to into a table. */
#include "tiers/optimizing/builder/builder.h"

enum {
    TEST_LENGTH = 4, /* dup, the constant, ===, and a branch */
    MIN_CASES = 5,
    MAX_SLOTS_PER_CASE = 4,
};

typedef struct switch_case {
    int32_t value;
    uint32_t target;
} switch_case;

/* Reads the test that starts at *index, and moves on to where it goes when it fails. */
static bool read_test(const rh_builder *b, uint32_t *index, switch_case *found)
{
    const rh_function *function = b->scope->function;
    const rh_instruction *test = &function->instructions[*index];
    if (*index + TEST_LENGTH >= function->instruction_count || test[0].opcode != RH_OP_SHUFFLE ||
        test[0].pops != 1 || test[0].pushes != 2 || test[1].opcode != RH_OP_PUSH_CONSTANT ||
        test[2].opcode != RH_OP_STRICT_EQUAL || test[2].b || test[3].opcode != RH_OP_BRANCH ||
        (uint32_t)test[3].a <= *index ||
        ((test[1].flags | test[2].flags | test[3].flags) & RH_INSTRUCTION_STARTS_BLOCK))
        return false;
    const rh_value *constant = rh_instruction_data(&test[1]);
    if (constant->tag != b->layout->tags[RH_TYPE_INT])
        return false;
    uint32_t next = *index + TEST_LENGTH;
    *found = (switch_case){constant->payload.int32, test[3].b ? (uint32_t)test[3].a : next};
    *index = test[3].b ? next : (uint32_t)test[3].a;
    return true;
}

static bool expects_ints(const rh_builder *b)
{
    const rh_instruction *start = b->scope->instruction;
    if (rh_info(b, rh_operand_at(b, 0)).representation == RH_INT)
        return true;
    return rh_may_guess(b) && b->scope->has_feedback &&
           !(start[2].seen & RH_SEEN_TYPES & ~RH_TYPE_BIT(INT));
}

/* A chain that is too sparse is built one test at a time, and what is left of it may be dense. A
 * long one is read again only at every power of two, which keeps the cost from being quadratic. */
static bool is_time_to_read_chain(rh_builder *b)
{
    enum {
        ALWAYS_READ = 32,
    };
    rh_scope *scope = b->scope;
    uint32_t index = (uint32_t)(scope->instruction - scope->function->instructions);
    uint32_t place = index == scope->next_case ? scope->cases_passed : 0;
    switch_case found;
    if (!read_test(b, &index, &found))
        return false;
    scope->next_case = index;
    scope->cases_passed = place + 1;
    return place < ALWAYS_READ || !(place & (place - 1));
}

bool rh_try_switch(rh_builder *b)
{
    if (!is_time_to_read_chain(b))
        return false;
    RH_VECTOR(switch_case) cases = {0};
    uint32_t otherwise = (uint32_t)(b->scope->instruction - b->scope->function->instructions);
    int64_t least = INT32_MAX;
    int64_t greatest = INT32_MIN;
    for (switch_case found; read_test(b, &otherwise, &found);) {
        RH_APPEND(b->attempt, cases, found);
        least = found.value < least ? found.value : least;
        greatest = found.value > greatest ? found.value : greatest;
    }
    if (cases.count < MIN_CASES || greatest - least >= (int64_t)cases.count * MAX_SLOTS_PER_CASE ||
        !rh_is_enabled(b->job, RH_PASS_SWITCH_TABLES) || rh_is_constant(b, rh_operand_at(b, 0)) ||
        !expects_ints(b))
        return false;

    uint32_t size = (uint32_t)(greatest - least) + 1;
    uint32_t *targets = RH_NEW(b->attempt, uint32_t, size + 1);
    for (uint32_t i = 0; i <= size; i++)
        targets[i] = otherwise;
    /* Backwards, so that the first of two equal cases wins. */
    for (uint32_t i = cases.count; i-- > 0;)
        targets[cases.items[i].value - least] = cases.items[i].target;

    rh_ref value = rh_expect_int(b, rh_operand_at(b, 0));
    rh_emit(b, (rh_node){.op = RH_IR_switch},
            RH_REFS(rh_int_op(b, RH_IR_subtract, value, rh_int(b, (int32_t)least))));
    rh_path path = {b->block, b->known, NULL};
    rh_block_id from = b->block;
    for (uint32_t i = 0; i <= size; i++) {
        path.block = rh_new_successor(b, from);
        rh_resume(b, path);
        rh_go_to(b, targets[i]);
    }
    b->job->counters[RH_COUNTER_switch_tables]++;
    return true;
}
