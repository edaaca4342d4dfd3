/* What a tier of the role RH_ROLE_REGEXP is asked, and the matcher that it gives back.
 *
 * A pattern is a backtracking program for one width of subject. The host has applied the flags and
 * folded case, so every test of a character is a test against a set. Its state is a position and
 * an array of slots: two for each group, then those that loops use. An instruction that fails
 * resumes the latest choice, with the position and the slots as they were at that choice. */
#ifndef REHEAT_REGEXP_H
#define REHEAT_REGEXP_H

#include "reheat/tier.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rh_character_range {
    uint32_t first;
    uint32_t last;
} rh_character_range;

/* Ranges ascend, do not touch, and hold nothing that the subject cannot. */
typedef struct rh_character_set {
    const rh_character_range *ranges;
    uint32_t count;
} rh_character_set;

typedef enum rh_pattern_opcode {
    RH_PATTERN_MATCH,
    RH_PATTERN_CHARACTER, /* moves past one character, which must be in `set` */
    RH_PATTERN_STEP_BACK, /* over any one character */

    /* These four only look. Their `set` holds all surrogates and astral characters, or none. */
    RH_PATTERN_NOT_BEFORE, /* fails if there is a next character, and it is in the set */
    RH_PATTERN_NOT_AFTER,  /* fails if there is a previous character, and it is in the set */
    RH_PATTERN_BOUNDARY,   /* fails unless just one of those two characters is in the set */
    RH_PATTERN_NO_BOUNDARY,

    RH_PATTERN_JUMP,
    RH_PATTERN_SPLIT,         /* a choice between the next instruction and `target` */
    RH_PATTERN_SAVE,          /* stores the position in `slot` */
    RH_PATTERN_CLEAR,         /* stores NULL in `count` slots, from `slot` */
    RH_PATTERN_CHECK_ADVANCE, /* fails if the position is the one in `slot` */
    RH_PATTERN_SET_COUNTER,   /* stores `count` in `slot`; INT32_MAX stands for no bound */
    /* Lowers the counter in `slot` by one. Goes to `target` if it is still above `count`, goes on
     * if it is zero, and otherwise is a split. */
    RH_PATTERN_LOOP,

    /* The body of a lookaround lies between one of these and the RH_PATTERN_LOOK_END before its
     * `target`. The body's choices are dropped once it has matched. */
    RH_PATTERN_LOOK,
    RH_PATTERN_NEGATIVE_LOOK,
    RH_PATTERN_LOOK_END,

    /* If `slot` and the one after it are both set, moves past that text and goes to `target`. */
    RH_PATTERN_BACK_REFERENCE,
} rh_pattern_opcode;

enum {
    RH_PATTERN_PREFERS_TARGET = 1 << 0, /* of a split or a loop */
    /* Of a loop whose counter is below `count`: first fails if the position is the one in the slot
     * after the counter. */
    RH_PATTERN_MUST_ADVANCE = 1 << 1,
    RH_PATTERN_BACKWARD = 1 << 2, /* of a back reference, as is the next */
    RH_PATTERN_IGNORES_CASE = 1 << 3,
};

typedef struct rh_pattern_instruction {
    uint8_t opcode;
    uint8_t flags;
    uint16_t slot;
    uint32_t set; /* an index into rh_pattern_request.sets */
    uint32_t target;
    uint32_t count;
} rh_pattern_instruction;

/* One run of a matcher. */
typedef struct rh_pattern_search {
    uint32_t size;
    const uint8_t *subject;
    /* For choices; it grows upwards. At least rh_artifact.private_bytes follow the limit. */
    uint8_t *stack;
    uint8_t *stack_limit;
} rh_pattern_search;

typedef enum rh_search_outcome {
    RH_SEARCH_ABANDONED = -1, /* because `attend` said so */
    RH_SEARCH_FAILED,
    RH_SEARCH_MATCHED,
} rh_search_outcome;

/* The artifact's call entry: a C function that returns an rh_search_outcome. It finds the first
 * match at or after the position, and then has set or cleared the slots of every group. `tables`
 * is the host's copy of rh_artifact.records. The code has no relocations, entries or exits. */
typedef int32_t rh_matcher_function(rh_pattern_search *search, const uint8_t *position,
                                    const uint8_t *end, const uint8_t **slots,
                                    const uint8_t *tables);

enum {
    RH_SUBJECT_IS_WIDE = 1 << 0, /* its units have 16 bits, and not 8 */
    /* A surrogate pair is one character. No search starts inside one. */
    RH_SUBJECT_HAS_PAIRS = 1 << 1,
    RH_SEARCH_IS_STICKY = 1 << 2, /* only the first position is tried */

    RH_STEPS_BETWEEN_POLLS = 10000,
    RH_MOST_SOUGHT_UNITS = 4,
};

struct rh_pattern_request {
    uint32_t size;
    uint32_t flags;
    rh_compilation *compilation; /* only for rh_host.allocate */
    const rh_pattern_instruction *instructions;
    const rh_character_set *sets;
    uint32_t instruction_count;
    uint32_t set_count;
    uint32_t group_count; /* with the whole match, which is the first */
    uint32_t slot_count;
    uint32_t disabled_passes; /* bit i stands for rh_tier.passes[i] */

    /* C functions for the matcher to call. */

    /* Due when the top of the stack has passed the limit, and after about RH_STEPS_BETWEEN_POLLS
     * steps. May move the stack. Returns the new top, or NULL to abandon the search. */
    uint8_t *(*attend)(rh_pattern_search *search, uint8_t *top);
    /* The first place that holds one of four units, packed 16 bits each, or else the end. */
    const uint8_t *(*find)(const uint8_t *position, const uint8_t *end, uint64_t units);
    /* The same for a place that holds one of the first two, and `gap` bytes on one of the others.
     */
    const uint8_t *(*find_pair)(const uint8_t *position, const uint8_t *end, uint64_t units,
                                size_t gap);
    /* The position past the text between two slots, or NULL if it is not there. */
    const uint8_t *(*match_text)(rh_pattern_search *search, const uint8_t *position,
                                 const uint8_t *const *slots, uint32_t instruction_flags);
};

#ifdef __cplusplus
}
#endif

#endif
