/* Whatever happens while another thread is compiling, the program is correct and its code arrives.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "conformance/limits/support/embedding.h"

typedef enum event {
    NOTHING,
    CHANGE,
    HOST_CHANGE,
    COLLECTION,
    SWAP,
    FORK,
    END,
    EVENT_COUNT,
} event;

static const char last_run[] = "run(12000)";
static nlink_t threads_without_worker;

static void check_last_run(embedding *engine, const char *expected)
{
    expect_text(engine->ctx, last_run, expected);
    expect_text(engine->ctx, "jit.tierOf(mix) === topTier", "true");
    assert(top_tier_stats(engine->rt).compiled > 0);
}

/* ThreadSanitizer lets no child of a process with threads start one. */
static void check_in_child(embedding *engine, const char *expected)
{
#ifdef __SANITIZE_THREAD__
    (void)engine;
    (void)expected;
#else
    pid_t child = fork();
    if (child == 0) {
        check_last_run(engine, expected);
        close_embedding(engine);
        _exit(0);
    }
    int status;
    assert(waitpid(child, &status, 0) == child && status == 0);
#endif
}

static nlink_t count_threads(void)
{
    struct stat folder;
    assert(stat("/proc/self/task", &folder) == 0);
    return folder.st_nlink;
}

/* Stops as soon as the first job has started the runtime's thread. */
static void run_until_pending(embedding *engine)
{
    for (int calls = 0; count_threads() <= threads_without_worker; calls++) {
        assert(calls < 100000 && "a job is handed over");
        evaluate_number(engine->ctx, "mix(1)");
    }
}

static void check_host_change(embedding *engine)
{
    JSValue point = evaluate(engine->ctx, "Point");
    JS_SetConstructorBit(engine->ctx, point, false);
    JS_FreeValue(engine->ctx, point);
    JS_RunGC(engine->rt); /* which installs what is pending */
    expect_text(engine->ctx, "try { mix(1) } catch (error) { error.name }", "TypeError");
}

static void check(const char *tiers, const char *option, event what, char *const expected[2])
{
    embedding *engine = open_embedding(tiers, option);
    run_script(engine->ctx, "background.js");
    run_until_pending(engine);
    if (what == CHANGE)
        JS_FreeValue(engine->ctx, evaluate(engine->ctx, "changeMethod()"));
    if (what == COLLECTION)
        JS_RunGC(engine->rt);
    if (what == SWAP) {
        char source[1024];
        snprintf(source, sizeof(source), "jit.use([]); jit.use('%s'.split(','))", tiers);
        JS_FreeValue(engine->ctx, evaluate(engine->ctx, source));
    }
    if (what == FORK)
        check_in_child(engine, expected[0]);
    if (what == HOST_CHANGE)
        check_host_change(engine);
    else if (what != END)
        check_last_run(engine, expected[what == CHANGE]);
    close_embedding(engine);
}

int main(int argc, char **argv)
{
    const char *tiers = tiers_to_test(argc, argv);
    if (!strstr(tiers, "reheat-optimizing"))
        return EXIT_SKIPPED;
    threads_without_worker = count_threads();
#ifdef __SANITIZE_THREAD__
    threads_without_worker++; /* its own starts with the first other one */
#endif
    char *expected[] = {interpreted_text("background.js", last_run),
                        interpreted_text("background.js", "changeMethod(), run(12000)")};
    for (event what = NOTHING; what < EVENT_COUNT; what++) {
        check(tiers, "background=on", what, expected);
        check(tiers, "stress=background", what, expected);
    }
    free(expected[0]);
    free(expected[1]);
    return 0;
}
