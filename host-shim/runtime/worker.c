#include "host-shim/runtime/worker.h"

#include <signal.h>

enum {
    STACK_SIZE = 512 * 1024,
};

/* Only changes in a new child, which has one thread. */
static unsigned fork_count;

static void count_fork(void)
{
    fork_count++;
}

__attribute__((constructor)) static void notice_forks(void)
{
    pthread_atfork(NULL, NULL, count_fork);
}

static void *run_tasks(void *argument)
{
    rh_worker *worker = argument;
    pthread_mutex_lock(&worker->mutex);
    while (!worker->must_stop) {
        rh_task *task = worker->first;
        if (!task) {
            pthread_cond_wait(&worker->changed, &worker->mutex);
            continue;
        }
        worker->first = task->next;
        pthread_mutex_unlock(&worker->mutex);
        task->run(task);
        pthread_mutex_lock(&worker->mutex);
        atomic_store(&task->is_done, true);
        pthread_cond_broadcast(&worker->changed);
    }
    pthread_mutex_unlock(&worker->mutex);
    return NULL;
}

static bool has_thread(const rh_worker *worker)
{
    return worker->has_thread && worker->forks == fork_count;
}

/* The thread takes no signals, which a host expects on threads of its own. */
static bool start_thread(rh_worker *worker)
{
    *worker = (rh_worker){.mutex = PTHREAD_MUTEX_INITIALIZER,
                          .changed = PTHREAD_COND_INITIALIZER,
                          .forks = fork_count};
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes))
        return false;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    worker->has_thread = pthread_create(&worker->thread, &attributes, run_tasks, worker) == 0;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    pthread_attr_destroy(&attributes);
    return worker->has_thread;
}

bool rh_hand_over(rh_worker *worker, rh_task *task)
{
    if (!has_thread(worker) && !start_thread(worker))
        return false;
    task->next = NULL;
    task->forks = fork_count;
    atomic_store(&task->is_done, false);
    pthread_mutex_lock(&worker->mutex);
    rh_task **end = &worker->first;
    while (*end)
        end = &(*end)->next;
    *end = task;
    pthread_mutex_unlock(&worker->mutex);
    pthread_cond_broadcast(&worker->changed);
    return true;
}

rh_task_state rh_state_of_task(const rh_task *task)
{
    if (atomic_load(&task->is_done))
        return RH_TASK_DONE;
    return task->forks == fork_count ? RH_TASK_PENDING : RH_TASK_LOST;
}

void rh_wait_for_task(rh_worker *worker, const rh_task *task)
{
    if (rh_state_of_task(task) != RH_TASK_PENDING)
        return;
    pthread_mutex_lock(&worker->mutex);
    while (!atomic_load(&task->is_done))
        pthread_cond_wait(&worker->changed, &worker->mutex);
    pthread_mutex_unlock(&worker->mutex);
}

void rh_stop_worker(rh_worker *worker)
{
    if (!has_thread(worker))
        return;
    pthread_mutex_lock(&worker->mutex);
    worker->must_stop = true;
    pthread_cond_broadcast(&worker->changed);
    pthread_mutex_unlock(&worker->mutex);
    pthread_join(worker->thread, NULL);
    worker->has_thread = false;
}
