/* Moves a regular expression along its subject, and only tries it where it could start. This file
 * is part of libregexp.c, whose compiler would do that with a loop of bytecode before the pattern.
 */

enum {
    RH_SEARCH_LOOP_SIZE = 11,
    RH_MOST_SURVEY_STEPS = 256,
    RH_SURVEY_STEPS_PER_CHARACTER = 4,
    RH_FIRST_WIDE = 256,
};

/* At least the characters that a match can start with, anywhere but at the subject's start. */
typedef struct rh_first_characters {
    uint64_t narrow[RH_FIRST_WIDE / 64];
    bool has_wide;
    int steps_left;
} rh_first_characters;

static void rh_allow_range(rh_first_characters *set, uint32_t low, uint32_t high)
{
    set->has_wide |= high >= RH_FIRST_WIDE;
    for (uint32_t word = low / 64; word < countof(set->narrow) && word <= high / 64; word++) {
        uint64_t from_low = word == low / 64 ? UINT64_MAX << low % 64 : UINT64_MAX;
        uint64_t to_high = word == high / 64 ? UINT64_MAX >> (63 - high % 64) : UINT64_MAX;
        set->narrow[word] |= from_low & to_high;
    }
}

/* The two cases of an ASCII letter are the two halves of one word. */
static void rh_allow_other_cases(rh_first_characters *set)
{
    set->narrow[1] |= set->narrow[1] << 32 | set->narrow[1] >> 32;
    rh_allow_range(set, 128, UINT16_MAX);
}

/* Adds what the instruction can consume. Returns false if that is not known. */
static bool rh_allow_consumed(rh_first_characters *set, const uint8_t *pc)
{
    switch (*pc) {
    case REOP_char:
    case REOP_char_i:
        rh_allow_range(set, get_u16(pc + 1), get_u16(pc + 1));
        break;
    case REOP_range:
    case REOP_range_i:
        for (uint32_t i = 0; i < get_u16(pc + 1); i++) {
            uint32_t low = get_u16(pc + 3 + 4 * i);
            rh_allow_range(set, low, get_u16(pc + 5 + 4 * i));
            if (low >= RH_FIRST_WIDE)
                break;
        }
        break;
    case REOP_space:
        rh_allow_range(set, '\t', '\r');
        rh_allow_range(set, ' ', ' ');
        rh_allow_range(set, 128, UINT16_MAX);
        break;
    default:
        return false;
    }
    if (*pc == REOP_char_i || *pc == REOP_range_i)
        rh_allow_other_cases(set);
    return true;
}

/* Follows each path to the first character that it consumes, as if every assertion held. Returns
 * false if one may consume nothing, or anything. */
static bool rh_survey(rh_first_characters *set, const uint8_t *pc)
{
    while (set->steps_left-- > 0) {
        const uint8_t *next = pc + reopcode_info[*pc].size;
        switch (*pc) {
        case REOP_line_start:
            return true;
        case REOP_goto:
        case REOP_lookahead:
        case REOP_negative_lookahead:
            next += (int32_t)get_u32(next - 4);
            break;
        case REOP_split_goto_first:
        case REOP_split_next_first:
        case REOP_loop ... REOP_loop_check_adv_split_next_first:
            if (!rh_survey(set, next + (int32_t)get_u32(next - 4)))
                return false;
            break;
        case REOP_line_start_m ... REOP_line_end_m:
        case REOP_save_start ... REOP_save_reset:
        case REOP_set_i32 ... REOP_not_word_boundary_i:
        case REOP_set_char_pos:
        case REOP_check_advance:
            break;
        default:
            return rh_allow_consumed(set, pc);
        }
        pc = next;
    }
    return false;
}

static bool rh_allows(const rh_first_characters *set, uint32_t character)
{
    return character < RH_FIRST_WIDE ? set->narrow[character / 64] >> character % 64 & 1
                                     : set->has_wide;
}

static bool rh_allows_nothing(const rh_first_characters *set)
{
    return !(set->has_wide | set->narrow[0] | set->narrow[1] | set->narrow[2] | set->narrow[3]);
}

static no_inline intptr_t rh_match_at(REExecContext *s, uint8_t **captures, const uint8_t *pc,
                                      const uint8_t *place)
{
    if (s->cbuf_type == 0)
        return lre_exec_backtrack(s, captures, pc, place, 0);
    return lre_exec_backtrack(s, captures, pc, place, s->cbuf_type);
}

/* A failed attempt does not undo what it captured before its first choice. */
static intptr_t rh_match_again(REExecContext *s, uint8_t **captures, const uint8_t *pc,
                               const uint8_t *place)
{
    for (int i = 0; i < 2 * (int)s->capture_count; i++)
        captures[i] = NULL;
    return lre_poll_timeout(s) ? LRE_RET_TIMEOUT : rh_match_at(s, captures, pc, place);
}

static bool rh_starts_with_search_loop(const uint8_t *pc)
{
    return pc[0] == REOP_split_goto_first && get_u32(pc + 1) == RH_SEARCH_LOOP_SIZE - 5 &&
           pc[5] == REOP_any && pc[6] == REOP_goto &&
           (int32_t)get_u32(pc + 7) == -RH_SEARCH_LOOP_SIZE;
}

static intptr_t rh_search(REExecContext *s, uint8_t **captures, const uint8_t *program,
                          const uint8_t *place)
{
    if (!rh_starts_with_search_loop(program))
        return rh_match_at(s, captures, program, place);
    const uint8_t *pattern = program + RH_SEARCH_LOOP_SIZE;
    const uint8_t *end = s->cbuf_end;
    const int encoding = s->cbuf_type;
    uint32_t character;
    intptr_t outcome = rh_match_at(s, captures, pattern, place);
    if (outcome != 0 || place >= end)
        return outcome;
    GET_CHAR(character, place, end, encoding);

    rh_first_characters first = {.steps_left = RH_MOST_SURVEY_STEPS};
    if (end - place < RH_MOST_SURVEY_STEPS / RH_SURVEY_STEPS_PER_CHARACTER)
        first.steps_left = (int)(end - place) * RH_SURVEY_STEPS_PER_CHARACTER;
    if (!rh_survey(&first, pattern))
        return rh_match_again(s, captures, program, place);
    if (rh_allows_nothing(&first))
        return 0;
    while (outcome == 0 && place < end) {
        while (encoding == 0 && end - place > 1 && !rh_allows(&first, *place))
            place++;
        const uint8_t *start = place;
        GET_CHAR(character, place, end, encoding);
        if (rh_allows(&first, character))
            outcome = rh_match_again(s, captures, pattern, start);
    }
    return outcome;
}
