/* Runs a whole suite on several workers. */
#ifndef RH_CONFORM_SCHEDULE_H
#define RH_CONFORM_SCHEDULE_H

#include "conformance/runner/ledger.h"

/* Fills in a ledger that has just been opened. Shows progress if standard error is a terminal. */
void rh_run_suite(rh_ledger *ledger);

#endif
