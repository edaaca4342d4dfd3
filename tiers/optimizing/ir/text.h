/* A graph as text, for people and for tests. What is printed can be read back. */
#ifndef RH_OPTIMIZING_TEXT_H
#define RH_OPTIMIZING_TEXT_H

#include "tiers/optimizing/ir/graph.h"

/* The text lives in the graph's arena. */
const char *rh_print_graph(const rh_graph *graph);

/* Fills an empty graph. Returns NULL, or what is wrong with the text. */
const char *rh_parse_graph(rh_graph *graph, const char *text);

#endif
