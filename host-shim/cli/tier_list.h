/* The `reheat tiers` subcommand. */
#ifndef REHEAT_CLI_TIER_LIST_H
#define REHEAT_CLI_TIER_LIST_H

/* argv[0] is "tiers". Returns the exit status. */
int rh_tiers_main(int argc, char **argv);

#endif
