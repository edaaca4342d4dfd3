/* The three forms of an array's elements.
 *
 * Flat:   `fast_array` is set, and `count` values start the storage.
 * Holey:  the storage starts with `u1.size` values, of which some are holes; see objects/holes.c.
 * Sparse: the elements are properties. There is no storage, and `u1.size` is zero.
 *
 * Only a flat array has a count other than zero. */
#ifndef RH_ENGINE_BASE_ELEMENTS_H
#define RH_ENGINE_BASE_ELEMENTS_H

/* How many values to mark or release, in an array or an arguments object. Holes are not counted
 * values, so they need no test of their own. */
static force_inline uint32_t rh_stored_count(const JSObject *array)
{
    return likely(array->fast_array) ? array->u.array.count : array->u.array.u1.size;
}

#endif
