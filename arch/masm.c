/* The parts of the macro-assembler that are the same for every processor. */
#include "arch/masm.h"

#include <string.h>

#include "arch/back_end.h"
#include "reheat/helpers.h"

void rh_masm_start(rh_masm *m, rh_arena *arena)
{
    *m = (rh_masm){.arena = arena};
    rh_new_label(m); /* takes number zero */
}

bool rh_set_cold(rh_masm *m, bool is_cold)
{
    bool was_cold = m->section;
    if (is_cold != was_cold) {
        rh_code_buffer other = m->other_section;
        m->other_section = m->code;
        m->code = other;
        m->section ^= RH_COLD_SECTION;
    }
    return was_cold;
}

void rh_unshift_for_helper(rh_masm *m, uint32_t helper)
{
    if (m->frame_shift && (helper == RH_HELPER_LEAVE || helper == RH_HELPER_THROW ||
                           helper == RH_HELPER_THROW_GENERIC))
        rh_load_address(m, RH_REG_FRAME, rh_mem(RH_REG_FRAME, 0));
}

static uint32_t joined(uint32_t offset, uint32_t cold_start)
{
    return offset & RH_COLD_SECTION ? offset - RH_COLD_SECTION + cold_start : offset;
}

/* Returns where the cold section starts. */
static uint32_t join_sections(rh_masm *m)
{
    rh_set_cold(m, false);
    uint32_t cold_start = m->code.count;
    uint32_t cold_size = m->other_section.count;
    while (m->code.capacity - cold_start < cold_size)
        m->code.items = rh_arena_grow(m->arena, m->code.items, &m->code.capacity, 1);
    if (cold_size)
        memcpy(m->code.items + cold_start, m->other_section.items, cold_size);
    m->code.count += cold_size;
    for (uint32_t i = 0; i < m->relocations.count; i++)
        m->relocations.items[i].offset = joined(m->relocations.items[i].offset, cold_start);
    return cold_start;
}

static rh_label meaning_of(const rh_masm *m, rh_label label)
{
    while (m->labels.items[label].same_as)
        label = m->labels.items[label].same_as;
    return label;
}

void rh_masm_finish(rh_masm *m, rh_artifact *artifact)
{
    rh_end_sections(m);
    uint32_t cold_start = join_sections(m);
    for (uint32_t i = 0; i < m->uses.count; i++) {
        rh_label_use *use = &m->uses.items[i];
        use->label = meaning_of(m, use->label);
        use->offset = joined(use->offset, cold_start);
        uint32_t target = m->labels.items[use->label].offset;
        if (target == UINT32_MAX)
            rh_arena_fail(m->arena, "a label was never bound");
        if (!rh_resolve_label_use(m, use, joined(target, cold_start)))
            rh_arena_fail(m->arena, "a branch is out of range");
    }
    artifact->code = m->code.items;
    artifact->code_size = m->code.count;
    artifact->relocations = m->relocations.items;
    artifact->relocation_count = m->relocations.count;
}

rh_label rh_new_label(rh_masm *m)
{
    RH_APPEND(m->arena, m->labels, (rh_label_state){.offset = UINT32_MAX});
    return m->labels.count - 1;
}

rh_label rh_new_near_label(rh_masm *m)
{
    rh_label label = rh_new_label(m);
    m->labels.items[label].is_near = true;
    return label;
}

void rh_bind(rh_masm *m, rh_label label)
{
    rh_last_labels *last = &m->last_labels[m->section != 0];
    if (last->offset != rh_code_offset(m))
        *last = (rh_last_labels){.offset = rh_code_offset(m)};
    if (last->count < RH_MOST_LABELS_AT_END)
        last->labels[last->count] = label;
    last->count++;
    m->labels.items[label].offset = rh_code_offset(m);
}

/* NULL if the present section has none, or it was long ago. */
static rh_label_use *latest_use(const rh_masm *m)
{
    enum {
        MOST_SEARCHED = 32,
    };
    for (uint32_t i = m->uses.count; i > 0 && m->uses.count - i < MOST_SEARCHED; i--) {
        if ((m->uses.items[i - 1].offset & RH_COLD_SECTION) == m->section)
            return &m->uses.items[i - 1];
    }
    return NULL;
}

/* Labels that are bound here would have led to the jump, so they go where it would have. */
void rh_jump_before(rh_masm *m, rh_label to, rh_label next)
{
    rh_last_labels *last = &m->last_labels[m->section != 0];
    uint32_t count = last->offset == rh_code_offset(m) ? last->count : 0;
    rh_label_use *use = latest_use(m);
    bool may_merge = use && meaning_of(m, use->label) == next && count <= RH_MOST_LABELS_AT_END;
    for (uint32_t i = 0; may_merge && i < count; i++)
        may_merge =
            !m->labels.items[last->labels[i]].is_near && last->labels[i] != meaning_of(m, to);
    if (!may_merge || !rh_try_negate_branch(m, use)) {
        rh_jump(m, to);
        return;
    }
    use->label = to;
    for (uint32_t i = 0; i < count; i++)
        rh_redirect(m, last->labels[i], to);
    last->count = 0;
}

void rh_redirect(rh_masm *m, rh_label label, rh_label to)
{
    m->labels.items[label] = (rh_label_state){.offset = UINT32_MAX, .same_as = to};
}

static bool same_place(rh_operand a, rh_operand b)
{
    return a.kind == b.kind && a.reg == b.reg && a.value == b.value;
}

static bool is_still_read(const rh_transfer *moves, uint32_t count, rh_operand place)
{
    for (uint32_t i = 0; i < count; i++) {
        if (same_place(moves[i].from, place))
            return true;
    }
    return false;
}

/* Does a move whose destination is free, and then those that this frees in turn, so that a long
 * chain takes one round. Returns how many moves are left. */
static uint32_t unwind_chain(rh_masm *m, rh_transfer *moves, uint32_t count, uint32_t index)
{
    do {
        rh_transfer done = moves[index];
        moves[index] = moves[--count];
        if (same_place(done.to, done.from))
            break;
        rh_move_bits(m, done.to, done.from);
        for (index = 0; index < count && !same_place(moves[index].to, done.from);)
            index++;
    } while (index < count && !is_still_read(moves, count, moves[index].to));
    return count;
}

void rh_move_in_parallel(rh_masm *m, rh_transfer *moves, uint32_t count, rh_operand spare)
{
    while (count) {
        uint32_t before = count;
        for (uint32_t i = 0; i < count;) {
            bool is_needed = !same_place(moves[i].to, moves[i].from);
            if (is_needed && is_still_read(moves, count, moves[i].to)) {
                i++;
                continue;
            }
            count = unwind_chain(m, moves, count, i);
        }
        if (count < before)
            continue;
        /* Only cycles remain. Setting one place aside lets its whole cycle unwind, which happens
         * before the spare word is needed again. */
        rh_operand blocked = moves[0].to;
        rh_move_bits(m, spare, blocked);
        for (uint32_t i = 0; i < count; i++) {
            if (same_place(moves[i].from, blocked))
                moves[i].from = spare;
        }
    }
}
