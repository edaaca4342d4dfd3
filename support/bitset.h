/* Sets of small integers. The owner remembers how many words a set has. */
#ifndef RH_SUPPORT_BITSET_H
#define RH_SUPPORT_BITSET_H

#include <stdbool.h>
#include <stdint.h>

typedef uint64_t rh_bits;

static inline uint32_t rh_bits_words(uint32_t count)
{
    return (count + 63) / 64;
}

static inline bool rh_bits_has(const rh_bits *set, uint32_t member)
{
    return set[member / 64] >> (member % 64) & 1;
}

static inline void rh_bits_add(rh_bits *set, uint32_t member)
{
    set[member / 64] |= (rh_bits)1 << (member % 64);
}

static inline void rh_bits_remove(rh_bits *set, uint32_t member)
{
    set[member / 64] &= ~((rh_bits)1 << (member % 64));
}

/* Returns whether the set grew. */
static inline bool rh_bits_unite(rh_bits *set, const rh_bits *other, uint32_t words)
{
    rh_bits added = 0;
    for (uint32_t i = 0; i < words; i++) {
        added |= other[i] & ~set[i];
        set[i] |= other[i];
    }
    return added != 0;
}

/* The least member from `from` on, or UINT32_MAX. */
static inline uint32_t rh_bits_next(const rh_bits *set, uint32_t words, uint32_t from)
{
    rh_bits mask = ~(rh_bits)0 << (from % 64);
    for (uint32_t i = from / 64; i < words; i++) {
        if (set[i] & mask)
            return i * 64 + (uint32_t)__builtin_ctzll(set[i] & mask);
        mask = ~(rh_bits)0;
    }
    return UINT32_MAX;
}

#define RH_EACH_BIT(member, set, words)                                         \
    for (uint32_t member = rh_bits_next(set, words, 0); (member) != UINT32_MAX; \
         (member) = rh_bits_next(set, words, (member) + 1))

#endif
