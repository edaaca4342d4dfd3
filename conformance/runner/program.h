/* Runs an x.js: as a classic script, unless it can only be a module. */
#ifndef RH_CONFORM_PROGRAM_H
#define RH_CONFORM_PROGRAM_H

#include "conformance/runner/run.h"

bool rh_is_module(const char *path, const rh_blob *text);

/* A program can exit, change folder or leave threads behind, so it takes the process with it.
 * `send_reply` is called on the way out. The exit status is 0 unless the program chooses another.
 */
_Noreturn void rh_run_test_program(const rh_conform_plan *plan, const rh_run_order *order,
                                   void (*send_reply)(const rh_run_reply *reply));

#endif
