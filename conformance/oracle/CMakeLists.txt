# Adds the tests of the engine's patches.

reheat_add_node_test(oracle/fixes fixes.test.mjs)
reheat_add_node_test(oracle/patches patches.test.mjs)
