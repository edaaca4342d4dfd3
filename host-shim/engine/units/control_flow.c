/* Works out each instruction's stack depth and handler, the blocks and the loop headers. Loaded
 * bytecode has been checked by nobody, so whatever is inconsistent is refused. */

/* What is in force before an instruction. Each names the instruction that set it up. */
typedef struct rh_flow_scope {
    uint32_t marker;     /* innermost try or for-of */
    uint32_t subroutine; /* a GOSUB to the innermost finally block */
} rh_flow_scope;

typedef struct rh_flow_visit {
    uint32_t index;
    uint32_t successors_done;
} rh_flow_visit;

typedef struct rh_control_flow {
    rh_instruction *instructions;
    uint32_t count;
    uint32_t stack_size;
    rh_flow_scope *scopes;
    rh_flow_visit *path; /* of the depth-first search */
    bool *is_on_path;
    uint32_t path_length;
} rh_control_flow;

static bool rh_falls_through(const rh_instruction *instruction)
{
    switch (instruction->opcode) {
    case RH_OP_JUMP:
    case RH_OP_RETSUB:
    case RH_OP_RETURN:
    case RH_OP_THROW:
        return false;
    default:
        return instruction->opcode != RH_OP_SUSPEND || instruction->b;
    }
}

/* The stack position of the marker or return address that an instruction pushed. */
static int rh_marker_level(const rh_control_flow *flow, uint32_t index)
{
    const rh_instruction *instruction = &flow->instructions[index];
    return instruction->depth - instruction->pops + instruction->pushes - 1;
}

/* How much deeper the stack is at the target of a `with` lookup than before it. */
static int rh_growth_when_found(const rh_instruction *instruction)
{
    switch (rh_engine_opcode(instruction)) {
    case OP_with_put_var:
        return -2;
    case OP_with_get_var:
    case OP_with_delete_var:
        return 0;
    default:
        return 1;
    }
}

static bool rh_removes_level(const rh_instruction *instruction, int depth_after, int level)
{
    uint8_t opcode = rh_engine_opcode(instruction);
    bool removes_lowest = opcode == OP_nip || opcode == OP_nip1 || opcode == OP_nip_catch;
    return level >= (removes_lowest ? instruction->depth - instruction->pops : depth_after);
}

static rh_flow_scope rh_scope_after(const rh_control_flow *flow, uint32_t index, int depth)
{
    const rh_instruction *instruction = &flow->instructions[index];
    rh_flow_scope scope = flow->scopes[index];
    while (scope.marker != RH_NO_INSTRUCTION &&
           rh_removes_level(instruction, depth, rh_marker_level(flow, scope.marker)))
        scope.marker = flow->scopes[scope.marker].marker;
    while (scope.subroutine != RH_NO_INSTRUCTION &&
           rh_removes_level(instruction, depth, rh_marker_level(flow, scope.subroutine)))
        scope.subroutine = flow->scopes[scope.subroutine].subroutine;
    return scope;
}

/* Fills in what depends on the scope. */
static bool rh_resolve_in_scope(rh_control_flow *flow, uint32_t index)
{
    rh_instruction *instruction = &flow->instructions[index];
    rh_flow_scope scope = flow->scopes[index];
    if (scope.marker != RH_NO_INSTRUCTION && flow->instructions[scope.marker].opcode != RH_OP_TRY)
        instruction->flags |= RH_INSTRUCTION_IN_ITERATION;
    if (rh_engine_opcode(instruction) == OP_nip_catch) {
        if (scope.marker == RH_NO_INSTRUCTION)
            return false;
        instruction->pops = (uint16_t)(instruction->depth - rh_marker_level(flow, scope.marker));
    }
    if (instruction->opcode == RH_OP_RETSUB) {
        if (scope.subroutine == RH_NO_INSTRUCTION ||
            rh_marker_level(flow, scope.subroutine) != instruction->depth - 1)
            return false;
        instruction->a = flow->instructions[scope.subroutine].a;
    }
    return instruction->pops <= instruction->depth;
}

static bool rh_reach(rh_control_flow *flow, uint32_t index, int depth, rh_flow_scope scope)
{
    if (index >= flow->count || depth < 0 || (uint32_t)depth > flow->stack_size)
        return false;
    rh_instruction *instruction = &flow->instructions[index];
    if (instruction->flags & RH_INSTRUCTION_REACHABLE) {
        if (flow->is_on_path[index])
            instruction->flags |= RH_INSTRUCTION_LOOP_HEADER;
        return instruction->depth == depth && flow->scopes[index].marker == scope.marker;
    }
    instruction->flags |= RH_INSTRUCTION_REACHABLE;
    instruction->depth = (uint16_t)depth;
    flow->scopes[index] = scope;
    flow->is_on_path[index] = true;
    flow->path[flow->path_length++] = (rh_flow_visit){index, 0};
    return rh_resolve_in_scope(flow, index);
}

static bool rh_reach_target(rh_control_flow *flow, uint32_t index)
{
    const rh_instruction *jump = &flow->instructions[index];
    int depth = jump->opcode == RH_OP_GENERIC_BRANCH ? jump->depth + rh_growth_when_found(jump)
                                                     : jump->depth - jump->pops + jump->pushes;
    rh_flow_scope scope = flow->scopes[index];
    if (jump->opcode == RH_OP_GOSUB)
        scope.subroutine = index;
    flow->instructions[jump->a].flags |= RH_INSTRUCTION_STARTS_BLOCK;
    return rh_reach(flow, (uint32_t)jump->a, depth, scope);
}

static bool rh_reach_next(rh_control_flow *flow, uint32_t index)
{
    const rh_instruction *instruction = &flow->instructions[index];
    uint8_t opcode = rh_engine_opcode(instruction);
    int depth = instruction->depth - instruction->pops + instruction->pushes - (opcode == OP_gosub);
    rh_flow_scope scope = rh_scope_after(flow, index, depth);
    if (opcode == OP_catch || opcode == OP_for_of_start || opcode == OP_for_await_of_start)
        scope.marker = index;
    if (!rh_reach(flow, index + 1, depth, scope))
        return false;
    if (rh_is_jump(instruction) || rh_precedes_resume_point(instruction))
        flow->instructions[index + 1].flags |= RH_INSTRUCTION_STARTS_BLOCK;
    return true;
}

static bool rh_trace_flow(rh_control_flow *flow)
{
    flow->instructions[0].flags |= RH_INSTRUCTION_STARTS_BLOCK;
    bool is_sound = rh_reach(flow, 0, 0, (rh_flow_scope){RH_NO_INSTRUCTION, RH_NO_INSTRUCTION});
    while (is_sound && flow->path_length) {
        rh_flow_visit *visit = &flow->path[flow->path_length - 1];
        const rh_instruction *instruction = &flow->instructions[visit->index];
        switch (visit->successors_done++) {
        case 0:
            is_sound = !rh_is_jump(instruction) || rh_reach_target(flow, visit->index);
            break;
        case 1:
            is_sound = !rh_falls_through(instruction) || rh_reach_next(flow, visit->index);
            break;
        default:
            flow->is_on_path[visit->index] = false;
            flow->path_length--;
        }
    }
    return is_sound;
}

/* A for-of marker only closes its iterator, and passes the exception on. */
static uint32_t rh_handler_of(const rh_control_flow *flow, uint32_t index)
{
    if (!(flow->instructions[index].flags & RH_INSTRUCTION_REACHABLE))
        return RH_NO_INSTRUCTION;
    uint32_t marker = flow->scopes[index].marker;
    while (marker != RH_NO_INSTRUCTION && flow->instructions[marker].opcode != RH_OP_TRY)
        marker = flow->scopes[marker].marker;
    return marker == RH_NO_INSTRUCTION ? marker : (uint32_t)flow->instructions[marker].a;
}
