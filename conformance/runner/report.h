/* The forms in which a finished ledger is written. */
#ifndef RH_CONFORM_REPORT_H
#define RH_CONFORM_REPORT_H

#include "conformance/runner/ledger.h"

void rh_write_text_report(FILE *stream, const rh_ledger *ledger);
void rh_write_json_report(FILE *stream, const rh_ledger *ledger);
void rh_write_junit_report(FILE *stream, const rh_ledger *ledger);

#endif
