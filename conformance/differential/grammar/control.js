// Statements with blocks: branches, loops, handlers and scopes. Every loop has a counter that
// its body cannot assign, or walks something that cannot become long.

import { patchesOf, plain } from "./rule.js";
import { ITERATION_PATCHES } from "./statements.js";

/** @typedef {import("./rule.js").Rule} Rule */

/** @type {Rule[]} */
const branches = [
  { text: "if (#{condition}) {\n#{block}\n}", weight: 4, staple: true },
  { text: "if (#{condition}) {\n#{block}\n} else {\n#{block}\n}", weight: 4 },
  { text: "if (#{rare}) {\n#{block}\n}", weight: 2 },
  { text: "@exit: {\n#{block}\nif (#{condition}) break @exit;\n#{block}\n}" },
  {
    text: `switch (#{selector}) {
      case 0:
      case 1: {
        #{block}
        break;
      }
      case 2:
        #{assignment int};
      default:
        #{assignment word};
        break;
      case 3:
        #{target int}++;
      case 4:
      case 5: {
        #{block}
      }
    }`,
    weight: 2,
  },
  {
    text: `switch (#{string}) {
      case "a":
      case #{stringLiteral}:
        #{assignment int};
        break;
      default: {
        #{block}
      }
      case #{piece}:
      case 12:
        #{target int}--;
    }`,
  },
];

/** @type {Rule[]} */
const loops = [
  { text: "for (#{mutable} @i = 0; @i < 4; @i++) {\n#{block loop times=4 int=@i}\n}", weight: 3 },
  ...plain([
    "for (let @i = #{index}; @i >= 0; @i -= 2) {\n#{block loop times=3 int=@i}\n}",
    "for (let @f = 0.5; @f < 2; @f += 0.5) {\n#{block loop times=3 number=@f}\n}",
    "let @i = 3;\nwhile (@i--) {\n#{block loop times=3 int=@i}\n}",
    "let @i = 0;\ndo {\n#{block loop times=3 int=@i}\n} while (++@i < 3);",
    "for (let @i = 0; ; ) {\nif (++@i > 3) break;\n#{block loop times=3 int=@i}\n}",
    `const @from = phase === #{laterPhase} ? 2147483646 : 5;
     for (let @i = @from; @i <= @from + 2; @i++) {
       #{block loop times=3 word=@i}
     }`,
    `const @list = #{variable array};
     for (let @i = 0; @i < @list.length; @i++) {
       #{block loop times=9 int=@i int=@list[@i]}
     }`,
    `const @view = #{variable typed};
     for (let @i = 0; @i < @view.length && @i < 8; @i++) {
       #{block loop times=8 int=@i let:number=@view[@i]}
     }`,
  ]),
  {
    text: `@outer: for (let @i = 0; @i < 2; @i++) {
      for (let @j = @i; @j < 3; @j++) {
        #{block loop label=@outer times=5 int=@i int=@j}
      }
    }`,
    weight: 2,
  },
  {
    text: "for (const @e of #{variable array}) {\n#{block loop times=9 int=@e}\n}",
    weight: 2,
    cost: 40,
    disturbances: ITERATION_PATCHES,
  },
  ...plain(
    [
      "for (const @e of #{generator}(#{int stored})) {\n#{block loop times=3 int=@e}\n}",
      "@outer: for (let @e of #{iterable}) {\n#{block loop label=@outer times=3 int=@e}\n}",
      "for (const @c of #{stringLiteral}) {\n#{block loop times=3 string=@c}\n}",
      "for (const @key in #{variable object}) {\n#{block loop times=6 string=@key}\n}",
      "for (const [, @e] of [...#{map}]) {\n#{block loop times=8 int=@e}\n}",
    ],
    { cost: 80 },
  ),
];

/** @type {Rule[]} */
const handlers = [
  { text: "try {\n#{block}\n} finally {\n#{block}\n}", weight: 2 },
  { text: "try {\n#{block}\n} catch (@error) {\nnote(@error);\n#{block}\n}", weight: 2 },
  {
    text: `try {
      #{block}
      if (#{rare}) throw #{int stored};
      #{assignment int};
    } catch (@thrown) {
      const @read = () => (typeof @thrown === "number" ? @thrown : -1);
      #{block int=@read()}
    } finally {
      #{assignment word};
    }`,
    weight: 2,
    cost: 30,
  },
  {
    text: `for (let @i = 0; @i < 3; @i++) {
      try {
        if (#{condition int=@i}) continue;
        #{block loop times=3 int=@i}
        if (#{condition int=@i}) break;
      } finally {
        #{block loop times=3 int=@i}
      }
    }`,
  },
  {
    text: `const @fail = #{rare};
      try {
        calls += #{failingCall}(@fail);
      } catch (@error) {
        noteStack(@error);
      }`,
    // Elsewhere a getter or a conversion may be on the stack, whose caller's position is stale.
    needs: ["kernel"],
    weight: 3,
  },
];

/** @type {Rule[]} */
const scopes = [
  {
    text: `function @local(@k) {
        #{block function times=2 let:int=@k}
        return #{int stored function times=2 int=@k};
      }
      #{target int} = @local(#{int stored}) - @local(#{intLeaf stored});`,
    weight: 3,
    cost: 40,
  },
  {
    text: `let @count = #{int stored};
      const @bump = () => ++@count;
      #{block let:int=@count int=@bump()}`,
    binds: "int=@count int=@bump()",
    weight: 2,
    cost: 30,
  },
  {
    text: `const @readers = [];
      for (let @i = 0; @i < 3; @i++) {
        const @fixed = #{int stored times=3 int=@i};
        @readers[@readers.length] = () => @i - @fixed;
        #{block loop times=3 int=@i int=@fixed}
      }
      #{target int} = @readers[0]() - @readers[@readers.length - 1]();`,
    weight: 2,
    cost: 120,
  },
  {
    text: `try {
        const @peek = () => @later;
        if (#{rare}) #{target int} = #{conditionLeaf} ? @peek() : @later;
        let @later = #{int stored};
        #{block let:int=@later int=@peek()}
      } catch (@error) {
        note(@error);
      }`,
    cost: 40,
  },
  {
    text: "with ({ @field: #{int stored} }) {\n#{block let:int=@field}\n}",
    needs: ["sloppy"],
    weight: 2,
    cost: 40,
  },
  {
    text: "with (#{variable object}) {\n#{block let:int=x let:number=w int=base}\n}",
    needs: ["sloppy"],
    cost: 30,
  },
  { text: 'eval("#{target int}++");', cost: 250, weight: 0.5 },
  { text: 'if (#{rare}) eval("#{target int} = #{edgeInt}");', cost: 40 },
  {
    text: `const @shadowed = #{int stored};
      #{target int} = (function @evaluating() {
        if (#{rare function}) eval("var @shadowed = #{edgeInt}");
        return @shadowed;
      })() - 1;`,
    cost: 80,
  },
  {
    text: `const @converted = {
        valueOf() {
          #{block function}
          return #{int stored function};
        },
      };
      #{target int} = #{intLeaf} - @converted - #{intLeaf};`,
    cost: 50,
  },
  {
    text: `const @steps = #{generator}(#{int stored});
      #{target int} = @steps.next().value - @steps.next(#{int stored}).value;
      if (#{condition}) @steps.return(1);`,
  },
  {
    text: `track((async function @task(@k) {
        #{block function async let:int=@k}
        return (await @k) - #{int function int=@k};
      })(#{int stored}));`,
    cost: 250,
    weight: 0.5,
  },
];

const MAIN_BODY = "#{mainBody loop label=main int=i}";
const CALLBACK = "function times=9 int=@e int=@at";

/**
 * @param {string} method
 * @param {string} text
 * @returns {Rule}
 */
function arrayCallback(method, text) {
  return { text, cost: 100, disturbances: patchesOf("Array.prototype", method) };
}

/** @type {Rule[]} */
const callbacks = [
  arrayCallback("forEach", `#{variable array}.forEach((@e, @at) => {\n#{block ${CALLBACK}}\n});`),
  arrayCallback(
    "map",
    `#{target int} = #{variable array}.map((@e, @at) => #{int ${CALLBACK}})[#{index}] | 0;`,
  ),
  arrayCallback(
    "filter",
    `#{target int} = #{variable array}.filter((@e, @at) => #{condition ${CALLBACK}}).length;`,
  ),
  arrayCallback(
    "reduce",
    `#{target int} = #{variable array}.reduce(function @fold(@sum, @e, @at) {
      return @sum + #{int numeric ${CALLBACK}};
    }, 0) % 1000;`,
  ),
  {
    text: `#{target int} = +#{variable array}.#{search}((@e, @at) => #{condition ${CALLBACK}});`,
    cost: 80,
  },
];

/** @type {import("./rule.js").Grammar} */
export const control = {
  compoundStatement: { rules: [...branches, ...loops, ...handlers, ...scopes, ...callbacks] },
  selector: { rules: plain(["#{index}", "#{int} % 7", "#{intLeaf}", "#{index} / 2"]) },
  search: { rules: plain(["some", "every", "findIndex"]) },
  // The loop that a kernel spends its time in. `n` is its trip count, `i` its counter and `main`
  // its label.
  mainLoop: {
    rules: [
      {
        text: `main: for (#{mutable} i = 0; i < n; i++) {\n${MAIN_BODY}\n}`,
        weight: 6,
        staple: true,
      },
      ...plain([
        `let i = n;\nmain: while (i-- > 0) {\n${MAIN_BODY}\n}`,
        `let i = 0;\nmain: do {\n${MAIN_BODY}\n} while (++i < n);`,
        `main: for (const i of count(n)) {\n${MAIN_BODY}\n}`,
        `main: for (const key in count(n)) {\nconst i = +key;\n${MAIN_BODY}\n}`,
        `try {\nmain: for (let i = 0; i < n; i++) {\n${MAIN_BODY}\n}\n} finally {\ncalls++;\n}`,
        `main: for (let row = 0; row < n; row += 50) {
           for (let i = row; i < n && i < row + 50; i++) {
             ${MAIN_BODY}
           }
         }`,
      ]),
    ],
  },
  mainBody: {
    rules: [
      { text: "#{block}\n#{tick};\n#{block}", weight: 3, staple: true },
      { text: "#{block}\n#{block}", staple: true },
      { text: "#{block}", staple: true },
    ],
  },
};
