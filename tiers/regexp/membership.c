/* Tests a character against a set. One comparison serves if it can. Otherwise a narrow character
 * is looked up in a table of bytes, which eight sets share, and a wide one goes down a tree. */
#include <string.h>

#include "tiers/regexp/emitter.h"

enum {
    SETS_PER_TABLE = 8,
    MOST_RANGES_IN_PLACE = 8,
    SURROGATE_BITS = 10,
};

static uint32_t table_number(rh_emitter *e, const rh_set *set)
{
    for (uint32_t i = 0; i < e->tabled_sets.count; i++) {
        if (!memcmp(e->tabled_sets.items[i].narrow, set->narrow, sizeof(set->narrow)))
            return i;
    }
    RH_APPEND(e->m->arena, e->tabled_sets, *set);
    return e->tabled_sets.count - 1;
}

void rh_make_tables(rh_emitter *e, rh_artifact *artifact)
{
    uint32_t size = (e->tabled_sets.count + SETS_PER_TABLE - 1) / SETS_PER_TABLE * RH_FIRST_WIDE;
    uint8_t *tables = RH_NEW(e->m->arena, uint8_t, size);
    for (size_t i = 0; i < e->tabled_sets.count; i++) {
        const uint64_t *narrow = e->tabled_sets.items[i].narrow;
        uint8_t *table = tables + i / SETS_PER_TABLE * RH_FIRST_WIDE;
        for (unsigned unit = 0; unit < RH_FIRST_WIDE; unit++)
            table[unit] |= (narrow[unit / 64] >> unit % 64 & 1) << i % SETS_PER_TABLE;
    }
    artifact->records = tables;
    artifact->records_size = size;
}

static void compare_unit(rh_emitter *e, rh_condition condition, uint32_t value, rh_label to)
{
    rh_branch(e->m, condition, RH_32, rh_reg(UNIT), rh_imm(value), to);
}

static void branch_on_narrow(rh_emitter *e, const rh_set *set, bool is_member, rh_label to)
{
    uint32_t number = table_number(e, set);
    rh_operand entry =
        rh_indexed(TABLES, UNIT, 0, (int64_t)(number / SETS_PER_TABLE) * RH_FIRST_WIDE);
    rh_branch(e->m, is_member ? RH_ANY_BITS : RH_NO_BITS, RH_8, entry,
              rh_imm(1 << number % SETS_PER_TABLE), to);
}

/* Where to send a wide character. */
static rh_label wide_test(rh_emitter *e, rh_wide_test test)
{
    if (!test.set.wide_count)
        return test.stranger;
    if (!test.decodes && test.set.wide->first == RH_FIRST_WIDE &&
        test.set.wide->last >= RH_LAST_UNIT)
        return test.member;
    test.start = rh_new_label(e->m);
    RH_APPEND(e->m->arena, e->wide_tests, test);
    return test.start;
}

static bool try_one_comparison(rh_emitter *e, const rh_set *set, bool is_member, rh_label to)
{
    uint16_t units[RH_MOST_SOUGHT_UNITS];
    unsigned count = rh_list_units(set, units);
    if (count == 1)
        compare_unit(e, is_member ? RH_EQUAL : RH_NOT_EQUAL, units[0], to);
    else if (count == 0 && !is_member)
        rh_jump(e->m, to);
    return count <= 1;
}

void rh_branch_on_unit(rh_emitter *e, const rh_set *set, bool is_member, rh_label to)
{
    if (try_one_comparison(e, set, is_member, to))
        return;
    rh_set others = rh_complement(e->m->arena, set, e->graph->subject);
    if (try_one_comparison(e, &others, !is_member, to))
        return;
    rh_label past = rh_new_label(e->m);
    if (e->unit_size > 1) {
        rh_wide_test test = {
            .set = *set, .member = is_member ? to : past, .stranger = is_member ? past : to};
        compare_unit(e, RH_ABOVE_EQUAL, RH_FIRST_WIDE, wide_test(e, test));
    }
    branch_on_narrow(e, set, is_member, to);
    rh_bind(e->m, past);
}

void rh_take_character(rh_emitter *e, const rh_set *set, rh_label stranger)
{
    rh_load_unit(e, 0);
    if (rh_pairs_of(set, e->graph->subject) == RH_NO_PAIRS) {
        rh_branch_on_unit(e, set, false, stranger);
    } else {
        rh_wide_test test = {
            .set = *set, .member = rh_new_label(e->m), .stranger = stranger, .decodes = true};
        compare_unit(e, RH_ABOVE_EQUAL, RH_FIRST_WIDE, wide_test(e, test));
        branch_on_narrow(e, set, false, stranger);
        rh_bind(e->m, test.member);
    }
    rh_add(e, POSITION, e->unit_size);
}

static void emit_tree(rh_emitter *e, const rh_character_range *ranges, uint32_t count,
                      rh_label member, rh_label stranger)
{
    while (count) {
        uint32_t middle = count / 2;
        uint32_t higher = count - middle - 1;
        rh_label lower = middle ? rh_new_label(e->m) : stranger;
        compare_unit(e, RH_BELOW, ranges[middle].first, lower);
        compare_unit(e, RH_BELOW_EQUAL, ranges[middle].last, member);
        emit_tree(e, ranges + middle + 1, higher, member, stranger);
        if (!middle)
            return;
        rh_bind(e->m, lower);
        count = middle;
    }
    rh_jump(e->m, stranger);
}

/* A large tree is a routine, which answers in SCRATCH, so that all tests of its set share it. */
typedef struct shared_tree {
    rh_set set;
    rh_label label;
} shared_tree;

typedef RH_VECTOR(shared_tree) shared_trees;

static rh_label find_shared_tree(rh_emitter *e, shared_trees *trees, const rh_set *set)
{
    for (uint32_t i = 0; i < trees->count; i++) {
        if (rh_same_set(&trees->items[i].set, set))
            return trees->items[i].label;
    }
    rh_label label = rh_new_label(e->m);
    RH_APPEND(e->m->arena, *trees, (shared_tree){*set, label});
    return label;
}

static void emit_shared_tree(rh_emitter *e, const shared_tree *tree)
{
    rh_label answers[] = {rh_new_label(e->m), rh_new_label(e->m)};
    rh_bind(e->m, tree->label);
    emit_tree(e, tree->set.wide, tree->set.wide_count, answers[true], answers[false]);
    for (int answer = 0; answer < 2; answer++) {
        rh_bind(e->m, answers[answer]);
        rh_copy(e, rh_reg(SCRATCH), rh_imm(answer));
        rh_return(e->m);
    }
}

static void decide(rh_emitter *e, shared_trees *trees, const rh_set *set, rh_label member,
                   rh_label stranger)
{
    if (set->wide_count <= MOST_RANGES_IN_PLACE) {
        emit_tree(e, set->wide, set->wide_count, member, stranger);
        return;
    }
    rh_call_label(e->m, find_shared_tree(e, trees, set));
    rh_branch(e->m, RH_NOT_EQUAL, RH_32, rh_reg(SCRATCH), rh_imm(0), member);
    rh_jump(e->m, stranger);
}

/* Makes UNIT the character whose first unit it is. */
static void decode(rh_emitter *e)
{
    rh_masm *m = e->m;
    rh_label done = rh_new_label(m);
    compare_unit(e, RH_BELOW, RH_FIRST_SURROGATE, done);
    compare_unit(e, RH_ABOVE_EQUAL, RH_FIRST_LOW_SURROGATE, done);
    rh_load_address(m, SCRATCH, rh_mem(POSITION, 2));
    rh_branch(m, RH_ABOVE_EQUAL, RH_64, rh_reg(SCRATCH), rh_reg(END), done);
    rh_move(m, RH_16, rh_reg(SCRATCH), rh_mem(SCRATCH, 0));
    rh_compute(m, RH_SUBTRACT, RH_32, SCRATCH, rh_reg(SCRATCH), rh_imm(RH_FIRST_LOW_SURROGATE));
    rh_branch(m, RH_ABOVE_EQUAL, RH_32, rh_reg(SCRATCH), rh_imm(1 << SURROGATE_BITS), done);
    rh_compute(m, RH_SHIFT_LEFT, RH_32, UNIT, rh_reg(UNIT), rh_imm(SURROGATE_BITS));
    rh_load_address(
        m, UNIT,
        rh_indexed(UNIT, SCRATCH, 0, RH_LAST_UNIT + 1 - (RH_FIRST_SURROGATE << SURROGATE_BITS)));
    rh_bind(m, done);
}

void rh_emit_wide_tests(rh_emitter *e)
{
    shared_trees trees = {0};
    for (uint32_t i = 0; i < e->wide_tests.count; i++) {
        const rh_wide_test *test = &e->wide_tests.items[i];
        rh_bind(e->m, test->start);
        if (!test->decodes) {
            decide(e, &trees, &test->set, test->member, test->stranger);
            continue;
        }
        rh_label member = rh_new_label(e->m);
        decode(e);
        decide(e, &trees, &test->set, member, test->stranger);
        rh_bind(e->m, member);
        compare_unit(e, RH_BELOW_EQUAL, RH_LAST_UNIT, test->member);
        rh_add(e, POSITION, 2);
        rh_jump(e->m, test->member);
    }
    for (uint32_t i = 0; i < trees.count; i++)
        emit_shared_tree(e, &trees.items[i]);
}
