/* The flags of `reheat` and `reheat run`. */
#ifndef REHEAT_CLI_FLAGS_H
#define REHEAT_CLI_FLAGS_H

#include "host-shim/program/options.h"

/* Whether the program was started through a link named qjs, and so has no subcommands. */
bool rh_is_named_qjs(const char *argv0);

/* Reads the environment, then the flags. Exits after --help, --version or a mistake. */
void rh_parse_options(rh_options *options, int argc, char **argv, bool is_standalone);

#endif
