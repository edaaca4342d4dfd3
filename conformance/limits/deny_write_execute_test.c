/* A process that has given up making memory executable, with PR_SET_MDWE, runs correctly. */
#include <stdlib.h>
#include <sys/prctl.h>

#include "conformance/limits/support/embedding.h"

/* Headers from before Linux 6.3 lack these. */
#ifndef PR_SET_MDWE
#define PR_SET_MDWE 65
#define PR_MDWE_REFUSE_EXEC_GAIN 1
#endif

static void expect_refusal(embedding *engine, const char *expected)
{
    uint64_t compiled = top_tier_stats(engine->rt).compiled;
    expect_text(engine->ctx, "workload()", expected);
    expect_text(engine->ctx, "Object.keys(jit.stats().decline_reasons)",
                "executable memory was refused");
    assert(top_tier_stats(engine->rt).compiled == compiled);
    close_embedding(engine);
}

int main(int argc, char **argv)
{
    const char *tiers = tiers_to_test(argc, argv);
    embedding *with_code = open_embedding(tiers, NULL);
    run_script(with_code->ctx, "workload.js");
    expect_text(with_code->ctx, "jit.compile(walk, topTier), jit.tierOf(walk) === topTier", "true");

    if (prctl(PR_SET_MDWE, PR_MDWE_REFUSE_EXEC_GAIN, 0L, 0L, 0L) != 0) {
        perror("skipped, for want of PR_SET_MDWE");
        close_embedding(with_code);
        return EXIT_SKIPPED;
    }
    char *expected = interpreted_text("workload.js", "workload()");
    expect_refusal(with_code, expected);

    embedding *without_code = open_embedding(tiers, NULL);
    run_script(without_code->ctx, "workload.js");
    expect_refusal(without_code, expected);
    free(expected);
    return 0;
}
