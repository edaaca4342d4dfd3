/* Bit sets, above all at the edges of their words. */
#include <assert.h>

#include "support/bitset.h"

enum {
    WORDS = 4,
    MEMBER_COUNT = 6,
};

static const uint32_t members[MEMBER_COUNT] = {0, 31, 32, 63, 64, 64 * WORDS - 1};

static void test_size(void)
{
    assert(rh_bits_words(0) == 0);
    assert(rh_bits_words(1) == 1);
    assert(rh_bits_words(64) == 1);
    assert(rh_bits_words(65) == 2);
}

static void test_membership_and_order(void)
{
    rh_bits set[WORDS] = {0};
    for (int i = 0; i < MEMBER_COUNT; i++) {
        assert(!rh_bits_has(set, members[i]));
        rh_bits_add(set, members[i]);
        assert(rh_bits_has(set, members[i]));
    }
    assert(rh_bits_next(set, WORDS, 65) == 64 * WORDS - 1);
    int visited = 0;
    RH_EACH_BIT (member, set, WORDS) {
        assert(visited < MEMBER_COUNT && member == members[visited]);
        rh_bits_remove(set, member);
        visited++;
    }
    assert(visited == MEMBER_COUNT);
    assert(rh_bits_next(set, WORDS, 0) == UINT32_MAX);
}

static void test_union_reports_growth(void)
{
    rh_bits set[WORDS] = {0};
    rh_bits other[WORDS] = {0};
    rh_bits_add(set, 200);
    assert(!rh_bits_unite(set, other, WORDS));
    rh_bits_add(other, 40);
    assert(rh_bits_unite(set, other, WORDS));
    assert(!rh_bits_unite(set, other, WORDS));
    assert(rh_bits_has(set, 40) && rh_bits_has(set, 200) && !rh_bits_has(other, 200));
}

int main(void)
{
    test_size();
    test_membership_and_order();
    test_union_reports_growth();
    return 0;
}
