/* The `reheat bench` subcommand. */
#ifndef REHEAT_BENCH_BENCH_H
#define REHEAT_BENCH_BENCH_H

/* argv[0] is "bench". Returns the exit status. */
int rh_bench_main(int argc, char **argv);

#endif
