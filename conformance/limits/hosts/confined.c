/* A host that knows nothing of the JIT, and gives up system calls once its runtime exists.
 *
 * usage: confined kill|refuse SCRIPT...     opening a file kills it, or fails
 *        confined no-exec SCRIPT...         after the first script, no memory may become executable
 *
 * It prints the value of each script, then runs the last in a second runtime, and prints whether it
 * has compiled code by then. */
#include <assert.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "quickjs.h"

static void install(struct sock_filter *rules, unsigned short count)
{
    assert(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    assert(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){count, rules}) == 0);
}

static void give_up_opening(unsigned verdict)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, verdict),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    install(rules, sizeof(rules) / sizeof(rules[0]));
}

static void give_up_executable_memory(void)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    install(rules, sizeof(rules) / sizeof(rules[0]));
}

static void print_value_of(JSContext *ctx, const char *script)
{
    JSValue value = JS_Eval(ctx, script, strlen(script), "script", JS_EVAL_TYPE_GLOBAL);
    puts(JS_ToCString(ctx, value));
}

static bool has_anonymous_code(FILE *maps)
{
    char line[1024];
    while (fgets(line, sizeof(line), maps)) {
        if (strstr(line, " r-xp ") && !strpbrk(line, "/["))
            return true;
    }
    return false;
}

int main(int argc, char **argv)
{
    assert(argc > 2);
    FILE *maps = fopen("/proc/self/maps", "r");
    JSContext *ctx = JS_NewContext(JS_NewRuntime());
    bool keeps_opening = !strcmp(argv[1], "no-exec");
    if (!keeps_opening)
        give_up_opening(strcmp(argv[1], "kill") == 0 ? SECCOMP_RET_KILL_PROCESS
                                                     : SECCOMP_RET_ERRNO | EPERM);
    for (int i = 2; i < argc; i++) {
        print_value_of(ctx, argv[i]);
        if (keeps_opening && i == 2)
            give_up_executable_memory();
    }
    print_value_of(JS_NewContext(JS_NewRuntime()), argv[argc - 1]);
    puts(has_anonymous_code(maps) ? "compiled" : "interpreted");
    fclose(maps);
    return 0;
}
