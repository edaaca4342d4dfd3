/* Reads an exit's values out of the machine state, and materializes the virtual ones. */
#include <math.h>

#include "deopt/reader.h"

typedef struct unpacker {
    rh_record_reader reader;
    const rh_machine_state *machine;
    const rh_deopt_host *host;
    rh_value *virtuals;
} unpacker;

/* Code keeps whole numbers in floating-point registers when that suits it, but a lower tier is
 * much faster with an int. */
static rh_value prefer_int(rh_value value, const rh_layout *layout)
{
    double number = value.payload.float64;
    if (number >= INT32_MIN && number <= INT32_MAX && number == (int32_t)number &&
        (number != 0 || !signbit(number)))
        return (rh_value){{.bits = (uint32_t)(int32_t)number}, layout->tags[RH_TYPE_INT]};
    return value;
}

static rh_value read_value(unpacker *u)
{
    rh_value_location location = rh_read_value(&u->reader);
    if (location.payload.kind == RH_LOCATION_VIRTUAL)
        return u->virtuals[location.payload.index];
    rh_value value = {{.bits = rh_fetch(location.payload, u->machine)},
                      (int32_t)rh_fetch(location.tag, u->machine)};
    if (location.tag.kind == RH_LOCATION_CONSTANT &&
        value.tag == u->host->layout->tags[RH_TYPE_FLOAT])
        return prefer_int(value, u->host->layout);
    return value;
}

/* Everything is made before anything is filled in, which keeps cycles and identity. */
static bool materialize(unpacker *u, uint32_t count)
{
    const rh_deopt_host *host = u->host;
    const rh_value undefined = {{0}, host->layout->tags[RH_TYPE_UNDEFINED]};
    rh_record_reader ahead = u->reader;
    bool made_all = true;
    for (uint32_t i = 0; i < count; i++) {
        rh_virtual_header header = rh_read_virtual(&ahead);
        rh_skip_values(&ahead, header.count);
        made_all = made_all && host->create(host->context, &header, &u->virtuals[i]);
        if (!made_all)
            u->virtuals[i] = undefined;
    }
    if (!made_all) {
        /* Half-made things must not reach script. */
        for (uint32_t i = 0; i < count; i++) {
            host->release(host->context, u->virtuals[i]);
            u->virtuals[i] = undefined;
        }
        u->reader = ahead;
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        rh_virtual_header header = rh_read_virtual(&u->reader);
        for (uint32_t part = 0; part < header.count; part++)
            host->initialize(host->context, header.kind, u->virtuals[i], part, read_value(u));
    }
    return true;
}

bool rh_materialize(const uint8_t *record, const rh_machine_state *machine,
                    const rh_deopt_host *host, rh_value *virtuals)
{
    unpacker u = {{record}, machine, host, virtuals};
    return materialize(&u, rh_read_counts(&u.reader).virtuals);
}

bool rh_unpack_exit(const uint8_t *record, const rh_machine_state *machine,
                    const rh_deopt_host *host, const rh_exit_state *state)
{
    unpacker u = {{record}, machine, host, state->virtuals};
    rh_record_counts counts = rh_read_counts(&u.reader);
    bool is_whole = materialize(&u, counts.virtuals);

    rh_slot_value *next = state->values;
    for (uint32_t i = 0; i < counts.frames; i++) {
        rh_rebuilt_frame *frame = &state->frames[i];
        frame->header = rh_read_frame(&u.reader);
        frame->values = next;
        for (uint32_t n = 0; n < frame->header.value_count; n++, next++) {
            next->slot = (uint32_t)rh_read_number(&u.reader);
            next->value = read_value(&u);
            host->retain(host->context, next->value);
        }
    }

    for (uint64_t owned = rh_read_number(&u.reader); owned > 0; owned--)
        host->release(host->context, read_value(&u));
    for (uint32_t i = 0; i < counts.virtuals; i++)
        host->release(host->context, u.virtuals[i]);
    return is_whole;
}
