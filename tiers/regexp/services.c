/* The routines through which a matcher calls the host. Each keeps the registers that C would
 * clobber in a frame of its own. */
#include "tiers/regexp/emitter.h"

static const rh_register clobbered[] = {SEARCH, POSITION, END, SLOTS, TABLES, TOP, UNIT, TEMPORARY};

enum {
    FRAME_SIZE = RH_COUNT_OF(clobbered) * RH_WORD,
};

_Static_assert(FRAME_SIZE % 16 == 0, "the stack stays aligned");

void rh_call_service(rh_emitter *e, rh_service service)
{
    if (!e->services[service])
        e->services[service] = rh_new_label(e->m);
    rh_call_label(e->m, e->services[service]);
}

void rh_count_step(rh_emitter *e, bool checks_stack)
{
    rh_pause pause = {rh_new_label(e->m), rh_new_label(e->m)};
    RH_APPEND(e->m->arena, e->pauses, pause);
    rh_add(e, BUDGET, -1);
    rh_branch(e->m, RH_LESS, RH_64, rh_reg(BUDGET), rh_imm(0), pause.start);
    if (checks_stack)
        rh_branch(e->m, RH_ABOVE, RH_64, rh_reg(TOP),
                  rh_mem(SEARCH, offsetof(rh_pattern_search, stack_limit)), pause.start);
    rh_bind(e->m, pause.back);
}

static rh_operand home_of(rh_register reg)
{
    int64_t index = 0;
    while (clobbered[index] != reg)
        index++;
    return rh_mem(RH_REG_STACK, index * RH_WORD);
}

static void emit_call(rh_emitter *e, const void *function, rh_register result,
                      const rh_register *arguments, unsigned count)
{
    rh_enter_frame(e->m, 0);
    rh_patch_stack(e->m, rh_set_stack(e->m), FRAME_SIZE);
    for (size_t i = 0; i < RH_COUNT_OF(clobbered); i++)
        rh_copy(e, home_of(clobbered[i]), rh_reg(clobbered[i]));
    for (unsigned i = 0; i < count; i++) {
        if (arguments[i] != rh_argument_register(i))
            rh_copy(e, rh_reg(rh_argument_register(i)), home_of(arguments[i]));
    }
    rh_call(e->m, rh_pointer(function));
    rh_copy(e, rh_reg(result), rh_reg(RH_REG_RESULT_0));
    for (size_t i = 0; i < RH_COUNT_OF(clobbered); i++) {
        if (clobbered[i] != result)
            rh_copy(e, rh_reg(clobbered[i]), home_of(clobbered[i]));
    }
    rh_leave_frame(e->m, 0);
}

static void emit_service(rh_emitter *e, rh_service service)
{
    const rh_pattern_request *request = e->graph->request;
    if (service == RH_SERVICE_ATTEND) {
        emit_call(e, request->attend, TOP, (rh_register[]){SEARCH, TOP}, 2);
        rh_copy(e, rh_reg(BUDGET), rh_imm(RH_STEPS_BETWEEN_POLLS));
        /* Leaving the matcher's frame drops this routine's return address too. */
        rh_branch(e->m, RH_EQUAL, RH_64, rh_reg(TOP), rh_imm(0), e->abandoned);
    } else if (service == RH_SERVICE_FIND) {
        emit_call(e, request->find, POSITION, (rh_register[]){POSITION, END, TEMPORARY}, 3);
    } else if (service == RH_SERVICE_FIND_PAIR) {
        emit_call(e, request->find_pair, POSITION, (rh_register[]){POSITION, END, TEMPORARY, UNIT},
                  4);
    } else {
        emit_call(e, request->match_text, POSITION,
                  (rh_register[]){SEARCH, POSITION, TEMPORARY, UNIT}, 4);
    }
    rh_return(e->m);
}

void rh_emit_services(rh_emitter *e)
{
    for (uint32_t i = 0; i < e->pauses.count; i++) {
        rh_bind(e->m, e->pauses.items[i].start);
        rh_call_service(e, RH_SERVICE_ATTEND);
        rh_jump(e->m, e->pauses.items[i].back);
    }
    for (rh_service service = 0; service < RH_SERVICE_COUNT; service++) {
        if (e->services[service]) {
            rh_bind(e->m, e->services[service]);
            emit_service(e, service);
        }
    }
}
