/* The engine and its binding to the JIT, as one translation unit, so that the binding reaches the
 * engine's static functions. This is the one list of its files. Each folder is a layer, and uses
 * only those before it, apart from the calls in base/upcalls.h. */

/* clang-format off */

/* What the patched engine embeds and calls. */
#include "host-shim/engine/base/hooks.h"
#include "host-shim/engine/heap/hooks.h"
#include "host-shim/engine/objects/hooks.h"
#include "host-shim/engine/builtins/hooks.h"
#include "host-shim/engine/units/hooks.h"
#include "host-shim/engine/parser/hooks.h"
#include "host-shim/engine/assume/hooks.h"
#include "host-shim/engine/tiering/hooks.h"
#include "host-shim/engine/exits/hooks.h"
#include "host-shim/engine/regexp/hooks.h"
#include "host-shim/engine/api/hooks.h"

#include "quickjs.c"

/* The structures that all layers share. */
#include "host-shim/engine/base/values.h"
#include "host-shim/engine/base/elements.h"
#include "host-shim/engine/base/code.h"
#include "host-shim/engine/base/unit.h"
#include "host-shim/engine/base/jit.h"
#include "host-shim/engine/base/upcalls.h"

/* Allocating, freeing and collecting cycles. */
#include "host-shim/engine/heap/pages.c"
#include "host-shim/engine/heap/blocks.c"
#include "host-shim/engine/heap/object_blocks.c"
#include "host-shim/engine/heap/members.c"
#include "host-shim/engine/heap/cycles.c"
#include "host-shim/engine/heap/sweeping.c"
#include "host-shim/engine/heap/finalizers.c"
#include "host-shim/engine/heap/freeing.c"
#include "host-shim/engine/heap/generations.c"
#include "host-shim/engine/heap/allocation.c"

/* Shapes, properties, and the facts that are watched about them. */
#include "host-shim/engine/objects/watch.c"
#include "host-shim/engine/objects/transitions.c"
#include "host-shim/engine/objects/templates.c"
#include "host-shim/engine/objects/access.c"
#include "host-shim/engine/objects/key_lists.c"
#include "host-shim/engine/objects/holes.c"
#include "host-shim/engine/objects/repacking.c"
#include "host-shim/engine/objects/string_notes.c"

/* Compiled frames, and running the engine's opcodes on them. */
#include "host-shim/engine/frames/record.h"
#include "host-shim/engine/frames/frames.c"
#include "host-shim/engine/frames/cells.c"
#include "host-shim/engine/frames/bound_functions.c"
#include "host-shim/engine/frames/virtuals.c"
#include "host-shim/engine/frames/opcodes.c"

/* What compiled code calls for the cases that it does not handle in line. */
#include "host-shim/engine/generic/ffi_calls.c"
#include "host-shim/engine/generic/calls.c"
#include "host-shim/engine/generic/properties.c"
#include "host-shim/engine/generic/private_members.c"
#include "host-shim/engine/generic/equality.c"
#include "host-shim/engine/generic/ordering.c"
#include "host-shim/engine/generic/keys.c"
#include "host-shim/engine/generic/elements.c"
#include "host-shim/engine/generic/fixed_keys.c"
#include "host-shim/engine/generic/concatenation.c"
#include "host-shim/engine/generic/operators.c"
#include "host-shim/engine/generic/stepping.c"
#include "host-shim/engine/generic/enumeration.c"
#include "host-shim/engine/generic/iteration.c"
#include "host-shim/engine/generic/helper_table.c"
#include "host-shim/engine/generic/whole_steps.c"

/* Faster forms of built-in functions. */
#include "host-shim/engine/builtins/plainness.c"
#include "host-shim/engine/builtins/array_likes.c"
#include "host-shim/engine/builtins/array_copies.c"
#include "host-shim/engine/builtins/array_slices.c"
#include "host-shim/engine/builtins/array_holes.c"
#include "host-shim/engine/builtins/array_ends.c"
#include "host-shim/engine/builtins/array_search.c"
#include "host-shim/engine/builtins/array_sorting.c"
#include "host-shim/engine/builtins/apply.c"
#include "host-shim/engine/builtins/binding.c"
#include "host-shim/engine/builtins/collections.c"
#include "host-shim/engine/builtins/iterators.c"
#include "host-shim/engine/builtins/object_builtins.c"
#include "host-shim/engine/builtins/object_copies.c"
#include "host-shim/engine/builtins/descriptors.c"
#include "host-shim/engine/builtins/string_search.c"
#include "host-shim/engine/builtins/string_parts.c"
#include "host-shim/engine/builtins/string_building.c"
#include "host-shim/engine/builtins/utf8.c"
#include "host-shim/engine/builtins/uri_coding.c"
#include "host-shim/engine/builtins/decimals.c"
#include "host-shim/engine/builtins/number_parsing.c"
#include "host-shim/engine/builtins/bigint_words.c"
#include "host-shim/engine/builtins/long_division.c"
#include "host-shim/engine/builtins/bigints.c"
#include "host-shim/engine/builtins/dates.c"
#include "host-shim/engine/builtins/json_writing.c"
#include "host-shim/engine/builtins/json_reading.c"
#include "host-shim/engine/builtins/api_shortcuts.c"
#include "host-shim/engine/builtins/shortcuts.c"

/* Bytecode, translated into the ABI's instructions. */
#include "host-shim/engine/units/translate.c"
#include "host-shim/engine/units/resume_points.c"
#include "host-shim/engine/units/control_flow.c"
#include "host-shim/engine/units/key_sources.c"
#include "host-shim/engine/units/unit.c"
#include "host-shim/engine/units/final_variables.c"
#include "host-shim/engine/units/models.c"

/* Faster forms of the parser and of the compiler to bytecode. */
#include "host-shim/engine/parser/characters.c"
#include "host-shim/engine/parser/tokens.c"
#include "host-shim/engine/parser/skimming.c"
#include "host-shim/engine/parser/lookahead.c"
#include "host-shim/engine/parser/expressions.c"
#include "host-shim/engine/parser/buffers.c"
#include "host-shim/engine/parser/declarations.c"
#include "host-shim/engine/parser/function_text.c"
#include "host-shim/engine/parser/stack_depth.c"

/* What the host tells tiers, and promises them. */
#include "host-shim/engine/assume/layout.c"
#include "host-shim/engine/assume/recipes.c"
#include "host-shim/engine/assume/assumptions.c"
#include "host-shim/engine/assume/known_builtins.c"
#include "host-shim/engine/assume/callees.c"
#include "host-shim/engine/assume/binding.c"
#include "host-shim/engine/assume/host_table.c"

/* Compiling, installing and freeing code. */
#include "host-shim/engine/code/stack_room.c"
#include "host-shim/engine/code/exit_reserve.c"
#include "host-shim/engine/code/noting.c"
#include "host-shim/engine/code/code.c"
#include "host-shim/engine/code/compile.c"
#include "host-shim/engine/code/background.c"

/* Choosing what runs a function, and going between tiers. */
#include "host-shim/engine/tiering/tiering.c"
#include "host-shim/engine/tiering/driver.c"
#include "host-shim/engine/tiering/weak_references.c"
#include "host-shim/engine/tiering/entry.c"

/* Generators, promises and async functions. */
#include "host-shim/engine/coroutines/trust.c"
#include "host-shim/engine/coroutines/spares.c"
#include "host-shim/engine/coroutines/resumption.c"
#include "host-shim/engine/coroutines/generators.c"
#include "host-shim/engine/coroutines/reactions.c"
#include "host-shim/engine/coroutines/promises.c"
#include "host-shim/engine/coroutines/async_functions.c"
#include "host-shim/engine/coroutines/async_generators.c"
#include "host-shim/engine/coroutines/combinators.c"
#include "host-shim/engine/coroutines/jobs.c"
#include "host-shim/engine/coroutines/entries.c"

/* Leaving optimized code. */
#include "host-shim/engine/exits/exit_policy.c"
#include "host-shim/engine/exits/materializing.c"
#include "host-shim/engine/exits/exits.c"
#include "host-shim/engine/exits/backtrace.c"
#include "host-shim/engine/exits/trace_text.c"

/* Regular expressions. */
#include "host-shim/engine/regexp/state.c"
#include "host-shim/engine/regexp/patterns.c"
#include "host-shim/engine/regexp/sources.c"
#include "host-shim/engine/regexp/sets.c"
#include "host-shim/engine/regexp/translate.c"
#include "host-shim/engine/regexp/scanning.c"
#include "host-shim/engine/regexp/services.c"
#include "host-shim/engine/regexp/compile.c"
#include "host-shim/engine/regexp/execute.c"
#include "host-shim/engine/regexp/trust.c"
#include "host-shim/engine/regexp/results.c"
#include "host-shim/engine/regexp/builtins.c"
#include "host-shim/engine/regexp/replace.c"
#include "host-shim/engine/regexp/forgetting.c"

/* What embedders and scripts call. */
#include "host-shim/engine/api/swapping.c"
#include "host-shim/engine/api/control.c"
#include "host-shim/engine/api/sampling.c"
#include "host-shim/engine/api/attach.c"
#include "host-shim/engine/api/host_changes.c"
#include "host-shim/engine/api/c_api.c"
#include "host-shim/engine/api/jit_object.c"

/* clang-format on */
