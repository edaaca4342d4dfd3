#include "tiers/optimizing/emit/checker.h"

#include <string.h>

void rh_checker_start_block(rh_checker *checker, rh_block_id block)
{
    checker->block = block;
    checker->words.count = 0;
    memset(checker->registers, 0, sizeof(checker->registers));
}

static rh_half *contents_of(rh_checker *checker, rh_operand place)
{
    if (place.kind == RH_OPERAND_REGISTER)
        return &checker->registers[place.reg];
    assert(place.kind == RH_OPERAND_MEMORY && place.reg == RH_REG_STACK && "it is a spill slot");
    while (checker->words.count <= place.value / RH_64)
        RH_APPEND(checker->arena, checker->words, 0);
    return &checker->words.items[place.value / RH_64];
}

void rh_checker_write(rh_checker *checker, rh_operand place, rh_half half)
{
    *contents_of(checker, place) = half;
}

void rh_checker_read(rh_checker *checker, rh_operand place, rh_half half)
{
    if (*contents_of(checker, place) == half)
        return;
    rh_text fault = {.arena = checker->arena};
    rh_text_append(&fault, RH_FAULT "in emit: b%u: the %s of v%u is not in its %s", checker->block,
                   half % 2 ? "tag" : "payload", half / 2,
                   place.kind == RH_OPERAND_REGISTER ? "register" : "slot");
    rh_arena_fail(checker->arena, fault.characters);
}

void rh_checker_move(rh_checker *checker, const rh_transfer *moves, uint32_t count)
{
    rh_half *moved = RH_NEW(checker->arena, rh_half, count);
    for (uint32_t i = 0; i < count; i++) {
        if (moves[i].from.kind != RH_OPERAND_IMMEDIATE)
            moved[i] = *contents_of(checker, moves[i].from);
    }
    for (uint32_t i = 0; i < count; i++)
        rh_checker_write(checker, moves[i].to, moved[i]);
}
