let seed = 1;
const below = (n) => ((seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) >>> 8) % n;
const pick = (list) => list[below(list.length)];
const times = (n, make) => Array.from({ length: n }, (_, i) => make(i));
const WORDS =
  "amber bridge canvas desk engine forest garden harbor island jacket kettle lantern meadow notebook orchard pillow quartz river saddle timber umbrella valley window yarn zephyr classic modern compact sturdy light".split(
    " ",
  );
const words = (n) => times(n, () => pick(WORDS)).join(" ");
