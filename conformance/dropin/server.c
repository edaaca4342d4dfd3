/* A host that treats the library as nginx does: it clears its environment, makes a runtime, leaves
 * its folder and forks. Each worker runs the script that is the argument. The parent runs nothing,
 * and ends last. */
#undef NDEBUG
#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "quickjs.h"

enum {
    WORKERS = 3,
};

static void work(JSRuntime *rt, const char *script)
{
    JSContext *ctx = JS_NewContext(rt);
    JSValue result = JS_Eval(ctx, script, strlen(script), "<request>", JS_EVAL_TYPE_GLOBAL);
    int32_t number;
    assert(JS_ToInt32(ctx, &number, result) == 0);
    printf("%d\n", number);
    JS_FreeContext(ctx);
    JS_FreeRuntime(rt);
    exit(0);
}

int main(int argc, char **argv)
{
    assert(argc == 2 && clearenv() == 0);
    JSRuntime *rt = JS_NewRuntime();
    assert(rt && chdir("/") == 0);
    for (int i = 0; i < WORKERS; i++) {
        if (fork() == 0)
            work(rt, argv[1]);
    }
    for (int i = 0; i < WORKERS; i++) {
        int status;
        assert(wait(&status) > 0 && status == 0);
    }
    JS_FreeRuntime(rt);
    return 0;
}
