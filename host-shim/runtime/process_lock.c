#include "host-shim/runtime/process_lock.h"

#include <pthread.h>

/* A recursive mutex would know its owner by a thread id, which changes in a forked child. */
static pthread_mutex_t process_mutex = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local unsigned times_locked;

void rh_lock_process(void)
{
    if (times_locked++ == 0)
        pthread_mutex_lock(&process_mutex);
}

void rh_unlock_process(void)
{
    if (--times_locked == 0)
        pthread_mutex_unlock(&process_mutex);
}

/* The handler that is registered first runs last before a fork. So this lock is the innermost: it
 * may be taken under any other. */
__attribute__((constructor(101))) static void hold_lock_across_forks(void)
{
    pthread_atfork(rh_lock_process, rh_unlock_process, rh_unlock_process);
}
