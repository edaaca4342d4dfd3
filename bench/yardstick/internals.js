// One small job for each thing that the profiles of libraries showed, and features.js lacks.
// Each returns a checksum.
var internals = (function () {
  const count = (n, make) => Array.from({ length: n }, (_, i) => make(i));
  const numbers = count(2000, (i) => (i * 7919) % 10007);
  const words = numbers.map((n) => `w${n.toString(36)}`);
  const queries = words.slice(0, 500).map((word, i) => `${word} & ${i}/next?page=${i % 9}`);
  const STATE = Symbol("state");
  const drafts = count(500, (i) => ({ id: i, [STATE]: { changes: i % 5 } }));
  const rule = new RegExp(count(40, (i) => `(\\bw${i.toString(36)}\\w*)`).join("|"), "g");
  const text = words.slice(0, 300).join(" ");
  const everyThird = [];
  for (let i = 0; i < 3000; i += 3) everyThird[i] = i;

  let latest;

  function allButFirst() {
    return Array.prototype.slice.call(arguments, 1);
  }

  return {
    "symbol-keys"() {
      let sum = 0;
      for (let round = 0; round < 10; round++) {
        for (const draft of drafts) sum += draft[STATE].changes;
      }
      return sum;
    },
    "frozen-arrays"() {
      let sum = 0;
      for (let i = 0; i < 500; i++) {
        const list = Object.freeze([i, i + 1, i + 2, i + 3]);
        sum += list.slice(1).length + [...list, i].length + list[i & 3];
      }
      return sum;
    },
    descriptors() {
      let sum = 0;
      for (const draft of drafts) {
        sum += Object.getOwnPropertyDescriptor(draft, "id").value;
        sum += Reflect.ownKeys(draft[STATE]).length + Number(Object.isFrozen(draft));
      }
      return sum;
    },
    "arguments-slice"() {
      let sum = 0;
      for (const n of numbers) {
        latest = allButFirst(n, n + 1, n + 2, n + 3);
        sum += latest[1];
      }
      return sum;
    },
    "string-order"() {
      let rises = 0;
      for (let i = 1; i < words.length; i++) {
        if (words[i - 1] < words[i]) rises++;
        if (words[i][1] >= "a" && words[i][1] <= "m") rises++;
      }
      return rises;
    },
    "many-groups"() {
      let sum = 0;
      rule.lastIndex = 0;
      for (let match = rule.exec(text); match; match = rule.exec(text)) {
        const group = match.findIndex((part, i) => i > 0 && part !== undefined);
        match.splice(0, group);
        sum += group + match.length;
      }
      return sum;
    },
    "uri-coding"() {
      let sum = 0;
      for (const query of queries) sum += decodeURIComponent(encodeURIComponent(query)).length;
      return sum;
    },
    "for-in-array"() {
      let sum = 0;
      for (const index in numbers) sum += numbers[index];
      return sum;
    },
    "holey-callbacks"() {
      let sum = 0;
      everyThird.slice(1).forEach((n) => (sum += n));
      return sum;
    },
  };
})();
