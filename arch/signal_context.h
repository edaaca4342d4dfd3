/* Where a signal has found a thread of this process. */
#ifndef RH_ARCH_SIGNAL_CONTEXT_H
#define RH_ARCH_SIGNAL_CONTEXT_H

#include <signal.h>
#include <stdint.h>

typedef struct rh_interrupted {
    uintptr_t pc;
    uintptr_t stack;
    uintptr_t link; /* the register for a return address, or zero if the processor has none */
} rh_interrupted;

/* Takes the third argument of a signal handler. */
static inline rh_interrupted rh_read_signal_context(const void *context)
{
    const mcontext_t *state = &((const ucontext_t *)context)->uc_mcontext;
#ifdef __aarch64__
    return (rh_interrupted){state->pc, state->sp, state->regs[30]};
#else
    return (rh_interrupted){(uintptr_t)state->gregs[REG_RIP], (uintptr_t)state->gregs[REG_RSP], 0};
#endif
}

#endif
