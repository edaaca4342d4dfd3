#include "tiers/regexp/sets.h"

#include <string.h>

static void add_narrow(rh_set *set, rh_character_range range)
{
    for (uint32_t word = range.first / 64; word < RH_NARROW_WORDS && word <= range.last / 64;
         word++) {
        uint64_t from_first =
            word == range.first / 64 ? UINT64_MAX << range.first % 64 : UINT64_MAX;
        uint64_t to_last =
            word == range.last / 64 ? UINT64_MAX >> (63 - range.last % 64) : UINT64_MAX;
        set->narrow[word] |= from_first & to_last;
    }
}

rh_set rh_import_set(rh_arena *arena, const rh_character_set *given)
{
    rh_character_range *wide = RH_NEW(arena, rh_character_range, given->count);
    rh_set set = {.wide = wide};
    for (uint32_t i = 0; i < given->count; i++) {
        rh_character_range range = given->ranges[i];
        add_narrow(&set, range);
        if (range.first < RH_FIRST_WIDE)
            range.first = RH_FIRST_WIDE;
        if (range.first <= range.last)
            wide[set.wide_count++] = range;
    }
    return set;
}

rh_set rh_any_character(uint32_t subject)
{
    static const rh_character_range units = {RH_FIRST_WIDE, RH_LAST_UNIT};
    static const rh_character_range characters = {RH_FIRST_WIDE, RH_LAST_CHARACTER};
    return (rh_set){.narrow = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX},
                    .wide = subject & RH_SUBJECT_HAS_PAIRS ? &characters : &units,
                    .wide_count = subject & RH_SUBJECT_IS_WIDE ? 1 : 0};
}

static uint32_t count_between(const rh_set *set, uint32_t first, uint32_t last)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < set->wide_count; i++) {
        uint32_t from = set->wide[i].first > first ? set->wide[i].first : first;
        uint32_t to = set->wide[i].last < last ? set->wide[i].last : last;
        count += from <= to ? to - from + 1 : 0;
    }
    return count;
}

rh_pairs rh_pairs_of(const rh_set *set, uint32_t subject)
{
    if (!(subject & RH_SUBJECT_HAS_PAIRS))
        return RH_NO_PAIRS;
    uint32_t all = RH_LAST_SURROGATE + 1 - RH_FIRST_SURROGATE + RH_LAST_CHARACTER - RH_LAST_UNIT;
    uint32_t held = count_between(set, RH_FIRST_SURROGATE, RH_LAST_SURROGATE) +
                    count_between(set, RH_LAST_UNIT + 1, RH_LAST_CHARACTER);
    return held == 0 ? RH_NO_PAIRS : held == all ? RH_ALL_PAIRS : RH_SOME_PAIRS;
}

static bool same_wide(const rh_set *a, const rh_set *b)
{
    return a->wide_count == b->wide_count &&
           (!a->wide_count || a->wide == b->wide ||
            !memcmp(a->wide, b->wide, a->wide_count * sizeof(*a->wide)));
}

bool rh_same_set(const rh_set *a, const rh_set *b)
{
    return !memcmp(a->narrow, b->narrow, sizeof(a->narrow)) && a->has_end == b->has_end &&
           same_wide(a, b);
}

bool rh_sets_overlap(const rh_set *a, const rh_set *b)
{
    for (int i = 0; i < RH_NARROW_WORDS; i++) {
        if (a->narrow[i] & b->narrow[i])
            return true;
    }
    for (uint32_t i = 0, j = 0; i < a->wide_count && j < b->wide_count;) {
        if (a->wide[i].last < b->wide[j].first)
            i++;
        else if (b->wide[j].last < a->wide[i].first)
            j++;
        else
            return true;
    }
    return a->has_end && b->has_end;
}

bool rh_has_no_character(const rh_set *set)
{
    return !(set->narrow[0] | set->narrow[1] | set->narrow[2] | set->narrow[3] | set->wide_count);
}

rh_set rh_complement(rh_arena *arena, const rh_set *set, uint32_t subject)
{
    rh_set result = rh_any_character(subject);
    for (int i = 0; i < RH_NARROW_WORDS; i++)
        result.narrow[i] = ~set->narrow[i];
    if (!set->wide_count)
        return result;
    rh_character_range rest = result.wide[0];
    rh_character_range *wide = RH_NEW(arena, rh_character_range, set->wide_count + 1);
    result.wide = wide;
    result.wide_count = 0;
    for (uint32_t i = 0; i < set->wide_count; i++) {
        if (rest.first < set->wide[i].first)
            wide[result.wide_count++] = (rh_character_range){rest.first, set->wide[i].first - 1};
        rest.first = set->wide[i].last + 1;
    }
    if (rest.first <= rest.last)
        wide[result.wide_count++] = rest;
    return result;
}

rh_set rh_union(rh_arena *arena, const rh_set *a, const rh_set *b)
{
    rh_character_range *wide = RH_NEW(arena, rh_character_range, a->wide_count + b->wide_count);
    rh_set result = {.wide = wide, .has_end = a->has_end || b->has_end};
    for (int i = 0; i < RH_NARROW_WORDS; i++)
        result.narrow[i] = a->narrow[i] | b->narrow[i];
    for (uint32_t i = 0, j = 0; i < a->wide_count || j < b->wide_count;) {
        bool takes_a =
            j == b->wide_count || (i < a->wide_count && a->wide[i].first < b->wide[j].first);
        rh_character_range range = takes_a ? a->wide[i++] : b->wide[j++];
        rh_character_range *last = result.wide_count ? &wide[result.wide_count - 1] : NULL;
        if (!last || range.first > last->last + 1)
            wide[result.wide_count++] = range;
        else if (range.last > last->last)
            last->last = range.last;
    }
    return result;
}

unsigned rh_list_units(const rh_set *set, uint16_t units[RH_MOST_SOUGHT_UNITS])
{
    unsigned count = 0;
    for (int word = 0; word < RH_NARROW_WORDS; word++) {
        for (uint64_t bits = set->narrow[word]; bits; bits &= bits - 1) {
            if (count == RH_MOST_SOUGHT_UNITS)
                return count + 1;
            units[count++] = (uint16_t)(word * 64 + __builtin_ctzll(bits));
        }
    }
    for (uint32_t i = 0; i < set->wide_count; i++) {
        for (uint32_t unit = set->wide[i].first; unit <= set->wide[i].last && unit <= RH_LAST_UNIT;
             unit++) {
            if (count == RH_MOST_SOUGHT_UNITS)
                return count + 1;
            units[count++] = (uint16_t)unit;
        }
    }
    return count;
}

void rh_widen(rh_set *set, const rh_set *by, uint32_t subject)
{
    for (int i = 0; i < RH_NARROW_WORDS; i++)
        set->narrow[i] |= by->narrow[i];
    set->has_end |= by->has_end;
    if (!by->wide_count || same_wide(set, by))
        return;
    rh_set wider = set->wide_count ? rh_any_character(subject) : *by;
    set->wide = wider.wide;
    set->wide_count = wider.wide_count;
}

void rh_restrict(rh_set *set, const rh_set *to)
{
    for (int i = 0; i < RH_NARROW_WORDS; i++)
        set->narrow[i] &= to->narrow[i];
    set->has_end &= to->has_end;
    if (!to->wide_count)
        set->wide_count = 0;
}
