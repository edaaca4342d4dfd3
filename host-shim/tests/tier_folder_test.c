/* A host finds and lists its tiers wherever it is put: beside it, or in an installed prefix. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "reheat/reheat.h"

static void check_tier(const reheat_tier_info *info, void *opaque)
{
    unsigned *count = opaque;
    if ((*count)++ > 0) {
        assert(strstr(info->path, "/tiers/reheat-empty.so") && strstr(info->failure, "empty"));
        return;
    }
    assert(!info->failure && strstr(info->path, "/tiers/reheat-baseline.so"));
    assert(!strcmp(info->name, "baseline") && !strcmp(info->role, "baseline"));
    assert(*info->version && info->abi_version == 1);
    assert(info->option_count >= 2 && !strcmp(info->options[0].key, "threshold"));
    assert(!strcmp(info->options[0].default_value, "50"));
}

static void use_own_tiers(void)
{
    reheat_error error;
    unsigned count = 0;
    assert(chdir("/") == 0);
    assert(reheat_list_tiers(check_tier, &count, &error) && count == 2);

    JSRuntime *rt = JS_NewRuntime();
    reheat_config *config = reheat_config_new();
    assert(reheat_config_set_tiers(config, "baseline", &error));
    assert(reheat_attach(rt, config, &error));
    reheat_config_free(config);
    JS_FreeRuntime(rt);
}

/* Copies this program and a tier into a new folder, and starts the copy through a link. */
static void run_copy(const char *program_folder, const char *tier_folder)
{
    assert(setenv("BIN", program_folder, 1) == 0 && setenv("TIERS", tier_folder, 1) == 0);
    /* NOLINTNEXTLINE(cert-env33-c): the command is a constant */
    assert(system("set -e; top=$(mktemp -d); trap 'rm -r \"$top\"' EXIT; cd \"$top\";"
                  "mkdir -p \"$BIN\" \"$TIERS\"; cp \"$SELF\" \"$BIN/host\"; ln -s \"$BIN/host\" .;"
                  "cp \"$BUILD/tiers/reheat-baseline.so\" \"$TIERS\";"
                  "touch \"$TIERS/reheat-empty.so\" \"$TIERS/notes.txt\"; ./host") == 0);
}

int main(int argc, char **argv)
{
    if (argc == 1) {
        use_own_tiers();
        return 0;
    }
    reheat_error error;
    assert(!reheat_list_tiers(check_tier, NULL, &error) && strstr(error.message, "tests/tiers"));
    char *self = realpath(argv[0], NULL);
    assert(self && setenv("SELF", self, 1) == 0 && setenv("BUILD", argv[2], 1) == 0);
    run_copy("a build", "a build/tiers");
    run_copy("prefix/bin", "prefix/lib/reheat/tiers");
    free(self);
    return 0;
}
