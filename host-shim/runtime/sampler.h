/* Follows "cpu-prof=FILE": interrupts a runtime's thread as it uses processor time, and writes the
 * profile when the runtime or the process ends.
 *
 * The first runtime of a process writes FILE. Any other that has samples, in a forked process too,
 * writes FILE.PID.NUMBER. */
#ifndef RH_RUNTIME_SAMPLER_H
#define RH_RUNTIME_SAMPLER_H

#include "arch/signal_context.h"
#include "host-shim/runtime/profile.h"
#include "reheat/reheat.h"

typedef struct rh_sampler rh_sampler;

/* Adds the frames of one sample. It runs in a signal handler, so it may find a frame half made or a
 * table half moved. It must only read them, and bound its loops. If it faults, the sample is lost.
 */
typedef void rh_frame_walker(void *runtime, rh_interrupted where, rh_profile *profile);

/* Samples the calling thread. Returns NULL with the cause. */
rh_sampler *rh_start_sampler(const char *path, rh_frame_walker *walk, void *runtime,
                             reheat_error *error);
void rh_stop_sampler(rh_sampler *sampler);

void rh_write_time_table(rh_sampler *sampler, FILE *stream);

#endif
