/* The reducers. The builder calls on them as it goes, so that what one removes is gone before the
 * next node is typed. */
#ifndef RH_OPTIMIZING_REDUCERS_REDUCERS_H
#define RH_OPTIMIZING_REDUCERS_REDUCERS_H

#include "tiers/optimizing/ssa/ssa.h"

/* calls.c */
bool rh_describe_callee(rh_builder *b, rh_ref function, rh_callee *callee);
/* Checks that a function is the one, or has the code, that the present instruction's cache has. */
rh_ref rh_expect_cached_callee(rh_builder *b, rh_ref function, const rh_callee *callee);
/* Returns false, with nothing built, unless the callee is or can be made known. */
bool rh_pin_down_callee(rh_builder *b, rh_call_site *site, rh_forwarder forwarder,
                        rh_callee *callee);
/* A real call: through `helper` and the instruction's cache, or with zero through the entry cell.
 */
rh_ref rh_emit_call(rh_builder *b, const rh_call_site *site, int32_t helper,
                    const void *cell_or_cache);
/* Gives zero if control does not come back. */
rh_ref rh_call_known(rh_builder *b, const rh_call_site *site, const rh_callee *callee);
/* Returns false if it has built nothing. */
bool rh_try_call_unknown(rh_builder *b, rh_call_site site, rh_forwarder forwarder, rh_ref *result);
/* For the site of a call instruction, whose callee has just been chosen among known functions. Each
 * path then goes straight to its own call. Returns false if it has built nothing. */
bool rh_try_call_on_each_path(rh_builder *b, rh_call_site site, rh_ref *result);
/* What `new` gives when the constructor returns `value`. */
rh_ref rh_object_or(rh_builder *b, rh_ref value, rh_ref otherwise);

/* builtins.c and foreign.c. Each gives zero if it has built nothing. */
rh_ref rh_try_builtin(rh_builder *b, const rh_call_site *site, const rh_callee *callee);
rh_ref rh_try_data_view(rh_builder *b, const rh_call_site *site, const rh_callee *callee);
rh_ref rh_try_foreign(rh_builder *b, const rh_call_site *site, const rh_foreign *foreign);

/* builtin_inlining.c and models.c. The last two return false if they have built nothing. */
rh_ref rh_argument_or_undefined(rh_builder *b, const rh_call_site *site, uint32_t index);
bool rh_try_model(rh_builder *b, const rh_call_site *site, const rh_callee *builtin,
                  rh_ref *result);
bool rh_try_see_through(rh_builder *b, const rh_call_site *site, const rh_callee *callee,
                        rh_ref *result);

/* bound_functions.c. The first gives zero if it has built nothing, and the second false. */
rh_ref rh_try_bind(rh_builder *b, const rh_call_site *site);
bool rh_try_inline_bound(rh_builder *b, const rh_call_site *site, const rh_callee *target,
                         rh_ref *result);

/* inlining.c */
bool rh_may_inline(const rh_builder *b, const rh_call_site *site, const rh_callee *callee);
/* Gives zero if control does not come back. */
rh_ref rh_inline(rh_builder *b, const rh_call_site *site, const rh_callee *callee);

/* context_specialization.c */
rh_ref rh_cell_of_closure(rh_builder *b, uint32_t index);
rh_variable rh_variable_in(rh_builder *b, rh_ref cell, bool is_load);
rh_variable rh_closure_variable(rh_builder *b, uint32_t index, bool is_load);
/* Whether the load of a script's `let` or `const` is to give this value. */
bool rh_folds_binding(rh_builder *b, rh_value constant);

/* context_relaxation.c. The first gives the closure that a call or generic form must name for its
 * realm, or zero, and comes before its state is captured. The others go around the node. */
rh_ref rh_choose_context(rh_builder *b, bool runs_script);
void rh_enter_context(rh_builder *b, rh_ref context);
void rh_leave_context(rh_builder *b, rh_ref context);

/* create_lowering.c. It runs on the finished graph, and is the last to ask the host anything. */
void rh_lower_creates(rh_job *job);

#endif
