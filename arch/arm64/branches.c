/* Appends instructions on arm64, and gets branches to their labels however far those are.
 *
 * A conditional branch reaches 1 MiB. Tiers keep offsets into the code, so it cannot be stretched
 * afterwards. Instead a long section is cut into stretches, each followed by an island with room
 * for one veneer, an unconditional branch, for each conditional one in the stretch. A branch uses
 * its veneer only if its label turns out to be too far. Small functions have no island. */
#include <string.h>

#include "arch/arm64/encode.h"
#include "arch/back_end.h"

enum {
    CONDITIONAL_REACH = 1 << 20,
    /* An island is no longer than its stretch, so a branch reaches across both. */
    LONGEST_STRETCH = CONDITIONAL_REACH / 2 - 64,
    /* The kind of a label use is its reach, and above that the distance to its veneer, or 0. */
    VENEER_SHIFT = 8,
};

static void append(rh_masm *m, uint32_t instruction)
{
    while (m->code.capacity - m->code.count < sizeof(instruction))
        m->code.items = rh_arena_grow(m->arena, m->code.items, &m->code.capacity, 1);
    memcpy(m->code.items + m->code.count, &instruction, sizeof(instruction));
    m->code.count += sizeof(instruction);
}

/* Returns false if the branch does not reach that far. */
static bool try_aim(uint8_t *branch, rh_arm64_reach reach, int64_t distance)
{
    int64_t limit = (int64_t)RH_ARM64_INSTRUCTION_SIZE << (reach - 1);
    if (distance < -limit || distance >= limit || distance % RH_ARM64_INSTRUCTION_SIZE)
        return false;
    unsigned position = reach == RH_ARM64_REACH_26 ? 0 : 5;
    uint32_t field = ((1u << reach) - 1) << position;
    uint32_t instruction;
    memcpy(&instruction, branch, sizeof(instruction));
    instruction &= ~field;
    instruction |= (uint32_t)(distance / RH_ARM64_INSTRUCTION_SIZE) << position & field;
    memcpy(branch, &instruction, sizeof(instruction));
    return true;
}

static uint32_t *stretch_start(rh_masm *m)
{
    return &m->stretch_starts[m->section != 0];
}

static bool may_need_veneer(const rh_masm *m, const rh_label_use *use)
{
    /* Any other label may yet be redirected. */
    const rh_label_state *label = &m->labels.items[use->label];
    return use->kind != RH_ARM64_REACH_26 && !(label->is_near && label->offset != UINT32_MAX);
}

static void end_stretch(rh_masm *m)
{
    uint32_t island = m->code.count;
    append(m, RH_ARM64_BRANCH);
    /* Backwards, so that the short branches to near labels, which are the latest, reach theirs. */
    for (uint32_t i = m->uses.count; i-- > 0;) {
        rh_label_use *use = &m->uses.items[i];
        if ((use->offset & RH_COLD_SECTION) != m->section)
            continue;
        if (use->offset - m->section < *stretch_start(m))
            break;
        if (may_need_veneer(m, use)) {
            use->kind |= (rh_code_offset(m) - use->offset) << VENEER_SHIFT;
            append(m, RH_ARM64_BRANCH);
        }
    }
    if (m->code.count - island == RH_ARM64_INSTRUCTION_SIZE)
        m->code.count = island;
    else
        try_aim(m->code.items + island, RH_ARM64_REACH_26, m->code.count - island);
    *stretch_start(m) = m->code.count;
}

void rh_arm64_keep_together(rh_masm *m, uint32_t count)
{
    uint64_t end = m->code.count + (uint64_t)count * RH_ARM64_INSTRUCTION_SIZE;
    if (end - *stretch_start(m) > LONGEST_STRETCH)
        end_stretch(m);
}

void rh_arm64_emit(rh_masm *m, uint32_t instruction)
{
    rh_arm64_keep_together(m, 1);
    append(m, instruction);
}

void rh_end_sections(rh_masm *m)
{
    if (m->code.count + m->other_section.count < CONDITIONAL_REACH)
        return;
    end_stretch(m);
    rh_set_cold(m, !m->section);
    end_stretch(m);
}

void rh_arm64_branch(rh_masm *m, uint32_t instruction, rh_arm64_reach reach, rh_label to)
{
    rh_arm64_emit(m, instruction);
    uint32_t offset = rh_code_offset(m) - RH_ARM64_INSTRUCTION_SIZE;
    RH_APPEND(m->arena, m->uses, (rh_label_use){offset, to, reach});
}

void rh_arm64_branch_if(rh_masm *m, rh_arm64_condition condition, rh_label to)
{
    rh_arm64_branch(m, 0x54000000 | condition, RH_ARM64_REACH_19, to);
}

bool rh_resolve_label_use(rh_masm *m, const rh_label_use *use, uint32_t target)
{
    uint8_t *branch = m->code.items + use->offset;
    rh_arm64_reach reach = use->kind & ((1u << VENEER_SHIFT) - 1);
    uint32_t to_veneer = use->kind >> VENEER_SHIFT;
    int64_t distance = (int64_t)target - use->offset;
    if (to_veneer && !try_aim(branch + to_veneer, RH_ARM64_REACH_26, distance - to_veneer))
        return false;
    return try_aim(branch, reach, distance) || (to_veneer && try_aim(branch, reach, to_veneer));
}

bool rh_relocate(uint8_t *code, uint32_t offset, uintptr_t address, uintptr_t target)
{
    return try_aim(code + offset, RH_ARM64_REACH_26, (int64_t)(target - (address + offset)));
}

/* No conditional branch reaches all of the code. */
bool rh_try_negate_branch(rh_masm *m, const rh_label_use *use)
{
    (void)m;
    (void)use;
    return false;
}
