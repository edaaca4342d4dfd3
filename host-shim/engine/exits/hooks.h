/* What the patched engine calls before it walks the stack. */
#ifndef RH_ENGINE_EXITS_HOOKS_H
#define RH_ENGINE_EXITS_HOOKS_H

/* At least the top `count` frames, as the interpreter would have them. */
static struct JSStackFrame *rh_visible_frames(JSRuntime *rt, int count);

#endif
