/* A host that knows nothing of the JIT, forks a worker, and is idle between requests.
 *
 * The worker prints both process ids, and then the value of each line of standard input. The line
 * "new" moves it to a new runtime. */
#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "quickjs.h"

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    JSContext *ctx = JS_NewContext(JS_NewRuntime());
    pid_t worker = fork();
    assert(worker >= 0);
    if (worker) {
        waitpid(worker, NULL, 0);
        return 0;
    }
    printf("%d %d\n", (int)getppid(), (int)getpid());
    char line[1024];
    while (fgets(line, sizeof(line), stdin)) {
        if (!strcmp(line, "new\n")) {
            ctx = JS_NewContext(JS_NewRuntime());
            strcpy(line, "'made'");
        }
        const char *text = JS_ToCString(ctx, JS_Eval(ctx, line, strlen(line), "line", 0));
        puts(text);
        JS_FreeCString(ctx, text);
    }
    return 0;
}
