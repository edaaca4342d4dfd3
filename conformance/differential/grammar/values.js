// Constants: ordinary ones for the warm-up, and the edges and oddities that come afterwards.

import { plain, words } from "./rule.js";

/** @type {import("./rule.js").Grammar} */
export const values = {
  smallInt: words("0 1 1 2 2 3 4 5 7 8 10 13 16 31 32 100 255 1000 (-1) (-2) (-7)"),
  divisor: words("1 2 3 4 5 7 8 10 16 97 256 1000 65521 (-1) (-3) (-8)"),
  shift: words("0 1 2 3 5 8 13 16 24 30 31 32 33 (-1)"),
  mask: words("1 3 7 15 63 255 1023 0xffff"),
  wordLiteral: words(
    "0x7fffffff (-0x80000000) 0x40000000 0x5bd1e995 1103515245 16777619 (-1640531535) " +
      "46341 65536 4194304 4194305 94906267 0xffff (-1)",
  ),
  fraction: words("0.5 0.25 0.1 1.5 2.75 3.14159 0.999 1e-3 12.125 (-0.5) (-1.25) (-2.5)"),
  stringLiteral: words('"a" "b" "ab" "key" "x" "12" "hello" "caf\\u00e9" "\\u4e16\\u754c" "Zz"'),
  bigintLiteral: words("0n 1n 3n 255n (-7n) 2147483647n (-2147483648n) 4294967296n (2n**62n)"),
  edgeInt: words(
    "0 (-0) (-1) 2147483647 2147483646 (-2147483648) (-2147483647) 2147483648 4294967295 " +
      "4294967296 1073741824 (-1073741825) 46341 65536 94906267 9007199254740991 0.5",
  ),
  edgeNumber: {
    rules: [
      { text: "#{edgeInt}", weight: 14, staple: true },
      ...words(
        "NaN NaN (-0) (-0) Infinity (-Infinity) 5e-324 1.7976931348623157e308 1e21 2147483647.5 " +
          "(-2147483648.5) 0.49999999999999994 (-0.5) 254.5 255.5 4503599627370497 " +
          "9223372036854775808 (-1e19) 16777217",
      ).rules,
    ],
  },
  edgeString: {
    rules: plain(
      [
        '""',
        '"0"',
        '"-0"',
        '" 7 "',
        '"1e3"',
        '"length"',
        '"\\ud83d\\ude00"',
        '"\\u4e16ab".slice(1)',
        '("r".repeat(20) + "ope".repeat(200))',
        '"slice".repeat(300).slice(3)',
        'new String("boxed")',
      ],
      { staple: true },
    ),
  },
  odd: {
    rules: [
      { text: "#{edgeNumber}", weight: 12, staple: true },
      { text: "#{edgeString}", weight: 3, staple: true },
      ...plain(
        [
          "undefined",
          "undefined",
          "null",
          "true",
          "false",
          '"5"',
          "3n",
          'Symbol("odd")',
          "[]",
          "[6]",
          "({})",
          "new Number(4)",
          "({ valueOf() { calls++; return #{edgeNumber}; } })",
          "({ valueOf() { return tick() + (calls++ & 3); } })",
          '({ toString() { return "7"; } })',
          "({ [Symbol.toPrimitive](hint) { calls++; return hint.length; } })",
          '({ valueOf() { throw new RangeError("from valueOf"); } })',
        ],
        { staple: true },
      ),
    ],
  },
  laterPhase: words("1 2 3 4"),
};
