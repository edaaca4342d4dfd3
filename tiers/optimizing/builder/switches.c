/* Turns the chain of tests that a `switch` is compiled to into a table: of the values of ints, or
 * of the lengths of strings. */
#include "tiers/optimizing/builder/builder.h"

enum {
    TEST_LENGTH = 4, /* dup, the constant, ===, and a branch */
    MIN_CASES = 5,
    MAX_SLOTS_PER_CASE = 4,
    MAX_LENGTHS = 64,
};

typedef struct switch_case {
    const rh_value *constant;
    int32_t key; /* the int, or the string's length */
    uint32_t target;
} switch_case;

/* Tests in a row whose constants are of one type. */
typedef struct chain {
    RH_VECTOR(switch_case) cases;
    uint32_t otherwise;
    int64_t least; /* key */
    int64_t greatest;
} chain;

static bool is_string(const rh_builder *b, const rh_value *constant)
{
    return constant->tag == b->layout->tags[RH_TYPE_STRING];
}

static int32_t key_of(const rh_builder *b, const rh_value *constant)
{
    if (!is_string(b, constant))
        return constant->payload.int32;
    const char *string = (const char *)(uintptr_t)constant->payload.bits;
    return *(const int32_t *)(string + b->layout->string_length) & INT32_MAX;
}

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
    if (constant->tag != b->layout->tags[RH_TYPE_INT] && !is_string(b, constant))
        return false;
    uint32_t next = *index + TEST_LENGTH;
    *found = (switch_case){constant, key_of(b, constant), test[3].b ? (uint32_t)test[3].a : next};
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

/* The present instruction starts a test. */
static chain read_chain(rh_builder *b)
{
    uint32_t index = (uint32_t)(b->scope->instruction - b->scope->function->instructions);
    chain tests = {.least = INT32_MAX, .greatest = INT32_MIN};
    for (switch_case found; read_test(b, &index, &found);) {
        if (tests.cases.count && found.constant->tag != tests.cases.items[0].constant->tag)
            break;
        RH_APPEND(b->attempt, tests.cases, found);
        tests.otherwise = index;
        tests.least = found.key < tests.least ? found.key : tests.least;
        tests.greatest = found.key > tests.greatest ? found.key : tests.greatest;
    }
    return tests;
}

/* Ends the block with a table. Returns how many keys it has; one more way is for all others. */
static uint32_t emit_table(rh_builder *b, const chain *tests, rh_ref key)
{
    rh_emit(b, (rh_node){.op = RH_IR_switch},
            RH_REFS(rh_int_op(b, RH_IR_subtract, key, rh_int(b, (int32_t)tests->least))));
    b->job->counters[RH_COUNTER_switch_tables]++;
    return (uint32_t)(tests->greatest - tests->least) + 1;
}

static void take_next_way(rh_builder *b, rh_path table)
{
    table.block = rh_new_successor(b, table.block);
    rh_resume(b, table);
}

static void switch_on_int(rh_builder *b, const chain *tests)
{
    uint32_t size = emit_table(b, tests, rh_expect_int(b, rh_operand_at(b, 0)));
    uint32_t *targets = RH_NEW(b->attempt, uint32_t, size + 1);
    for (uint32_t i = 0; i <= size; i++)
        targets[i] = tests->otherwise;
    /* Backwards, so that the first of two equal cases wins. */
    for (uint32_t i = tests->cases.count; i-- > 0;)
        targets[tests->cases.items[i].key - tests->least] = tests->cases.items[i].target;
    const rh_path table = {b->block, b->known, NULL};
    for (uint32_t i = 0; i <= size; i++) {
        take_next_way(b, table);
        rh_go_to(b, targets[i]);
    }
}

static bool expects_flat_strings(const rh_builder *b)
{
    if (rh_is_only(b, rh_operand_at(b, 0), RH_TYPE_BIT(STRING)))
        return true;
    return rh_may_guess(b) && b->scope->has_feedback &&
           (rh_types(b, rh_operand_at(b, 0)) & RH_TYPE_BIT(STRING)) &&
           (b->scope->instruction[2].seen & RH_SEEN_TYPES) == RH_TYPE_BIT(STRING);
}

static void switch_on_string(rh_builder *b, const chain *tests)
{
    rh_ref string = rh_expect(b, rh_operand_at(b, 0), RH_TYPE_BIT(STRING));
    uint32_t size = emit_table(b, tests, rh_string_length(b, string));
    const rh_path table = {b->block, b->known, NULL};
    for (uint32_t way = 0; way <= size; way++) {
        take_next_way(b, table);
        rh_spend(b->graph, RH_COST_SLOT * (uint64_t)tests->cases.count);
        for (uint32_t i = 0; i < tests->cases.count && b->block; i++) {
            const switch_case *found = &tests->cases.items[i];
            if (found->key - tests->least != way)
                continue;
            rh_path other =
                rh_fork(b, rh_strict_equal_test(b, string, rh_constant(b, *found->constant)));
            if (b->block)
                rh_go_to(b, found->target);
            rh_resume(b, other);
        }
        if (b->block)
            rh_go_to(b, tests->otherwise);
    }
}

bool rh_try_switch(rh_builder *b)
{
    if (!is_time_to_read_chain(b))
        return false;
    const chain tests = read_chain(b);
    int64_t span = tests.greatest - tests.least;
    if (tests.cases.count < MIN_CASES || span >= (int64_t)tests.cases.count * MAX_SLOTS_PER_CASE ||
        !rh_is_enabled(b->job, RH_PASS_SWITCH_TABLES) || rh_is_constant(b, rh_operand_at(b, 0)))
        return false;
    bool has_strings = is_string(b, tests.cases.items[0].constant);
    if (has_strings ? !span || span > MAX_LENGTHS || !expects_flat_strings(b) : !expects_ints(b))
        return false;
    (has_strings ? switch_on_string : switch_on_int)(b, &tests);
    return true;
}
