/* Prints the tier modules that can be asked for by name. */
#include "host-shim/cli/tier_list.h"

#include <stdlib.h>
#include <string.h>

#include "host-shim/program/options.h"

static void print_tier(const reheat_tier_info *info, void *opaque)
{
    unsigned *count = opaque;
    if ((*count)++ > 0)
        putchar('\n');
    if (info->failure) {
        printf("%s\n  cannot load: %s\n", info->path, info->failure);
        return;
    }
    printf("%s %s\n", info->name, info->version);
    printf("  role     %s\n", info->role);
    printf("  ABI      %u\n", info->abi_version);
    printf("  path     %s\n", info->path);
    for (unsigned i = 0; i < info->option_count; i++) {
        const reheat_tier_option *option = &info->options[i];
        printf("  %-8s %s.%s=%s\n", i == 0 ? "options" : "", info->name, option->key,
               option->default_value);
    }
}

int rh_tiers_main(int argc, char **argv)
{
    if (argc > 1 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)) {
        puts("usage: reheat tiers\n\n"
             "Lists the tier modules that --tiers can name, with the default of each option.");
        return EXIT_SUCCESS;
    }
    if (argc > 1)
        rh_fail_setup("'tiers' takes no arguments, but got '%s'", argv[1]);
    unsigned count = 0;
    reheat_error error;
    if (!reheat_list_tiers(print_tier, &count, &error))
        rh_fail_setup("%s", error.message);
    if (count == 0)
        puts("No tier modules are installed, so scripts run in the interpreter.");
    return EXIT_SUCCESS;
}
