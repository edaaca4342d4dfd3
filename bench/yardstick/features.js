// One small job for each everyday feature of the language and its library. Each returns a checksum.
var features = (function () {
  const count = (n, make) => Array.from({ length: n }, (_, i) => make(i));
  const numbers = count(2000, (i) => (i * 7919) % 10007);
  const words = count(
    2000,
    (i) => "w" + ((i * 2654435761) % 50021).toString(36) + (i % 3 ? "Item" : "_x"),
  );
  const records = count(500, (i) => ({
    id: i,
    name: words[i],
    price: i * 1.25,
    tags: ["a" + (i % 7), "b"],
    sold: i % 4 === 0,
  }));
  const text = count(400, (i) => `  ${words[i]}, ${words[i + 1]} = ${i}; "q" <${i % 9}>`).join(
    "\n",
  );
  const json = JSON.stringify(records);
  const kinds = count(
    12,
    (k) => new Function("i", `return { ["only${k}"]: ${k}, type: "T${k}", value: i, next: null };`),
  );
  const nodes = count(2000, (i) => kinds[i % 12](i));
  const kept = [];
  const keep = (i, value) => (kept[i & 63] = value);

  class Counter {
    #total = 0;
    static #made = 0;
    step = 2;
    constructor() {
      Counter.#made++;
    }
    #scaled(x) {
      return x * this.step;
    }
    add(x) {
      this.#total = (this.#total + this.#scaled(x)) | 0;
      return this;
    }
    get total() {
      return this.#total;
    }
  }
  class Base {
    constructor(id) {
      this.id = id;
    }
    size() {
      return this.id;
    }
  }
  class Middle extends Base {
    width = 2;
    size() {
      return super.size() + this.width;
    }
  }
  class Leaf extends Middle {
    constructor(id, depth) {
      super(id);
      this.depth = depth;
    }
    size() {
      return super.size() + this.depth;
    }
  }
  class Range {
    constructor(end) {
      this.end = end;
    }
    [Symbol.iterator]() {
      let i = 0;
      const end = this.end;
      return {
        next: () => (i < end ? { value: i++, done: false } : { value: undefined, done: true }),
      };
    }
  }
  function* upTo(n) {
    for (let i = 0; i < n; i++) yield i;
  }
  function* walk(depth) {
    if (depth) {
      yield* walk(depth - 1);
      yield depth;
      yield* walk(depth - 1);
    }
  }
  async function* stream(n) {
    for (let i = 0; i < n; i++) yield i;
  }
  const later = async (x) => x + 1;
  const tree = (depth) =>
    depth ? { left: tree(depth - 1), right: tree(depth - 1) } : { left: null, right: null };
  const sizeOf = (node) => (node ? 1 + sizeOf(node.left) + sizeOf(node.right) : 0);
  const sum = (...values) => values.reduce((a, b) => a + b, 0);
  const total = (items, measure) => {
    let s = 0;
    for (let i = 0; i < items.length; i++) s += measure(items[i], i);
    return s;
  };

  return {
    // Objects
    "private-fields"() {
      let s = 0;
      for (let i = 0; i < 2000; i++) s += keep(i, new Counter()).add(i).add(1).total;
      return s;
    },
    inheritance() {
      let s = 0;
      for (let i = 0; i < 2000; i++) s += keep(i, new Leaf(i, 3)).size();
      return s;
    },
    "object-spread"() {
      let s = 0;
      for (const r of records) s += keep(s, { ...r, price: r.price + 1, seen: true }).id;
      return s;
    },
    "object-rest"() {
      let s = 0;
      for (const { id, ...rest } of records) s += id + keep(id, rest).tags.length;
      return s;
    },
    "object-assign"() {
      let s = 0;
      for (const r of records) s += keep(s, Object.assign({}, { sold: false, stock: 1 }, r)).stock;
      return s;
    },
    "object-entries"() {
      let s = 0;
      for (const r of records)
        for (const [key, value] of Object.entries(r)) s += key.length + (value ? 1 : 0);
      return s;
    },
    "for-in"() {
      let s = 0;
      for (const r of records) for (const key in r) if (r[key]) s += key.length;
      return s;
    },
    dictionary() {
      const o = {};
      for (const w of words) o[w] = (o[w] ?? 0) + 1;
      let s = 0;
      for (const w of words)
        if (w in o) {
          s += o[w];
          delete o[w];
        }
      return s;
    },
    megamorphic() {
      let s = 0;
      for (const node of nodes) s += node.type.length + node.value + (node.next?.value ?? 1);
      return s;
    },
    "define-property"() {
      let s = 0;
      for (let i = 0; i < 500; i++)
        s += keep(i, Object.freeze(Object.defineProperty({ a: i }, "b", { value: 2 }))).b;
      return s;
    },
    proxy() {
      const p = new Proxy(
        { n: 0 },
        { get: (t, k, r) => Reflect.get(t, k, r), set: (t, k, v) => Reflect.set(t, k, v) },
      );
      for (let i = 0; i < 2000; i++) p.n = p.n + 1;
      return p.n;
    },
    "short-trees"() {
      return sizeOf(tree(12));
    },
    "cyclic-garbage"() {
      let s = 0;
      for (let i = 0; i < 500; i++) {
        const parent = { children: [] };
        for (let j = 0; j < 4; j++) parent.children.push({ parent, j });
        s += keep(i, parent).children.length;
      }
      return s;
    },

    // Functions and control
    "escaping-closures"() {
      let s = 0;
      for (let i = 0; i < 2000; i++) {
        let n = i;
        s += keep(i, {
          up: () => ++n,
          down() {
            return --n;
          },
        }).up();
      }
      return s;
    },
    "spread-calls"() {
      let s = 0;
      for (let i = 0; i < 1000; i++)
        s += sum(...numbers.slice(i, i + 4), i) + Math.max(...numbers.slice(i, i + 3));
      return s;
    },
    bind() {
      let s = 0;
      const leaf = new Leaf(1, 2);
      for (let i = 0; i < 2000; i++) s += keep(i, leaf.size.bind(leaf))();
      return s;
    },
    errors() {
      let s = 0;
      const check = (i) => {
        if (i % 2) throw new TypeError("odd " + i);
        return i;
      };
      for (let i = 0; i < 400; i++) {
        try {
          s += check(i);
        } catch (e) {
          s += e.message.length;
        }
      }
      return s;
    },
    "string-switch"() {
      let s = 0;
      for (const node of nodes)
        switch (node.type) {
          case "T0":
            s += 1;
            break;
          case "T2":
            s += 2;
            break;
          case "T4":
            s += 3;
            break;
          case "T6":
            s += 4;
            break;
          case "T8":
            s += 5;
            break;
          case "T10":
            s += 6;
            break;
          case "T11":
            s += 7;
            break;
          default:
            s--;
        }
      return s;
    },
    "own-iterator"() {
      let s = 0;
      for (const x of new Range(5000)) s += x;
      return s;
    },
    generators() {
      let s = 0;
      for (const x of upTo(5000)) s += x;
      return s;
    },
    "yield-star"() {
      let s = 0;
      for (const x of walk(9)) s += x;
      return s;
    },
    async await() {
      let s = 0;
      for (let i = 0; i < 2000; i++) s = await later(s);
      return s;
    },
    promises() {
      return Promise.all(
        count(500, (i) =>
          new Promise((resolve) => resolve(i)).then((x) => x * 2).then((x) => x + 1),
        ),
      ).then((all) => all.length + all[499]);
    },
    async "for-await"() {
      let s = 0;
      for await (const x of stream(1000)) s += x;
      return s;
    },

    // Collections
    "map-strings"() {
      const m = new Map();
      for (const w of words) m.set(w, (m.get(w) ?? 0) + 1);
      let s = 0;
      for (const w of words) if (m.has(w)) s += m.get(w);
      return s;
    },
    "map-iteration"() {
      const m = new Map(records.map((r) => [r.id, r]));
      let s = 0;
      for (let round = 0; round < 4; round++) {
        for (const [id, r] of m) s += id + r.price;
        m.forEach((r) => {
          s += r.id;
        });
      }
      return s;
    },
    "set-numbers"() {
      const seen = new Set();
      for (const n of numbers) seen.add(n % 1500);
      for (const n of numbers) if (n & 1) seen.delete(n % 1500);
      return [...seen].length;
    },
    "weak-map"() {
      const m = new WeakMap();
      for (const node of nodes) m.set(node, node.value);
      return total(nodes, (node) => m.get(node));
    },
    sort() {
      return numbers.slice().sort((a, b) => a - b)[1000] + words.slice(0, 500).sort()[250].length;
    },
    "array-copies"() {
      let s = 0;
      for (let i = 0; i < 1000; i++) {
        const part = numbers.slice(i, i + 8);
        s += keep(i, [...part, i].concat(part)).length + part.reverse()[0];
      }
      return s;
    },
    "array-search"() {
      let s = 0;
      for (let i = 0; i < 20; i++)
        s +=
          records.find((r) => r.id === i * 20).id +
          records.findIndex((r) => r.price > i * 25) +
          numbers.indexOf(i) +
          words.includes(words[i * 50]);
      return s;
    },
    "array-building"() {
      return (
        Array.from(numbers, (n) => n + 1).length +
        records.flatMap((r) => r.tags).length +
        new Array(2000).fill(0).length
      );
    },
    queue() {
      const q = [0];
      let s = 0;
      for (let i = 1; i < 20000; i++) {
        q.push(i);
        if (i & 1) s += q.shift();
      }
      return s;
    },
    "array-with-holes"() {
      const a = new Array(5000);
      for (let i = 4999; i >= 0; i -= 2) a[i] = i;
      return total(a, (x) => x ?? 1);
    },
    matrix() {
      const n = 40;
      const a = count(n, (i) => count(n, (j) => i + j / 2));
      const c = count(n, () => new Array(n).fill(0));
      for (let i = 0; i < n; i++)
        for (let j = 0; j < n; j++) for (let k = 0; k < n; k++) c[i][j] += a[i][k] * a[k][j];
      return c[7][9];
    },
    "data-view"() {
      const view = new DataView(new ArrayBuffer(16000));
      for (let i = 0; i < 2000; i++) {
        view.setUint32(i * 8, i, true);
        view.setFloat32(i * 8 + 4, i / 2);
      }
      let s = 0;
      for (let i = 0; i < 2000; i++) s += view.getUint32(i * 8, true) + view.getFloat32(i * 8 + 4);
      return s;
    },
    "typed-copies"() {
      const bytes = new Uint8Array(4096);
      let s = 0;
      for (let i = 0; i < 500; i++) {
        const part = new Uint8Array(32).fill(i);
        bytes.set(part, i);
        s += bytes.subarray(i, i + 16)[3];
      }
      return s;
    },

    // Text and numbers
    templates() {
      return total(
        records,
        (r, i) =>
          keep(i, `<li id="${r.id}" class="${r.sold ? "sold" : "open"}">${r.name}</li>`).length,
      );
    },
    "append-to-field"() {
      const out = { text: "" };
      for (const w of words) {
        out.text += w;
        out.text += " ";
      }
      return out.text.charCodeAt(5000) + out.text.length;
    },
    "split-join"() {
      return text
        .split("\n")
        .map((line) => line.trim().split(", ").join("|"))
        .join(";").length;
    },
    "string-search"() {
      return total(
        words,
        (w) =>
          w.startsWith("w1") +
          w.endsWith("Item") +
          w.indexOf("_") +
          w.includes("z") +
          w.slice(1, 4).length,
      );
    },
    "long-search"() {
      let s = 0;
      for (let i = 0; i < 20; i++)
        s += json.indexOf(words[480 + i]) + json.lastIndexOf('"id":' + i + ",");
      return s;
    },
    "change-case"() {
      return total(
        words,
        (w, i) =>
          keep(i, w.toUpperCase()).length + keep(i, w.toLowerCase().padStart(12, "0")).length,
      );
    },
    "code-points"() {
      let s = 0;
      for (const c of text) s += c.codePointAt(0);
      return s;
    },
    replace() {
      return (
        text.replace(/[<>"]/g, (c) => `&#${c.charCodeAt(0)};`).replaceAll(", ", ",").length +
        [...text.matchAll(/(?<key>\w+) = (\d+)/g)].length
      );
    },
    "json-parse"() {
      return JSON.parse(json).length;
    },
    "json-stringify"() {
      return JSON.stringify(records).length + JSON.stringify(records.slice(0, 100), null, 2).length;
    },
    "number-text"() {
      return total(
        numbers,
        (n) =>
          String(n / 7).length + (n / 3).toFixed(2).length + parseFloat(n + ".5") + Number("" + n),
      );
    },
    rounding() {
      return total(
        numbers,
        (n) =>
          Math.round(n / 3) +
          Math.trunc(n / 7) +
          Math.sign(n - 5000) +
          Math.clz32(n) +
          Number.isInteger(n / 2) +
          (n % 2.5) +
          Math.floor(Math.hypot(n, 3)),
      );
    },
    "bigint-64"() {
      let h = 14695981039346656037n;
      for (const n of numbers) h = BigInt.asUintN(64, (h ^ BigInt(n)) * 1099511628211n);
      return String(h);
    },
    "bigint-large"() {
      const p = 2n ** 255n - 19n;
      let x = 9n;
      for (let i = 0; i < 500; i++) x = (x * x + 1n) % p;
      return (x ** 40n).toString().length;
    },
    dates() {
      return total(records, (r) => {
        const d = new Date(1.7e12 + r.id * 864e5);
        return d.getUTCMonth() + d.getDate() + Date.parse(d.toISOString()) / 1e9;
      });
    },
  };
})();
