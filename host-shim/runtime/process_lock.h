/* The one lock for what all runtimes of a process share. A thread may take it again while it holds
 * it. fork() waits for it, so a child never finds it taken, nor what it guards half changed. */
#ifndef RH_RUNTIME_PROCESS_LOCK_H
#define RH_RUNTIME_PROCESS_LOCK_H

void rh_lock_process(void);
void rh_unlock_process(void);

#endif
