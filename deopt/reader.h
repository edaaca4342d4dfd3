/* Reads the parts of an exit record. */
#ifndef RH_DEOPT_READER_H
#define RH_DEOPT_READER_H

#include "deopt/deopt.h"

typedef struct rh_record_reader {
    const uint8_t *next;
} rh_record_reader;

typedef struct rh_value_location {
    rh_location payload;
    rh_location tag;
} rh_value_location;

uint64_t rh_read_number(rh_record_reader *reader);
rh_record_counts rh_read_counts(rh_record_reader *reader);
rh_virtual_header rh_read_virtual(rh_record_reader *reader);
rh_frame_header rh_read_frame(rh_record_reader *reader);
rh_value_location rh_read_value(rh_record_reader *reader);
void rh_skip_values(rh_record_reader *reader, uint32_t count);
uint64_t rh_fetch(rh_location location, const rh_machine_state *machine);

#endif
