/* A key that a for-in has given remembers its list and its index there. An object of the list's
 * shape has that property at the same index, whatever has happened since. */
#include "tiers/optimizing/ssa/ssa.h"

rh_ref rh_key_count(rh_builder *b, rh_ref list)
{
    return rh_load_count(b, list, RH_MEMORY_CONSTANT);
}

rh_ref rh_fits_key_list(rh_builder *b, rh_ref object, rh_ref list)
{
    rh_ref shape = rh_load_word(b, list, b->layout->object_shape, RH_MEMORY_CONSTANT);
    return rh_compare(b, RH_EQUAL, rh_shape_of(b, object), shape);
}

rh_ref rh_load_key(rh_builder *b, rh_ref list, rh_ref index, rh_ref owner)
{
    const uint32_t string = RH_TYPE_BIT(STRING);
    rh_ref keys = rh_load_word(b, list, b->layout->array_elements, RH_MEMORY_CONSTANT);
    rh_ref key = rh_expect(b, rh_load_value(b, keys, index, 0, RH_MEMORY_CONSTANT, string), string);
    RH_APPEND(b->arena, b->listed_keys, (rh_listed_key){list, index, owner});
    b->notes.items[key].listing = b->listed_keys.count;
    return key;
}

bool rh_is_listed_key(const rh_builder *b, rh_ref key)
{
    return b->notes.items[rh_best(b, key)].listing;
}

/* Goes on where the receiver is an object that fits the key's list, and returns that object. The
 * other ways go to `misses`. */
static rh_ref find_fitting(rh_builder *b, rh_merge_point *misses, rh_ref receiver,
                           const rh_listed_key *listed)
{
    /* A loop that has only met its list's shape is not expected to change it before the access. */
    if (listed->owner && rh_best(b, listed->owner) == receiver && !rh_has_seen(b, RH_SEEN_FAILED)) {
        rh_check(b, rh_fits_key_list(b, receiver, listed->list), RH_REASON_shape);
        return receiver;
    }
    if (!rh_passes(b, misses, rh_has_type(b, receiver, RH_TYPE_BIT(OBJECT))))
        return 0;
    rh_ref object = rh_expect_object(b, receiver);
    return rh_passes(b, misses, rh_fits_key_list(b, object, listed->list)) ? object : 0;
}

/* The name is not known, so no kind of memory stands for the property. With a version of its own,
 * the load is never taken for an earlier or a later one. */
static rh_ref load_any_property(rh_builder *b, rh_ref object, rh_ref index)
{
    rh_ref properties = rh_properties_of(b, object);
    uint32_t version = b->known.versions[RH_MEMORY_OTHER];
    b->known.versions[RH_MEMORY_OTHER] = ++b->last_version;
    rh_ref value = rh_load_value(b, properties, index, 0, RH_MEMORY_OTHER, RH_TYPES_ANY);
    b->known.versions[RH_MEMORY_OTHER] = version;
    return value;
}

static void yield_listed(rh_builder *b, rh_merge_point *join, rh_ref receiver, rh_ref key,
                         bool wants_value)
{
    uint32_t listing = b->notes.items[rh_best(b, key)].listing;
    if (!listing || !rh_may_guess(b))
        return;
    rh_listed_key listed = b->listed_keys.items[listing - 1];
    rh_merge_point misses = {0};
    rh_ref object = find_fitting(b, &misses, rh_make_real(b, receiver), &listed);
    if (object)
        rh_yield(b, join,
                 wants_value ? load_any_property(b, object, listed.index) : rh_bool(b, true));
    rh_collect(b, &misses);
    b->job->counters[RH_COUNTER_keys_indexed]++;
}

void rh_yield_listed_value(rh_builder *b, rh_merge_point *join, rh_ref receiver, rh_ref key)
{
    yield_listed(b, join, receiver, key, true);
}

void rh_yield_listed_presence(rh_builder *b, rh_merge_point *join, rh_ref receiver, rh_ref key)
{
    yield_listed(b, join, receiver, key, false);
}
