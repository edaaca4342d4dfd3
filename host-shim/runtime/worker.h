/* A thread that runs one runtime's tasks in the order in which they come. It starts with the first
 * task. Only the runtime's own thread calls these functions. */
#ifndef RH_RUNTIME_WORKER_H
#define RH_RUNTIME_WORKER_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct rh_task {
    void (*run)(struct rh_task *task);
    struct rh_task *next;
    unsigned forks; /* how many had led to the process that handed it over */
    atomic_bool is_done;
} rh_task;

/* All zero while it has no thread. */
typedef struct rh_worker {
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    rh_task *first;
    unsigned forks;
    bool has_thread;
    bool must_stop;
} rh_worker;

typedef enum rh_task_state {
    RH_TASK_PENDING,
    RH_TASK_DONE,
    /* The process has forked, and a child has no worker. The task may have been half way. */
    RH_TASK_LOST,
} rh_task_state;

/* Returns false if the system refuses a thread. */
bool rh_hand_over(rh_worker *worker, rh_task *task);

rh_task_state rh_state_of_task(const rh_task *task);

/* Returns once the task is no longer pending. */
void rh_wait_for_task(rh_worker *worker, const rh_task *task);

/* No task may be pending. */
void rh_stop_worker(rh_worker *worker);

#endif
