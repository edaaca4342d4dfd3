/* Builds the sets of characters that a tier is given. The engine ignores case by canonicalizing the
 * subject's character, so such a set becomes all that canonicalizes into it. */

enum {
    RH_LAST_NARROW = 0xff,
    RH_LAST_CODE_POINT = 0x10ffff,
};

typedef struct rh_set_builder {
    rh_arena *arena;
    uint32_t limit; /* the last character that may be a member */
    RH_VECTOR(rh_character_range) ranges;
} rh_set_builder;

/* Ranges come in the order of their starts. */
static void rh_add_range(rh_set_builder *builder, uint32_t first, uint32_t last)
{
    last = min_uint32(last, builder->limit);
    if (first > last)
        return;
    rh_character_range *previous =
        builder->ranges.count ? &builder->ranges.items[builder->ranges.count - 1] : NULL;
    if (previous && first <= previous->last + 1)
        previous->last = max_uint32(previous->last, last);
    else
        RH_APPEND(builder->arena, builder->ranges, (rh_character_range){first, last});
}

static rh_character_set rh_built_set(const rh_set_builder *builder)
{
    return (rh_character_set){builder->ranges.items, builder->ranges.count};
}

/* Adds the part of a set from `first` up to but without `end`. `*next` is the first of its ranges
 * that may still matter. */
static void rh_add_part(rh_set_builder *builder, rh_character_set set, uint32_t *next,
                        uint32_t first, uint32_t end)
{
    for (; first < end && *next < set.count && set.ranges[*next].first < end; ++*next) {
        rh_character_range range = set.ranges[*next];
        rh_add_range(builder, max_uint32(range.first, first), min_uint32(range.last, end - 1));
        if (range.last >= end)
            break;
    }
}

static void rh_add_set(rh_set_builder *builder, rh_character_set set)
{
    for (uint32_t i = 0; i < set.count; i++)
        rh_add_range(builder, set.ranges[i].first, set.ranges[i].last);
}

static void rh_add_complement(rh_set_builder *builder, rh_character_set set)
{
    uint32_t first = 0;
    for (uint32_t i = 0; i < set.count; i++) {
        if (set.ranges[i].first > first)
            rh_add_range(builder, first, set.ranges[i].first - 1);
        first = set.ranges[i].last + 1;
    }
    rh_add_range(builder, first, RH_LAST_CODE_POINT);
}

static bool rh_set_has(rh_character_set set, uint32_t character)
{
    uint32_t low = 0;
    uint32_t high = set.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (character < set.ranges[middle].first)
            high = middle;
        else if (character > set.ranges[middle].last)
            low = middle + 1;
        else
            return true;
    }
    return false;
}

/* Stores them too, if there is somewhere to. */
static uint32_t rh_list_case_pairs(rh_case_pair *pairs, uint32_t limit, bool is_unicode)
{
    uint32_t count = 0;
    uint32_t first;
    uint32_t end;
    for (unsigned i = 0; rh_get_cased_range(i, &first, &end); i++) {
        for (uint32_t character = first; character < end && character <= limit; character++) {
            uint32_t canonical = pairs ? (uint32_t)lre_canonicalize(character, is_unicode) : 0;
            if (pairs && canonical != character)
                pairs[count] = (rh_case_pair){character, canonical};
            count += canonical != character;
        }
    }
    return count;
}

static const rh_case_table *rh_get_case_table(rh_jit *jit, const rh_set_builder *builder,
                                              bool is_unicode)
{
    rh_case_table *table = &jit->rt->jit.regexps.state->case_tables[is_unicode];
    if (table->limit >= builder->limit)
        return table;
    rh_case_pair *pairs =
        rh_allocate(jit, rh_list_case_pairs(NULL, builder->limit, is_unicode) * sizeof(*pairs));
    if (!pairs)
        rh_arena_fail(builder->arena, "out of memory");
    rh_deallocate(jit, table->pairs);
    *table = (rh_case_table){pairs, rh_list_case_pairs(pairs, builder->limit, is_unicode),
                             builder->limit};
    return table;
}

static void rh_add_ignoring_case(rh_set_builder *builder, rh_character_set set,
                                 const rh_case_table *table)
{
    uint32_t next_range = 0;
    uint32_t done = 0;
    for (uint32_t i = 0; i < table->count && table->pairs[i].character <= builder->limit; i++) {
        rh_case_pair pair = table->pairs[i];
        rh_add_part(builder, set, &next_range, done, pair.character);
        if (rh_set_has(set, pair.canonical))
            rh_add_range(builder, pair.character, pair.character);
        done = pair.character + 1;
    }
    rh_add_part(builder, set, &next_range, done, RH_LAST_CODE_POINT + 1);
}
