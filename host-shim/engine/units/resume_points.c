/* A coroutine's table of the places where it goes on, so that resuming it takes no search. */

/* The host steps the generators that a `yield*` delegates to, and resumes their delegator with the
 * result that ends it. */
static bool rh_precedes_resume_point(const rh_instruction *instruction)
{
    if (instruction->opcode == RH_OP_SUSPEND)
        return instruction->b;
    return rh_engine_opcode(instruction) == OP_iterator_next &&
           rh_engine_opcode(instruction + 1) == OP_check_object;
}

/* The entry for the pc, or else an unused one. */
static force_inline rh_resume_point *rh_find_resume_point(const rh_unit *unit, const uint8_t *pc)
{
    uint32_t place = (uint32_t)((uintptr_t)pc * UINT64_C(0x9e3779b97f4a7c15) >> 40);
    rh_resume_point *point = &unit->resume_points[place & unit->resume_mask];
    while (unlikely(point->pc != pc) && point->pc)
        point = &unit->resume_points[++place & unit->resume_mask];
    return point;
}

static bool rh_is_resume_point(const rh_function *function, uint32_t index)
{
    const rh_instruction *instruction = &function->instructions[index];
    return index == 0 || ((instruction[-1].flags & RH_INSTRUCTION_REACHABLE) &&
                          rh_precedes_resume_point(instruction - 1));
}

/* Asking for optimized code searches the gates, which a long function can have many of. */
static uint32_t rh_least_wait(const rh_function *function)
{
    enum {
        INSTRUCTIONS_PER_WAIT = 256,
    };
    return function->instruction_count / INSTRUCTIONS_PER_WAIT;
}

/* Without memory for the table, the coroutine is always resumed the long way. */
static void rh_list_resume_points(rh_unit *unit)
{
    const rh_function *function = &unit->function;
    uint32_t count = 0;
    for (uint32_t i = 0; i < function->instruction_count; i++)
        count += rh_is_resume_point(function, i);
    uint32_t capacity = 4;
    while (capacity < 2 * count)
        capacity *= 2;
    unit->resume_points = rh_allocate(unit->jit, capacity * sizeof(rh_resume_point));
    unit->resume_mask = capacity - 1;
    for (uint32_t i = 0; unit->resume_points && i < function->instruction_count; i++) {
        const rh_instruction *instruction = &function->instructions[i];
        if (rh_is_resume_point(function, i))
            *rh_find_resume_point(unit, instruction->host_data) =
                (rh_resume_point){.pc = instruction->host_data,
                                  .index = i,
                                  .wait = rh_least_wait(function),
                                  .depth = instruction->depth};
    }
}

static void rh_stop_resuming_in(const rh_code *code)
{
    const rh_unit *unit = code->unit;
    for (uint32_t i = 0; unit->resume_points && i <= unit->resume_mask; i++) {
        rh_resume_point *point = &unit->resume_points[i];
        if (point->code == code) {
            point->code = NULL;
            point->is_optimized = false;
            point->times_asked = 0;
        }
    }
}
