/* The format of exit records, which only code that speculates needs.
 *
 * A record says how to get from the machine state at an exit to the frames that a lower tier
 * expects. It is a sequence of unsigned LEB128 numbers:
 *
 *     record   = frames virtuals values  virtual... frame... owned
 *     virtual  = kind identity descriptor count value...
 *     frame    = function instruction flags operands count (slot value)...   outermost first
 *     owned    = count value...
 *     value    = location [location]     payload, then tag unless the payload is virtual
 *     location = kind + 4 * index [bits] bits, zigzag-coded, only for a constant
 *
 * `values` is the number of slots that all frames list. Listed values are borrowed; `owned` names
 * the references that the code itself held. A slot that is not listed is dead, or else shared, in
 * which case it already lives in the frame. A slot whose value is a cell gets the cell's value, and
 * the cell is opened on it. A virtual thing has the same identity in all records of a piece of
 * code.
 */
#ifndef REHEAT_RECORD_H
#define REHEAT_RECORD_H

#include "reheat/allocation.h"

typedef enum rh_location_kind {
    RH_LOCATION_REGISTER,
    RH_LOCATION_STACK, /* in words from the stack register */
    RH_LOCATION_CONSTANT,
    RH_LOCATION_VIRTUAL,
} rh_location_kind;

typedef struct rh_location {
    rh_location_kind kind;
    int64_t index; /* or the constant */
} rh_location;

/* Slot numbers start with these, which only inlined frames list. */
enum {
    RH_RECORD_CALLEE,
    RH_RECORD_THIS,
    RH_RECORD_NEW_TARGET,
    RH_RECORD_SURPLUS, /* an argument without a slot, which must outlive the call; or, in a
                        * function that uses its arguments, each of them */
    RH_RECORD_FIRST_SLOT,
};

enum {
    RH_RECORD_CONSTRUCTS = 1 << 0,  /* the caller takes `this` unless an object is returned */
    RH_RECORD_BUILTIN = 1 << 1,     /* stands for a function that is not script */
    RH_RECORD_FORWARDS = 1 << 2,    /* a builtin that only calls; has no slots, and no function */
    RH_RECORD_LACKS_CELLS = 1 << 3, /* the code has left out RH_HELPER_OPEN_CELLS */
};

typedef struct rh_frame_header {
    uint32_t function; /* index into rh_artifact.functions */
    /* Where it goes on; or the call that it is in, if it is an outer frame or the exit a throw. */
    uint32_t instruction;
    uint32_t flags;
    uint32_t operand_count;
    uint32_t value_count;
} rh_frame_header;

typedef struct rh_virtual_header {
    rh_virtual_kind kind;
    uint32_t identity;
    const void *descriptor;
    uint32_t count;
} rh_virtual_header;

#endif
