/* Makes what the macro-assembler has emitted runnable. */
#ifndef RH_ARCH_TESTS_EXECUTABLE_H
#define RH_ARCH_TESTS_EXECUTABLE_H

#include <assert.h>
#include <sys/mman.h>
#include <unistd.h>

#include "arch/masm.h"
#include "support/tests/pool.h"

enum {
    EXECUTABLE_SIZE = 1 << 16,
};

/* Replaces the code of the last call. All relocations are pointed at the offset `helper`. */
static inline void *make_executable(rh_masm *m, uint32_t helper)
{
    /* Two views of one file spare a pair of system calls for each of many small programs. */
    static uint8_t *writable;
    static uint8_t *executable;
    if (!writable) {
        int file = memfd_create("code", 0);
        assert(file >= 0 && ftruncate(file, EXECUTABLE_SIZE) == 0);
        writable = mmap(NULL, EXECUTABLE_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        executable = mmap(NULL, EXECUTABLE_SIZE, PROT_READ | PROT_EXEC, MAP_SHARED, file, 0);
        assert(writable && writable != MAP_FAILED && executable != MAP_FAILED);
        close(file);
    }
    rh_artifact artifact;
    rh_masm_finish(m, &artifact);
    assert(artifact.code_size <= EXECUTABLE_SIZE);
    memcpy(writable, artifact.code, artifact.code_size);
    for (uint32_t i = 0; i < artifact.relocation_count; i++)
        assert(rh_relocate(writable, artifact.relocations[i].offset, (uintptr_t)executable,
                           (uintptr_t)executable + helper));
    __builtin___clear_cache((char *)executable, (char *)executable + artifact.code_size);
    return executable;
}

#endif
