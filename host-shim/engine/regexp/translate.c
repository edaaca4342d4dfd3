/* Turns the engine's regexp bytecode into the ABI's program, for one width of subject. */

typedef enum rh_regexp_opcode {
#define DEF(id, size) REOP_##id,
#include "libregexp-opcode.h"
#undef DEF
    REOP_COUNT,
} rh_regexp_opcode;

enum {
    RH_REGEXP_HEADER_SIZE = 8,
    RH_REGEXP_LENGTH_OFFSET = 4,
    RH_RECENT_SET_COUNT = 256,
};

typedef struct rh_recent_set {
    const uint8_t *pc; /* of an instruction that uses it */
    uint32_t index;
} rh_recent_set;

typedef struct rh_pattern_translation {
    rh_jit *jit;
    rh_arena *arena;
    rh_pattern_request *request;
    bool is_unicode;
    uint32_t last_character;
    const uint8_t *code;
    uint32_t size;
    uint32_t *starts; /* by offset: one more than the index of its first instruction */
    RH_VECTOR(rh_pattern_instruction) instructions;
    RH_VECTOR(rh_character_set) sets;
    rh_recent_set recent_sets[RH_RECENT_SET_COUNT];
} rh_pattern_translation;

/* Saved bytecode is loaded without a check, so none of it is taken on trust. */
static void rh_require_well_formed(const rh_pattern_translation *t, bool is_well_formed)
{
    if (!is_well_formed)
        rh_arena_fail(t->arena, "the pattern's bytecode is malformed");
}

static uint32_t rh_regexp_instruction_size(const rh_pattern_translation *t, const uint8_t *pc)
{
    static const uint8_t sizes[] = {
#define DEF(id, size) size,
#include "libregexp-opcode.h"
#undef DEF
    };
    size_t room = (size_t)(t->code + t->size - pc);
    rh_require_well_formed(t, *pc < REOP_COUNT && sizes[*pc] <= room);
    uint32_t size = sizes[*pc];
    if (*pc >= REOP_range && *pc <= REOP_range32_i)
        size += get_u16(pc + 1) * (*pc >= REOP_range32 ? 8 : 4);
    else if (*pc >= REOP_back_reference && *pc <= REOP_backward_back_reference_i)
        size += pc[1];
    rh_require_well_formed(t, size <= room);
    return size;
}

#define RH_CONSTANT_SET(ranges) ((rh_character_set){ranges, countof(ranges)})

/* The characters that an instruction names, before case is considered. */
static rh_character_set rh_read_characters(const rh_pattern_translation *t, const uint8_t *pc)
{
    rh_set_builder builder = {.arena = t->arena, .limit = RH_LAST_CODE_POINT};
    if (*pc <= REOP_char32_i) {
        uint32_t character = *pc >= REOP_char32 ? get_u32(pc + 1) : get_u16(pc + 1);
        rh_add_range(&builder, character, character);
        return rh_built_set(&builder);
    }
    size_t count = get_u16(pc + 1);
    for (size_t i = 0; i < count; i++) {
        if (*pc >= REOP_range32) {
            rh_add_range(&builder, get_u32(pc + 3 + 8 * i), get_u32(pc + 7 + 8 * i));
            continue;
        }
        uint32_t last = get_u16(pc + 5 + 4 * i);
        bool is_endless = i + 1 == count && last == UINT16_MAX;
        rh_add_range(&builder, get_u16(pc + 3 + 4 * i), is_endless ? RH_LAST_CODE_POINT : last);
    }
    return rh_built_set(&builder);
}

static void rh_build_set(const rh_pattern_translation *t, rh_set_builder *builder,
                         const uint8_t *pc)
{
    static const rh_character_range line_breaks[] = {{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}};
    static const rh_character_range spaces[] = {
        {'\t', '\r'},     {' ', ' '},       {0xa0, 0xa0},     {0x1680, 0x1680}, {0x2000, 0x200a},
        {0x2028, 0x2029}, {0x202f, 0x202f}, {0x205f, 0x205f}, {0x3000, 0x3000}, {0xfeff, 0xfeff}};
    static const rh_character_range word[] = {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}};
    static const rh_character_range fold_into_word[] = {{0x17f, 0x17f}, {0x212a, 0x212a}};
    switch (*pc) {
    case REOP_any:
    case REOP_line_start:
    case REOP_line_end:
        rh_add_range(builder, 0, RH_LAST_CODE_POINT);
        break;
    case REOP_dot:
    case REOP_line_start_m:
    case REOP_line_end_m:
        rh_add_complement(builder, RH_CONSTANT_SET(line_breaks));
        break;
    case REOP_space:
        rh_add_set(builder, RH_CONSTANT_SET(spaces));
        break;
    case REOP_not_space:
        rh_add_complement(builder, RH_CONSTANT_SET(spaces));
        break;
    case REOP_word_boundary ... REOP_not_word_boundary_i:
        rh_add_set(builder, RH_CONSTANT_SET(word));
        if (*pc == REOP_word_boundary_i || *pc == REOP_not_word_boundary_i)
            rh_add_set(builder, RH_CONSTANT_SET(fold_into_word));
        break;
    case REOP_char_i:
    case REOP_char32_i:
    case REOP_range_i:
    case REOP_range32_i:
        rh_add_ignoring_case(builder, rh_read_characters(t, pc),
                             rh_get_case_table(t->jit, builder, t->is_unicode));
        break;
    default:
        rh_add_set(builder, rh_read_characters(t, pc));
    }
}

static uint32_t rh_set_of(rh_pattern_translation *t, const uint8_t *pc, uint32_t size)
{
    rh_recent_set *recent = &t->recent_sets[rh_hash_bytes(pc, size) % RH_RECENT_SET_COUNT];
    if (!recent->pc || memcmp(recent->pc, pc, size) != 0) {
        rh_set_builder builder = {.arena = t->arena, .limit = t->last_character};
        rh_build_set(t, &builder, pc);
        *recent = (rh_recent_set){pc, t->sets.count};
        RH_APPEND(t->arena, t->sets, rh_built_set(&builder));
    }
    return recent->index;
}

static uint16_t rh_group_slot(const rh_pattern_translation *t, uint32_t group)
{
    rh_require_well_formed(t, group < t->request->group_count);
    return (uint16_t)(2 * group);
}

static uint16_t rh_register_slot(const rh_pattern_translation *t, uint32_t index)
{
    uint32_t slot = 2 * t->request->group_count + index;
    rh_require_well_formed(t, slot < t->request->slot_count);
    return (uint16_t)slot;
}

/* For an instruction that ends with its distance. Targets are offsets until all is translated. */
static uint32_t rh_regexp_target(const rh_pattern_translation *t, const uint8_t *next)
{
    return (uint32_t)(next - t->code) + get_u32(next - 4);
}

static rh_pattern_instruction rh_translate_loop(const rh_pattern_translation *t, const uint8_t *pc,
                                                const uint8_t *next)
{
    bool must_advance = *pc >= REOP_loop_check_adv_split_goto_first;
    bool is_greedy =
        *pc == REOP_loop_split_goto_first || *pc == REOP_loop_check_adv_split_goto_first;
    return (rh_pattern_instruction){
        .opcode = RH_PATTERN_LOOP,
        .flags = (must_advance ? RH_PATTERN_MUST_ADVANCE : 0) |
                 (is_greedy ? RH_PATTERN_PREFERS_TARGET : 0),
        .slot = (uint16_t)(rh_register_slot(t, pc[1] + must_advance) - must_advance),
        .count = *pc == REOP_loop ? 0 : get_u32(pc + 2),
        .target = rh_regexp_target(t, next),
    };
}

static rh_pattern_instruction rh_translate_regexp_instruction(rh_pattern_translation *t,
                                                              const uint8_t *pc, uint32_t size)
{
    typedef rh_pattern_instruction instruction;
    const uint8_t *next = pc + size;
    switch (*pc) {
    case REOP_char ... REOP_not_space:
    case REOP_range ... REOP_range32_i:
        return (instruction){.opcode = RH_PATTERN_CHARACTER, .set = rh_set_of(t, pc, size)};
    case REOP_line_start:
    case REOP_line_start_m:
        return (instruction){.opcode = RH_PATTERN_NOT_AFTER, .set = rh_set_of(t, pc, size)};
    case REOP_line_end:
    case REOP_line_end_m:
        return (instruction){.opcode = RH_PATTERN_NOT_BEFORE, .set = rh_set_of(t, pc, size)};
    case REOP_word_boundary:
    case REOP_word_boundary_i:
        return (instruction){.opcode = RH_PATTERN_BOUNDARY, .set = rh_set_of(t, pc, size)};
    case REOP_not_word_boundary:
    case REOP_not_word_boundary_i:
        return (instruction){.opcode = RH_PATTERN_NO_BOUNDARY, .set = rh_set_of(t, pc, size)};
    case REOP_prev:
        return (instruction){.opcode = RH_PATTERN_STEP_BACK};
    case REOP_goto:
        return (instruction){.opcode = RH_PATTERN_JUMP, .target = rh_regexp_target(t, next)};
    case REOP_split_goto_first:
    case REOP_split_next_first:
        return (instruction){.opcode = RH_PATTERN_SPLIT,
                             .flags = *pc == REOP_split_goto_first ? RH_PATTERN_PREFERS_TARGET : 0,
                             .target = rh_regexp_target(t, next)};
    case REOP_loop ... REOP_loop_check_adv_split_next_first:
        return rh_translate_loop(t, pc, next);
    case REOP_lookahead:
    case REOP_negative_lookahead:
        return (instruction){.opcode =
                                 *pc == REOP_lookahead ? RH_PATTERN_LOOK : RH_PATTERN_NEGATIVE_LOOK,
                             .target = rh_regexp_target(t, next)};
    case REOP_lookahead_match:
    case REOP_negative_lookahead_match:
        return (instruction){.opcode = RH_PATTERN_LOOK_END};
    case REOP_save_start:
    case REOP_save_end:
        return (instruction){.opcode = RH_PATTERN_SAVE,
                             .slot = rh_group_slot(t, pc[1]) + (*pc == REOP_save_end)};
    case REOP_save_reset:
        rh_require_well_formed(t, pc[1] <= pc[2]);
        return (instruction){.opcode = RH_PATTERN_CLEAR,
                             .slot = rh_group_slot(t, pc[1]),
                             .count = rh_group_slot(t, pc[2]) + 2 - rh_group_slot(t, pc[1])};
    case REOP_set_i32:
        return (instruction){.opcode = RH_PATTERN_SET_COUNTER,
                             .slot = rh_register_slot(t, pc[1]),
                             .count = get_u32(pc + 2)};
    case REOP_set_char_pos:
        return (instruction){.opcode = RH_PATTERN_SAVE, .slot = rh_register_slot(t, pc[1])};
    case REOP_check_advance:
        return (instruction){.opcode = RH_PATTERN_CHECK_ADVANCE,
                             .slot = rh_register_slot(t, pc[1])};
    default:
        rh_require_well_formed(t, *pc == REOP_match);
        return (instruction){.opcode = RH_PATTERN_MATCH};
    }
}

/* Groups may share a name, and the first of them that is set counts. */
static void rh_translate_back_reference(rh_pattern_translation *t, const uint8_t *pc, uint32_t size)
{
    bool ignores_case = *pc == REOP_back_reference_i || *pc == REOP_backward_back_reference_i;
    rh_pattern_instruction instruction = {
        .opcode = RH_PATTERN_BACK_REFERENCE,
        .flags = (*pc >= REOP_backward_back_reference ? RH_PATTERN_BACKWARD : 0) |
                 (ignores_case ? RH_PATTERN_IGNORES_CASE : 0),
        .target = (uint32_t)(pc - t->code) + size};
    for (uint32_t i = 0; i < pc[1]; i++) {
        instruction.slot = rh_group_slot(t, pc[2 + i]);
        RH_APPEND(t->arena, t->instructions, instruction);
    }
}

static void rh_resolve_pattern_targets(rh_pattern_translation *t)
{
    RH_VECTOR(uint32_t) look_targets = {0};
    for (uint32_t i = 0; i < t->instructions.count; i++) {
        rh_pattern_instruction *instruction = &t->instructions.items[i];
        uint8_t opcode = instruction->opcode;
        bool is_look = opcode == RH_PATTERN_LOOK || opcode == RH_PATTERN_NEGATIVE_LOOK;
        if (is_look || opcode == RH_PATTERN_JUMP || opcode == RH_PATTERN_SPLIT ||
            opcode == RH_PATTERN_LOOP || opcode == RH_PATTERN_BACK_REFERENCE) {
            rh_require_well_formed(t,
                                   instruction->target < t->size && t->starts[instruction->target]);
            instruction->target = t->starts[instruction->target] - 1;
            rh_require_well_formed(t, instruction->target < t->instructions.count);
        }
        if (is_look)
            RH_APPEND(t->arena, look_targets, instruction->target);
        else if (opcode == RH_PATTERN_LOOK_END)
            rh_require_well_formed(t, look_targets.count &&
                                          look_targets.items[--look_targets.count] == i + 1);
    }
    rh_require_well_formed(t, !look_targets.count && t->instructions.count &&
                                  t->instructions.items[t->instructions.count - 1].opcode ==
                                      RH_PATTERN_MATCH);
}

/* Unless it is sticky, a program starts with a loop that tries the rest at each position. */
static uint32_t rh_search_loop_size(const rh_pattern_translation *t)
{
    enum {
        ANY = 5,
        JUMP = 6,
        SIZE = 11,
    };
    const uint8_t *pc = t->code;
    bool has_loop = t->size > SIZE && pc[0] == REOP_split_goto_first &&
                    rh_regexp_target(t, pc + ANY) == SIZE && pc[ANY] == REOP_any &&
                    pc[JUMP] == REOP_goto && rh_regexp_target(t, pc + SIZE) == 0;
    return has_loop ? SIZE : 0;
}

/* Fills in all of the request that describes the pattern. */
static void rh_translate_pattern(rh_jit *jit, rh_arena *arena, const uint8_t *program, bool is_wide,
                                 rh_pattern_request *request)
{
    rh_pattern_translation *t = RH_NEW(arena, rh_pattern_translation, 1);
    t->jit = jit;
    t->arena = arena;
    t->request = request;
    t->is_unicode = rh_reads_code_points(lre_get_flags(program));
    t->last_character = !is_wide ? RH_LAST_NARROW : t->is_unicode ? RH_LAST_CODE_POINT : UINT16_MAX;
    t->code = program + RH_REGEXP_HEADER_SIZE;
    t->size = get_u32(program + RH_REGEXP_LENGTH_OFFSET);
    t->starts = RH_NEW(arena, uint32_t, t->size);
    uint32_t offset = rh_search_loop_size(t);
    request->flags = (is_wide ? RH_SUBJECT_IS_WIDE : 0) | (offset ? 0 : RH_SEARCH_IS_STICKY) |
                     (is_wide && t->is_unicode ? RH_SUBJECT_HAS_PAIRS : 0);
    request->group_count = (uint32_t)lre_get_capture_count(program);
    request->slot_count = (uint32_t)lre_get_alloc_count(program);
    while (offset < t->size) {
        const uint8_t *pc = t->code + offset;
        uint32_t size = rh_regexp_instruction_size(t, pc);
        t->starts[offset] = t->instructions.count + 1;
        if (*pc >= REOP_back_reference && *pc <= REOP_backward_back_reference_i)
            rh_translate_back_reference(t, pc, size);
        else
            RH_APPEND(arena, t->instructions, rh_translate_regexp_instruction(t, pc, size));
        offset += size;
    }
    rh_resolve_pattern_targets(t);
    request->instructions = t->instructions.items;
    request->instruction_count = t->instructions.count;
    request->sets = t->sets.items;
    request->set_count = t->sets.count;
}
