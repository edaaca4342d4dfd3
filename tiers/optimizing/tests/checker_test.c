/* The register checker accepts right moves, and names the value that a wrong one has lost. */
#include <assert.h>
#include <string.h>

#include "support/tests/pool.h"
#include "tiers/optimizing/emit/checker.h"

enum {
    FIRST = 2 * 5,      /* the payload of v5 */
    SECOND = 2 * 6 + 1, /* the tag of v6 */
};

/* NULL if the place holds the half. */
static const char *fault_in_reading(rh_checker *checker, rh_operand place, rh_half half)
{
    if (setjmp(checker->arena->on_failure))
        return checker->arena->failure;
    rh_checker_read(checker, place, half);
    return NULL;
}

int main(void)
{
    rh_checker checker = {.arena = fresh_arena()};
    const rh_operand reg = rh_reg(RH_REG_DATA);
    const rh_operand slot = rh_mem(RH_REG_STACK, 24);
    rh_checker_start_block(&checker, 3);
    rh_checker_write(&checker, reg, FIRST);
    rh_checker_write(&checker, slot, SECOND);

    rh_checker_move(&checker, (const rh_transfer[]){{reg, slot}, {slot, reg}}, 2);
    assert(!fault_in_reading(&checker, slot, FIRST));
    assert(!fault_in_reading(&checker, reg, SECOND));

    /* Two live values are given one slot. */
    rh_checker_move(&checker, &(rh_transfer){slot, reg}, 1);
    const char *fault = fault_in_reading(&checker, slot, FIRST);
    assert(fault && !strcmp(fault, "verifier: in emit: b3: the payload of v5 is not in its slot"));

    rh_checker_move(&checker, &(rh_transfer){reg, rh_imm(0)}, 1);
    fault = fault_in_reading(&checker, reg, SECOND);
    assert(fault && strstr(fault, "the tag of v6 is not in its register"));

    assert(!fault_in_reading(&checker, slot, SECOND));
    rh_checker_start_block(&checker, 4);
    assert(fault_in_reading(&checker, slot, SECOND));
    return 0;
}
