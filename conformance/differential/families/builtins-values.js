// The subjects and uses of four topics of builtins.js: strings, JSON, numbers and BigInts.

import { oneOf, subjects, words } from "../grammar/rule.js";

const NO_CHANGE = oneOf("0");

/** @type {import("../grammar/rule.js").Grammar} */
export const valueBuiltins = {
  textSubject: subjects("usualText", "otherText"),
  usualText: oneOf(
    '"one, Two,three"',
    '" key=" + (calls & 7) + " "',
    '"abcdefghij".repeat(7) + "needle,"',
  ),
  otherText: oneOf(
    '""',
    '"caf\\u00e9 \\u00df\\u00ff\\u00b5,A"',
    '"\\u4e16,\\u0130\\u03a3 a\\u03a3\\ufeff"',
    '"a\\ud83d\\ude00,\\ud83dz\\ude00"',
    '"\\u4e16one,two".slice(1)',
    '"\\u016e\\u2c00".repeat(20) + "needle"',
    '"a".repeat(31) + "\\0ne"',
    '"one," + "x".repeat(600) + calls',
    '"needle,".repeat(200).slice(3)',
    'new String("boxed,one")',
    '{ __proto__: String.prototype, toString: () => log("toString", "one,two") }',
    "12345",
    "#{nothing}",
  ),
  textChange: NO_CHANGE,
  needle: oneOf(
    ...words('"," "," "e" "ne" "needle" "" "\\u4e16" "\\ud83d" "\\u016e" "jab" "\\0" it').rules,
    '{ toString: () => log("toString", ",") }',
    "(phase < #{laterPhase} ? ',' : /[,e]/g)",
    "undefined",
  ),
  textSearch: words("indexOf indexOf lastIndexOf includes startsWith endsWith"),
  textCut: words("slice substring substr"),
  textRead: words("at charAt charCodeAt codePointAt"),
  textConversion: words("toLowerCase toUpperCase trim trimStart trimEnd toWellFormed normalize"),
  textPiece: oneOf("round", "0.5", '"ab"', '"\\u4e16"', "it", "null", "#{odd}", "[1, [2]]"),
  textAppend: oneOf(
    "text += #{textPiece}",
    "text = `${text}${#{textPiece}}`",
    "text = text.concat(#{textPiece}, turn)",
    "text = #{textPiece} + text",
    "holder.text += #{textPiece}",
    "holder[0] += #{textPiece}",
    "holder.text += ((holder.text = 'reset'), turn)",
  ),
  textUse: oneOf(
    { text: "it.#{textSearch}(#{needle})", weight: 2 },
    "it.#{textSearch}(#{needle}, #{position})",
    "it.#{textCut}(#{position})",
    "it.#{textCut}(#{position}, #{position})",
    "it.#{textRead}(#{position})",
    "it[#{position}]",
    { text: "it.#{textConversion}()", weight: 2 },
    "it.split(#{needle}).slice(0, 9)",
    "it.split(#{needle}, #{slot})",
    "it.split(#{needle}).join(#{needle}).slice(-99)",
    "[it, #{textPiece}, , #{textPiece}].join(#{needle})",
    'it.replace(#{needle}, "[$&$1$$]")',
    "it.replaceAll(#{needle}, (match, at) => at).slice(-99)",
    "it.padStart(round, #{needle})",
    "it.repeat(round & 3)",
    "`<${it}|${#{textPiece}}|${round}>`",
    "[...it].slice(0, 9)",
    "(() => { for (const letter of it) step += letter.codePointAt(0) + letter.length; return step; })()",
    "[it < #{needle}, it == #{needle}, it.localeCompare(#{needle})]",
    "String.fromCharCode(round * 600, 65) + String.fromCodePoint(round * 2000)",
    {
      text: `(() => {
          let text = "" + it;
          const holder = { text, 0: text };
          const earlier = [];
          for (let turn = 0; turn < 4; turn++) {
            #{textAppend};
            if (turn & round) earlier.push(text, holder.text, holder[0]);
          }
          return [text, holder, earlier.map((kept) => kept.length + kept.slice(-9))];
        })()`,
      weight: 4,
    },
  ),

  jsonSubject: subjects("usualJson", "otherJson", [
    "@kept.toJSON = () => 1;",
    'watch(@kept, "#{recordKey}");',
    "delete @kept.#{recordKey};",
    "@kept.added = #{odd};",
  ]),
  usualJson: oneOf(
    "#{usualRecord}",
    "[#{usualRecord}, #{usualRecord}, #{usualRecord}]",
    '{ a: [1, 2.5, null, true], b: "two", c: { a: {}, b: [] } }',
  ),
  otherJson: oneOf(
    { text: "[#{usualRecord}, #{otherRecord}, #{usualRecord}]", weight: 3 },
    "#{otherRecord}",
    "#{otherArray}",
    "{ a: #{odd}, b: [#{odd}], c: #{edgeNumber} }",
    '{ a: #{otherText}, ["q\\"\\n\\u2028\\ud800"]: "\\x01\\\\\\x7f" }',
    '{ a: { toJSON: (key) => log("toJSON", key) }, b: new Date(0), c() {} }',
    "((cycle) => ((cycle.a.b = cycle), cycle))({ a: {} })",
    "((twice) => [twice, twice])({ a: 1 })",
  ),
  jsonChange: oneOf("#{recordChange}", "(it.length = 1)"),
  jsonText: oneOf(
    "JSON.stringify(it)",
    `'[{"a":1,"b":2},{"a":3,"b":4},{"b":5,"a":6},{"a":7},{"a":8,"b":9,"c":0},{"ab":1}]'`,
    `'[{"a":1,"b":2},{"a":1,"a":2},{"\\\\u0061":3,"0":4},{"__proto__":{"a":1}}]'`,
    `' [ -0, 1e400, 0.1, 2147483648, -1E-2, 12345678901234567890, "\\\\ud83d\\\\n\\u4e16" ] '`,
    "JSON.stringify(it).slice(0, phase ? -round : undefined)",
    `'{"a":' + ["1", "01", "1.", "-", "[1,]", "tru", '"\\t"'][phase && round % 7] + "}"`,
  ),
  jsonUse: oneOf(
    { text: "JSON.stringify(it)", weight: 3, staple: true },
    "JSON.stringify(it, null, #{position})",
    'JSON.stringify(it, ["c", "a", 0], "\\t")',
    "JSON.stringify(it, (key, value) => (meddle(), log(key, value)))",
    "JSON.stringify([{ toJSON: meddle }, it, { get a() { return meddle(); } }, it])",
    { text: "JSON.parse(#{jsonText})", weight: 3, staple: true },
    "((parsed) => ((parsed[0].added = 1), delete parsed[1].a, parsed))(JSON.parse(#{jsonText}))",
    'JSON.parse(#{jsonText}, (key, value) => (key === "b" ? undefined : log(key, value)))',
  ),

  numericSubject: subjects("usualNumber", "otherNumber"),
  usualNumber: oneOf("calls++ % 50", "(calls++ % 50) / 4 - 5", "(calls++ + 1) * 1234.567"),
  otherNumber: oneOf(
    { text: "#{edgeNumber}", weight: 4, staple: true },
    "#{odd}",
    "10 ** ((calls++ % 60) - 30)",
    "(1 + calls++) / 3e7",
    "2 ** 52 - 0.5 * (calls++ & 3)",
    "-0.1 * (calls++ & 7)",
  ),
  numericChange: NO_CHANGE,
  rounding: words("round round floor ceil trunc sign abs fround f16round clz32 sqrt cbrt"),
  numberParser: words("Number parseFloat parseInt"),
  numberText: oneOf(
    "`${it}`",
    '" " + it + "px"',
    'it + "e" + (round - 9)',
    '"0x" + round',
    '"-0" + "0".repeat(round & 1)',
    '"9".repeat(round) + "." + round',
  ),
  numericUse: oneOf(
    { text: "Math.#{rounding}(it)", weight: 3 },
    "1 / Math.#{rounding}(-it)",
    "[Math.max(it, #{edgeNumber}), Math.min(it, 0, round), Math.hypot(it, 3), it ** 2]",
    '[it + "", String(it), `${-it}`]',
    "it.toString(2 + (round % 35))",
    "it.toFixed(#{position})",
    "[it.toPrecision(1 + (round & 15)), it.toExponential()]",
    { text: "#{numberParser}(#{numberText})", weight: 2 },
    "[+(#{numberText}), parseInt(it, #{position})]",
    "[Number.isInteger(it), Number.isSafeInteger(it), isNaN(it), isFinite(it)]",
    "[Number.isNaN(it), Number.isFinite(it), Object.is(it, #{edgeNumber})]",
    "[it % 0.7, (round + 0.1) % it, it % #{edgeNumber}]",
    "[(it > 3) + (round > 3), (it < 9) * -round, round - !it, !it / (round > 1)]",
    "((flag) => [flag + (it + it), it / 2 - flag, flag++, flag])(round > 3)",
    "[it < -3n, it == -5n, -(2n ** 40n) >= it]",
  ),

  bigSubject: subjects("usualBig", "otherBig"),
  usualBig: oneOf(
    "BigInt(calls++)",
    "BigInt(calls++) * 0x9e3779b97f4an",
    "-BigInt(calls++) << 31n",
  ),
  otherBig: oneOf({ text: "#{edgeBig}", weight: 5, staple: true }, "Object(3n)", "3", '"12"'),
  bigChange: NO_CHANGE,
  edgeBig: words(
    "0n 1n (-1n) 2147483648n (-2147483648n) 4294967295n (2n**63n) (2n**63n-1n) (-(2n**63n)) " +
      "(2n**64n) (2n**64n-1n) (-(2n**64n)) 6364136223846793005n (3n**90n) " +
      "(2n**192n-1n) (-(2n**255n)) (7n**300n)",
  ),
  bigOperator: words("+ - * * / % & | ^"),
  bigWidth: words("64 64 64 32 63 65 1 0 128"),
  bigWrap: words("asIntN asUintN"),
  bigTerm: {
    leaf: "bigLeaf",
    ...oneOf(
      { text: "(#{bigTerm} #{bigOperator} #{bigTerm})", weight: 3, staple: true },
      "(#{bigTerm} #{signedShift} BigInt(round * 2 - 9))",
      "BigInt.#{bigWrap}(#{bigWidth}, #{bigTerm})",
      "(#{bigTerm} & 0xffffffffffffffffn)",
      "(-#{bigTerm})",
      "(~#{bigTerm})",
    ),
  },
  bigLeaf: oneOf({ text: "it", weight: 2, staple: true }, { text: "#{edgeBig}", staple: true }),
  bigUse: oneOf(
    { text: "#{bigTerm}", staple: true },
    { text: "BigInt.#{bigWrap}(64, #{bigTerm})", staple: true },
    "[#{bigTerm} #{comparison} #{bigTerm}, #{bigTerm} #{comparison} #{edgeNumber}]",
    "[Number(#{bigTerm}), #{bigTerm}.toString(16), BigUint64Array.of(#{bigTerm})[0]]",
    "((value) => [value++, --value, value === it, new Set([value, it]).size])(it)",
  ),
};
