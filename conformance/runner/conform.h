/* The `reheat conform` subcommand: checks that tiers behave as the interpreter does. */
#ifndef RH_CONFORM_H
#define RH_CONFORM_H

/* argv[0] is "conform". Returns the exit status: 1 for a difference, 2 for a run that could not
 * be made as asked. It forks, so call it before starting any thread. */
int rh_conform_main(int argc, char **argv);

#endif
