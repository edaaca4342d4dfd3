/* Makes what the macro-assembler has emitted runnable. */
#ifndef RH_ARCH_TESTS_EXECUTABLE_H
#define RH_ARCH_TESTS_EXECUTABLE_H

#include <assert.h>
#include <sys/mman.h>

#include "arch/masm.h"
#include "support/tests/pool.h"

enum {
    EXECUTABLE_SIZE = 8 << 20,
};

/* Replaces the code of the last call. All relocations are pointed at the offset `helper`. */
static inline void *make_executable(rh_masm *m, uint32_t helper)
{
    /* Being writable too spares a pair of system calls for each of many small programs. Two views
     * of one file would do that as well, but emulators miss writes through the other view. */
    static uint8_t *code;
    if (!code) {
        code = mmap(NULL, EXECUTABLE_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        assert(code && code != MAP_FAILED);
    }
    rh_artifact artifact;
    rh_masm_finish(m, &artifact);
    assert(artifact.code_size <= EXECUTABLE_SIZE);
    memcpy(code, artifact.code, artifact.code_size);
    for (uint32_t i = 0; i < artifact.relocation_count; i++)
        assert(rh_relocate(code, artifact.relocations[i].offset, (uintptr_t)code,
                           (uintptr_t)code + helper));
    __builtin___clear_cache((char *)code, (char *)code + artifact.code_size);
    return code;
}

#endif
