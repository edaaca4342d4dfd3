/* Moves that must act as if all at once: chains, fans and cycles over every kind of place. */
#include "arch/frame.h"
#include "arch/tests/trial.h"

enum {
    MOST_MOVES = 16,
    SPILL_SLOTS = 8,
    ROUNDS = 5000,
};

/* Lists distinct places in a random order, and returns how many. */
static unsigned shuffle_places(rh_operand *places)
{
    forms all = forms_of(USABLE_REGISTERS, 0, false);
    for (int slot = 1; slot <= SPILL_SLOTS; slot++) {
        all.items[all.count++] = rh_mem(RH_REG_STACK, 8 * slot);
        all.items[all.count++] = rh_mem(RH_REG_FRAME, 8 * slot);
    }
    unsigned count = 1 + random_below(MOST_MOVES);
    for (unsigned i = 0; i < count; i++) {
        unsigned chosen = random_below(all.count);
        places[i] = all.items[chosen];
        all.items[chosen] = all.items[--all.count];
    }
    return count;
}

static void run_moves(const char *pattern, rh_transfer *moves, unsigned count)
{
    const rh_operand spare = rh_mem(RH_REG_STACK, 0);
    scramble_machine();
    begin_trial();
    for (unsigned i = 0; i < count; i++)
        expect_value(moves[i].to, RH_64, value_of(moves[i].from, RH_64));
    rh_move_in_parallel(&trial.masm, moves, count, spare);
    run_trial();
    expect_value(spare, RH_64, value_of(spare, RH_64));
    judge_trial(pattern, count, RH_64);
}

/* A permutation is nothing but cycles, often several. */
static void test_permutation(void)
{
    rh_operand places[MOST_MOVES];
    rh_transfer moves[MOST_MOVES];
    unsigned count = shuffle_places(places);
    for (unsigned i = 0; i < count; i++) {
        unsigned other = random_below(i + 1);
        moves[i] = (rh_transfer){places[i], places[i]};
        moves[i].from = moves[other].from;
        moves[other].from = places[i];
    }
    run_moves("permutation", moves, count);
}

static void test_any_sources(void)
{
    rh_operand places[MOST_MOVES];
    rh_transfer moves[MOST_MOVES];
    unsigned count = shuffle_places(places);
    for (unsigned i = 0; i < count; i++) {
        rh_operand constant = rh_imm((int64_t)random_integer());
        moves[i] =
            (rh_transfer){places[i], random_below(8) ? places[random_below(count)] : constant};
    }
    run_moves("mixture", moves, count);
}

/* Either half may be loaded into the register that the value's address is based on. */
static void test_value_load(unsigned variant, rh_width width)
{
    rh_register payload = trial.operands[0].reg;
    rh_place from = rh_place_at(trial.operands[1]);
    rh_register tag = random_destination(RH_GENERAL_REGISTERS & ~RH_REGISTER_BIT(payload));
    if (rh_mentions(from.payload, payload) && rh_mentions(from.payload, tag))
        return;
    begin_trial();
    rh_move_value(&trial.masm, rh_place_in(payload, tag), from);
    expect_value(rh_reg(payload), width, value_of(from.payload, width));
    expect_value(rh_reg(tag), width, value_of(from.tag, width));
    finish_trial("value load", variant, width);
}

/* The payload is the operand, or the first half of it if that is memory. */
static void test_value_store(unsigned variant, rh_width width)
{
    rh_place to = rh_place_at(trial.operands[0]);
    rh_place from = rh_place_at(trial.operands[1]);
    if (from.payload.kind != RH_OPERAND_MEMORY)
        from.tag = random_below(2) ? rh_imm(random_below(3))
                                   : rh_reg(random_register(RH_GENERAL_REGISTERS));
    else if (llabs((int64_t)(address_of(to.payload) - address_of(from.payload))) < RH_VALUE_SIZE)
        return;
    begin_trial();
    rh_move_value(&trial.masm, to, from);
    expect_value(to.payload, width, value_of(from.payload, width));
    expect_value(to.tag, width, value_of(from.tag, width));
    finish_trial("value store", variant, width);
}

int main(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        if (!is_sampled(ROUNDS))
            continue;
        test_permutation();
        test_any_sources();
    }
    const forms registers = forms_of(RH_GENERAL_REGISTERS, 0, false);
    const forms memory = forms_of(0, BASE_REGISTERS, false);
    for_each_pair(&registers, &memory, RH_64, random_integer, 0, test_value_load);
    const forms anything = forms_of(USABLE_REGISTERS, BASE_REGISTERS, true);
    for_each_pair(&memory, &anything, RH_64, random_integer, 0, test_value_store);
    return 0;
}
