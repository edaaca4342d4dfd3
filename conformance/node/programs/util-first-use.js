// What util does before its inspector has loaded, and when it loads.
const util = require("util");

const templates = ["%s", "%d", "%%", "%%s %s", "%s%s%s", "%x %", "a", "", "%d%% %s"];
for (const template of templates) {
    for (const rest of [[], ["a"], [-0, "-0"], ["0x10", 1.5, NaN], ["%s", "$&"]]) {
        console.log(JSON.stringify(util.format(template, ...rest)));
    }
}

const { keys } = Object;
Object.keys = () => ["stubbed"];
const first = util.inspect({ a: 1 });
Object.keys = keys;
console.log(first, { b: 2 });

console.log({ [util.inspect.custom]: (depth, options, inspect) => inspect === util.inspect });
util.inspect.defaultOptions = { numericSeparator: true };
console.log(util.format("%d %s", 1e6, 1e6), util.inspect.defaultOptions.depth);
util.inspect.styles.number = "red";
console.log(JSON.stringify(util.inspect(1, { colors: true })));
