// Joins files whose private names clash, as the amalgamation does, and compares with compiling them apart.
import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";

import { join } from "../../scripts/amalgamation/join.mjs";
import { outputOf } from "../dropin/hosts.mjs";
import { save, scratchDir } from "../suites/programs.mjs";

const search = { folders: [scratchDir], kept: [] };

/** @type {(name: string, number: number) => string} */
const clashingFile = (name, number) => `#include <limits.h>
#include <stddef.h>
#include "shared.h"
#define LIMIT ${number}
enum { FIRST = ${number}, SECOND };
typedef struct item { int limits; int (*step)(int); char pad[SECOND]; int table; } item;
typedef int (*stepper)(int);
static const int limits = LIMIT, table[] = {FIRST, SECOND};
static int step(int x) { return x * limits; } /* step } */
static int (*const steps[])(int) = {step};
int ${name}(void)
{
    item own = {.limits = limits, .step = steps[0], .table = table[1]};
    shared common = {.step = step};
    stepper last = (&common)->step;
    return last(own.step(own.table)) + (int)offsetof(item, table) + sizeof("step }");
}
`;

test("each file keeps its own statics, types, constants and macros", () => {
    const guard = "/* A header. */\n#ifndef SHARED_H\n#define SHARED_H\n";
    save("shared.h", `${guard}typedef struct shared { int (*step)(int); } shared;\n#endif\n`);
    const files = [
        save("one/part.c", clashingFile("one", 3)),
        save("two/part.c", clashingFile("two", 9)),
        save(
            "main.c",
            `#include <stdio.h>
            int one(void), two(void);
            int main(void) { int LIMIT = two(); printf("%d %d", one(), LIMIT); }\n`,
        ),
    ];
    // The header is first met where it is left out.
    const unused = { file: path.join(scratchDir, save("unused.c", '#include "shared.h"\n')), condition: "0" };
    const sources = files.map((file) => ({ file: path.join(scratchDir, file) }));
    save("joined.c", join([unused, ...sources], search));

    outputOf("cc", ["-I.", ...files, "-o", "apart"]);
    outputOf("cc", ["-Wall", "-Werror", "joined.c", "-o", "joined"]);
    assert.equal(outputOf("./apart"), "63 845");
    assert.equal(outputOf("./joined"), "63 845");
});

test("a header that cannot be found is named", () => {
    const file = path.join(scratchDir, save("lost.c", '#include "generated.h"\n'));
    assert.throws(() => join([{ file }], search), /lost\.c includes "generated\.h"/);
});
