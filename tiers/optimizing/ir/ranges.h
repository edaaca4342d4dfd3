/* Arithmetic on ranges of ints, for the builder's folding and for range analysis. */
#ifndef RH_OPTIMIZING_RANGES_H
#define RH_OPTIMIZING_RANGES_H

#include "tiers/optimizing/ir/graph.h"

/* Both ends belong to it. */
typedef struct rh_range {
    int64_t low;
    int64_t high;
} rh_range;

#define RH_ANY_INT ((rh_range){INT32_MIN, INT32_MAX})

static inline bool rh_fits_int(rh_range range)
{
    return range.low >= INT32_MIN && range.high <= INT32_MAX;
}

static inline int64_t rh_smaller(int64_t one, int64_t other)
{
    return one < other ? one : other;
}

static inline int64_t rh_larger(int64_t one, int64_t other)
{
    return one > other ? one : other;
}

/* Of the mathematical result of an unchecked op on two ints, which may not fit an int. */
rh_range rh_result_range(rh_op op, rh_range l, rh_range r);

#endif
