/* Turns an exit record and the machine state into frames that a lower tier can go on with. It knows
 * nothing of the engine, which it reaches through rh_deopt_host. */
#ifndef RH_DEOPT_DEOPT_H
#define RH_DEOPT_DEOPT_H

#include "deopt/record.h"

typedef struct rh_machine_state {
    const uint64_t *registers; /* by register number */
    const uint64_t *stack;
} rh_machine_state;

typedef struct rh_deopt_host {
    void *context;
    const rh_layout *layout;
    void (*retain)(void *context, rh_value value);
    void (*release)(void *context, rh_value value);
    /* Makes a thing whose parts are still blank. Returns false if memory runs out. */
    bool (*create)(void *context, const rh_virtual_header *header, rh_value *created);
    /* Borrows the part. */
    void (*initialize)(void *context, rh_virtual_kind kind, rh_value created, uint32_t index,
                       rh_value part);
} rh_deopt_host;

typedef struct rh_slot_value {
    uint32_t slot; /* as a record numbers them */
    rh_value value;
} rh_slot_value;

typedef struct rh_rebuilt_frame {
    rh_frame_header header;
    rh_slot_value *values; /* owned */
} rh_rebuilt_frame;

typedef struct rh_record_counts {
    uint32_t frames;
    uint32_t virtuals;
    uint32_t values;
} rh_record_counts;

/* Where an exit's frames are put. The caller provides the room, so that an exit needs no memory. */
typedef struct rh_exit_state {
    rh_rebuilt_frame *frames;
    rh_value *virtuals;
    rh_slot_value *values;
} rh_exit_state;

rh_record_counts rh_count_record(const uint8_t *record);

/* Makes only the virtual things, with a reference to each. Returns false if memory ran out. */
bool rh_materialize(const uint8_t *record, const rh_machine_state *machine,
                    const rh_deopt_host *host, rh_value *virtuals);

/* Boxes the values, materializes the virtual ones, and gives up the references that the code held.
 * Returns false if memory ran out, with undefined in the place of what could not be made. */
bool rh_unpack_exit(const uint8_t *record, const rh_machine_state *machine,
                    const rh_deopt_host *host, const rh_exit_state *state);

/* Fills a frame's slots, all but the shared ones that are not listed. The frame takes over the
 * values of the slots that it owns; the others, which it borrows, stay in `frame` until
 * rh_release_borrowed. */
void rh_fill_frame(const rh_rebuilt_frame *frame, const rh_function *function,
                   const rh_layout *layout, rh_value *slots);
void rh_release_borrowed(const rh_rebuilt_frame *frame, const rh_function *function,
                         const rh_deopt_host *host);

/* The value that a frame lists for a slot, or undefined. */
rh_value rh_listed_value(const rh_rebuilt_frame *frame, uint32_t slot, const rh_layout *layout);

/* What a backtrace needs of a frame whose code is in a call. */
typedef struct rh_frame_summary {
    rh_frame_header header;
    rh_object *callee; /* NULL for the outermost frame, and for a virtual closure */
    bool has_new_target;
    rh_virtual_header virtual_callee;
    rh_value virtual_name;
} rh_frame_summary;

/* Reads rh_count_record's number of frames, from the stack alone. */
void rh_summarize_frames(const uint8_t *record, const uint64_t *stack, const rh_layout *layout,
                         rh_frame_summary *frames);

#endif
