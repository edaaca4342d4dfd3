/* The parts of the macro-assembler that are the same for every processor. */
#include "arch/masm.h"

#include "arch/back_end.h"

void rh_masm_start(rh_masm *m, rh_arena *arena)
{
    *m = (rh_masm){.arena = arena};
    rh_new_label(m); /* takes number zero */
}

void rh_masm_finish(rh_masm *m, rh_artifact *artifact)
{
    for (uint32_t i = 0; i < m->uses.count; i++) {
        const rh_label_use *use = &m->uses.items[i];
        uint32_t target = m->labels.items[use->label].offset;
        if (target == UINT32_MAX)
            rh_arena_fail(m->arena, "a label was never bound");
        if (!rh_resolve_label_use(m, use, target))
            rh_arena_fail(m->arena, "a branch is out of range");
    }
    artifact->code = m->code.items;
    artifact->code_size = m->code.count;
    artifact->relocations = m->relocations.items;
    artifact->relocation_count = m->relocations.count;
}

rh_label rh_new_label(rh_masm *m)
{
    RH_APPEND(m->arena, m->labels, (rh_label_state){UINT32_MAX, false});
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
    m->labels.items[label].offset = m->code.count;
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
            if (is_needed)
                rh_move_bits(m, moves[i].to, moves[i].from);
            moves[i] = moves[--count];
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
