/* No page is ever writable and executable, and a failing mprotect leaves the program correct.
 * The linker sends the host's calls of mmap and mprotect through this file. */
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "conformance/limits/support/embedding.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
void *__real_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset);
int __real_mprotect(void *address, size_t size, int protection);

static unsigned protections_asked;
static unsigned first_refusal; /* counted from 1; zero for none */

static void assert_no_mapping_is_both(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    char permissions[5];
    unsigned mappings = 0;
    assert(maps);
    for (; fscanf(maps, "%*s %4s%*[^\n]", permissions) == 1; mappings++)
        assert(permissions[1] != 'w' || permissions[2] != 'x');
    assert(mappings > 0);
    fclose(maps);
}

void *__wrap_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    assert(!(protection & PROT_WRITE) || !(protection & PROT_EXEC));
    /* A second, writable view would defeat the rule, and would be shared after a fork. */
    assert(!(flags & MAP_SHARED));
    return __real_mmap(address, size, protection, flags, file, offset);
}

int __wrap_mprotect(void *address, size_t size, int protection)
{
    protections_asked++;
    if (first_refusal && protections_asked >= first_refusal) {
        errno = EACCES;
        return -1;
    }
    int status = __real_mprotect(address, size, protection);
    assert_no_mapping_is_both();
    return status;
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* Returns how many times the host called mprotect. */
static unsigned run_refusing_from(unsigned call, const char *tiers, const char *expected)
{
    protections_asked = 0;
    first_refusal = call;
    embedding *engine = open_embedding(tiers, NULL);
    run_script(engine->ctx, "workload.js");
    expect_text(engine->ctx, "workload()", expected);
    assert_no_mapping_is_both();
    if (call)
        expect_text(engine->ctx, "Object.keys(jit.stats().decline_reasons)",
                    "executable memory was refused");
    else
        assert(top_tier_stats(engine->rt).entered > 0);
    close_embedding(engine);
    return protections_asked;
}

int main(int argc, char **argv)
{
    const char *tiers = tiers_to_test(argc, argv);
    char *expected = interpreted_text("workload.js", "workload()");
    /* Only the first runtime of a process makes the stubs. */
    run_refusing_from(0, tiers, expected);
    unsigned calls = run_refusing_from(0, tiers, expected);
    printf("%u calls of mprotect\n", calls);
    assert(calls > 1);
    for (unsigned call = 1; call <= calls; call++)
        run_refusing_from(call, tiers, expected);
    free(expected);
    return 0;
}
