/* The layer that adds nodes to the graph in SSA form, folding as it goes. It knows values, memory,
 * control flow and frame states, but not what any instruction means. This includes all of it. */
#ifndef RH_OPTIMIZING_SSA_SSA_H
#define RH_OPTIMIZING_SSA_SSA_H

#include "tiers/optimizing/ssa/arithmetic.h"
#include "tiers/optimizing/ssa/arrays.h"
#include "tiers/optimizing/ssa/comparisons.h"
#include "tiers/optimizing/ssa/conversions.h"
#include "tiers/optimizing/ssa/escape.h"
#include "tiers/optimizing/ssa/key_lists.h"
#include "tiers/optimizing/ssa/loops.h"
#include "tiers/optimizing/ssa/memory.h"
#include "tiers/optimizing/ssa/nodes.h"
#include "tiers/optimizing/ssa/operands.h"
#include "tiers/optimizing/ssa/paths.h"
#include "tiers/optimizing/ssa/regrets.h"
#include "tiers/optimizing/ssa/states.h"
#include "tiers/optimizing/ssa/strings.h"
#include "tiers/optimizing/ssa/variables.h"

#endif
