#include "tiers/optimizing/ir/helpers.h"

enum {
    SLOW_PATH = 0,
};

/* reheat/helpers.h says what the parameters mean. */
static const rh_helper_info helpers[] = {
    [RH_HELPER_OPEN_CELLS] = {"w", RH_IR_tell, .representation = RH_VOID},
    [RH_HELPER_CLOSE_CELLS] = {"w", RH_IR_tell, .representation = RH_VOID},
    [RH_HELPER_CLOSE_CELL] = {"www", RH_IR_tell, .representation = RH_VOID},
    [RH_HELPER_SET_PART] = {"wwwv", RH_IR_tell, .representation = RH_VOID},
    [RH_HELPER_CATCH] = {"wv", RH_IR_tell, .representation = RH_INT},
    [RH_HELPER_NEW_BIG_INT] = {"www", RH_IR_tell, .representation = RH_VALUE,
                               .types = RH_TYPE_BIT(OTHER) | RH_TYPE_BIT(EXCEPTION)},
    [RH_HELPER_SUSPEND] = {"ww", RH_IR_tell, .representation = RH_VALUE,
                           .types = RH_TYPE_BIT(INT) | RH_TYPE_BIT(UNDEFINED)},
    [RH_HELPER_STEP] = {"vvw", RH_IR_tell, .representation = RH_VALUE,
                        .types = RH_TYPES_ANY | RH_TYPE_BIT(EXCEPTION)},
    [RH_HELPER_STEP_PAIR] = {"vvw", RH_IR_tell, .representation = RH_WORD},
    [RH_HELPER_LIST_KEYS] = {"vw", RH_IR_tell, .representation = RH_VALUE,
                             .types = RH_TYPE_BIT(OBJECT) | RH_TYPE_BIT(EXCEPTION)},
    [RH_HELPER_FIND_KEY] = {"wwww", RH_IR_ask, .representation = RH_INT},
    [RH_HELPER_FIND_SLOT] = {"ww", RH_IR_ask, .representation = RH_WORD},
    [RH_HELPER_FIND_WRITABLE_SLOT] = {"ww", RH_IR_ask, .representation = RH_WORD},
    [RH_HELPER_FIND_ELEMENT] = {"wvw", RH_IR_ask, .representation = RH_WORD},
    [RH_HELPER_MAP_GET] = {"wwv", RH_IR_ask, .representation = RH_WORD},
    [RH_HELPER_TRY_EQUAL] = {"vvw", RH_IR_ask, .representation = RH_INT},
    [RH_HELPER_TRY_ORDER] = {"vv", RH_IR_ask, .representation = RH_INT},
    [RH_HELPER_INHERITS] = {"ww", RH_IR_ask, .representation = RH_INT},
    [RH_HELPER_TEXT_LENGTH] = {"v", RH_IR_compute, .representation = RH_INT, .high = INT32_MAX},
    [RH_HELPER_FLATTEN] = {"vw", RH_IR_compute, .representation = RH_WORD},
    [RH_HELPER_TYPEOF] = {"vw", RH_IR_compute, .representation = RH_POINTER,
                          .flags = RH_NODE_LASTING, .types = RH_TYPE_BIT(STRING)},
    [RH_HELPER_MODULO] = {"dd", RH_IR_compute, .representation = RH_FLOAT,
                          .types = RH_TYPES_NUMBER},
    [RH_HELPER_POWER] = {"dd", RH_IR_compute, .representation = RH_FLOAT, .types = RH_TYPES_NUMBER},
    [RH_HELPER_APPLY_MATH] = {"dw", RH_IR_compute, .representation = RH_FLOAT,
                              .types = RH_TYPES_NUMBER},
    [RH_HELPER_TO_INT64] = {"d", RH_IR_compute, .representation = RH_WORD},
    [RH_HELPER_NEW_ARRAY] = {"www", RH_IR_allocate, .representation = RH_POINTER,
                             .types = RH_TYPE_BIT(OBJECT)},
    [RH_HELPER_TRUTH] = {"v", SLOW_PATH, .representation = RH_INT},
    [RH_HELPER_STRICT_EQUAL] = {"vv", SLOW_PATH, .representation = RH_INT},
    [RH_HELPER_CHARACTER] = {"ww", SLOW_PATH, .representation = RH_INT},
    [RH_HELPER_NEW_CHARACTER] = {"ww", SLOW_PATH, .representation = RH_WORD},
    [RH_HELPER_TO_INT32] = {"d", SLOW_PATH, .representation = RH_INT},
    [RH_HELPER_CREATE] = {"wwww", SLOW_PATH, .representation = RH_WORD},
    [RH_HELPER_OPEN_CELL] = {"wwww", SLOW_PATH, .representation = RH_WORD},
    [RH_HELPER_GROW_PROPERTIES] = {"www", SLOW_PATH, .representation = RH_WORD},
    [RH_HELPER_GROW_ELEMENTS] = {"ww", SLOW_PATH, .representation = RH_WORD},
};

const rh_helper_info *rh_describe_helper(uint32_t helper)
{
    static const rh_helper_info shortcut = {"wwvv", RH_IR_ask, .representation = RH_VALUE};
    if (helper == RH_HELPER_SHORTCUT)
        return &shortcut;
    return helper < RH_COUNT_OF(helpers) && helpers[helper].parameters ? &helpers[helper] : NULL;
}
