/* Huge pages for the heap of a program that has grown large. */
#ifndef RH_CLI_HUGE_PAGES_H
#define RH_CLI_HUGE_PAGES_H

/* Call it before a second thread starts. It does nothing without jemalloc. */
void rh_use_huge_pages_when_large(void);

#endif
