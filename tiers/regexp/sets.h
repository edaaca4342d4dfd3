/* Sets of what may come next in a subject: characters, and its end. */
#ifndef RH_REGEXP_SETS_H
#define RH_REGEXP_SETS_H

#include "reheat/regexp.h"
#include "support/arena.h"

enum {
    RH_FIRST_WIDE = 0x100,
    RH_FIRST_SURROGATE = 0xd800,
    RH_FIRST_LOW_SURROGATE = 0xdc00,
    RH_LAST_SURROGATE = 0xdfff,
    RH_LAST_UNIT = 0xffff,
    RH_LAST_CHARACTER = 0x10ffff,
    RH_NARROW_WORDS = RH_FIRST_WIDE / 64,
};

typedef struct rh_set {
    uint64_t narrow[RH_NARROW_WORDS];
    const rh_character_range *wide; /* all from RH_FIRST_WIDE up */
    uint32_t wide_count;
    bool has_end;
} rh_set;

/* How a set treats surrogate pairs, in a subject where they are characters. */
typedef enum rh_pairs {
    RH_NO_PAIRS,   /* nor lone surrogates, so each member is one unit */
    RH_ALL_PAIRS,  /* and all lone surrogates, so a character's first unit decides */
    RH_SOME_PAIRS, /* a character must be decoded */
} rh_pairs;

rh_set rh_import_set(rh_arena *arena, const rh_character_set *given);
/* All that a subject with these request flags can hold, without the end. */
rh_set rh_any_character(uint32_t subject);
rh_pairs rh_pairs_of(const rh_set *set, uint32_t subject);

bool rh_same_set(const rh_set *a, const rh_set *b);
bool rh_sets_overlap(const rh_set *a, const rh_set *b);
bool rh_has_no_character(const rh_set *set);

/* These three are exact. The complement is of the characters, and leaves the end out. */
rh_set rh_complement(rh_arena *arena, const rh_set *set, uint32_t subject);
rh_set rh_union(rh_arena *arena, const rh_set *a, const rh_set *b);
/* Lists the members that are single units, or returns more than RH_MOST_SOUGHT_UNITS. */
unsigned rh_list_units(const rh_set *set, uint16_t units[RH_MOST_SOUGHT_UNITS]);

/* A union and an intersection that allocate nothing, and so may leave too many wide characters in.
 */
void rh_widen(rh_set *set, const rh_set *by, uint32_t subject);
void rh_restrict(rh_set *set, const rh_set *to);

#endif
