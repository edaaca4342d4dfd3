/* After a fork, both processes run the code that they inherit, and neither sees the other's. */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "conformance/limits/support/embedding.h"

/* Both processes put this code at the same address, with a different constant in it. */
static void compile_own_function(JSContext *ctx, int constant)
{
    char source[128];
    snprintf(source, sizeof(source),
             "var own = () => %d; jit.compile(own, topTier); jit.tierOf(own) === topTier",
             constant);
    expect_text(ctx, source, "true");
}

static void signal_through(int descriptor)
{
    assert(write(descriptor, "!", 1) == 1);
    close(descriptor);
}

static void wait_on(int descriptor)
{
    char signal;
    assert(read(descriptor, &signal, 1) == 1);
    close(descriptor);
}

int main(int argc, char **argv)
{
    embedding *engine = open_embedding(tiers_to_test(argc, argv), NULL);
    JSContext *ctx = engine->ctx;
    char *expected = interpreted_text("workload.js", "workload()");
    run_script(ctx, "workload.js");
    expect_text(ctx, "workload()", expected);
    assert(top_tier_stats(engine->rt).entered > 0);

    int to_child[2];
    int to_parent[2];
    assert(pipe(to_child) == 0 && pipe(to_parent) == 0);
    pid_t child = fork();
    assert(child >= 0);
    /* With the other's end closed, a process that dies cannot leave this one waiting. */
    close(child ? to_parent[1] : to_child[1]);
    int constant = child ? 1 : 2;
    compile_own_function(ctx, constant);
    signal_through(child ? to_child[1] : to_parent[1]);
    wait_on(child ? to_parent[0] : to_child[0]);

    assert(evaluate_number(ctx, "own()") == constant);
    expect_text(ctx, "workload()", expected);
    close_embedding(engine);
    free(expected);

    int status = 0;
    assert(!child || (waitpid(child, &status, 0) == child && status == 0));
    return 0;
}
