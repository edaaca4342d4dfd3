/* A child that is forked while another thread loads tiers and makes code can do both itself. */
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "conformance/limits/support/embedding.h"

enum {
    CHILD_COUNT = 30,
    SECONDS_BEFORE_A_CHILD_HAS_HUNG = 60,
};

static atomic_bool is_over;

static void run_job(const char *tiers)
{
    embedding *engine = open_embedding(tiers, NULL);
    expect_text(engine->ctx, "var one = () => 1; jit.compile(one, topTier); one()", "1");
    assert(top_tier_stats(engine->rt).entered == 1);
    close_embedding(engine);
}

static void *run_jobs(void *tiers)
{
    while (!is_over)
        run_job(tiers);
    return NULL;
}

int main(int argc, char **argv)
{
#ifdef __SANITIZE_ADDRESS__
    /* The sanitizer's own allocator may be locked in the child. */
    return EXIT_SKIPPED;
#endif
    const char *tiers = tiers_to_test(argc, argv);
    pthread_t thread;
    assert(pthread_create(&thread, NULL, run_jobs, (void *)tiers) == 0);
    for (int i = 0; i < CHILD_COUNT; i++) {
        pid_t child = fork();
        if (child == 0) {
            alarm(SECONDS_BEFORE_A_CHILD_HAS_HUNG);
            run_job(tiers);
            _exit(0);
        }
        int status;
        assert(child > 0 && waitpid(child, &status, 0) == child && status == 0);
    }
    is_over = true;
    return pthread_join(thread, NULL);
}
