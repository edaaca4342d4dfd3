/* The `control` subcommand. */
#ifndef REHEAT_CLI_CONTROL_H
#define REHEAT_CLI_CONTROL_H

/* argv[0] is "control". Returns the exit status. */
int rh_control_main(int argc, char **argv);

#endif
