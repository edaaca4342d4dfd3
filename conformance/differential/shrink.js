// Shrinks a program's text for as long as a test still holds. It needs no parser: it drops and
// unwraps blocks by the line layout, and simplifies what stands between matching brackets.

import { closesBlock, joinLines, opensBlock, splitLines } from "./layout.js";

/** @typedef {(lines: string[]) => Promise<boolean>} Test */

/**
 * @param {string} source for which `holds` is true
 * @param {(source: string) => Promise<boolean>} holds
 */
export async function shrink(source, holds) {
  /** @type {Set<string>} */
  const rejected = new Set();
  /** @type {Test} */
  const test = async (lines) => {
    const candidate = joinLines(lines);
    if (!rejected.has(candidate) && (await holds(candidate))) {
      return true;
    }
    rejected.add(candidate);
    return false;
  };
  const original = splitLines(source);
  let lines = original;
  for (;;) {
    const before = lines;
    lines = await dropStatements(lines, test);
    // Finer steps cost more tests for less, so each waits until the coarser ones are spent.
    if (lines === before) {
      lines = await unwrapBlocks(lines, test);
    }
    if (lines === before) {
      lines = await simplifyExpressions(lines, test);
    }
    if (lines === before) {
      return lines === original ? source : joinLines(lines);
    }
  }
}

/**
 * Removes as many items as it can, trying long runs first and later items before earlier ones.
 * @template T
 * @param {readonly T[]} items
 * @param {(kept: T[]) => Promise<boolean>} holds
 */
export async function minimizeList(items, holds) {
  let kept = [...items];
  for (let run = Math.ceil(kept.length / 2); run > 0; run >>= 1) {
    for (let end = kept.length; end > 0; end -= run) {
      const candidate = [...kept.slice(0, Math.max(0, end - run)), ...kept.slice(end)];
      if (await holds(candidate)) {
        kept = candidate;
      }
    }
  }
  return kept;
}

/**
 * Groups the line numbers of the statements that are nested `depth` blocks deep.
 * @param {string[]} lines
 * @param {number} depth
 */
function statementsAtDepth(lines, depth) {
  /** @type {number[][]} */
  const statements = [];
  let nesting = 0;
  for (const [number, line] of lines.entries()) {
    const continues = closesBlock(line) && nesting > 0;
    if (continues) {
      nesting--;
    }
    if (nesting === depth && !continues) {
      statements.push([]);
    }
    if (nesting >= depth) {
      statements[statements.length - 1].push(number);
    }
    if (opensBlock(line)) {
      nesting++;
    }
  }
  return statements;
}

/**
 * Like the other steps, this returns the very same array if nothing could be changed.
 * @param {string[]} original
 * @param {Test} test
 */
async function dropStatements(original, test) {
  let lines = original;
  for (let depth = 0; ; depth++) {
    const current = lines;
    const statements = statementsAtDepth(current, depth);
    if (statements.length === 0) {
      return lines;
    }
    const droppable = new Set(statements.flat());
    /** @param {number[][]} kept */
    const keepOnly = (kept) => {
      const wanted = new Set(kept.flat());
      return current.filter((_, number) => wanted.has(number) || !droppable.has(number));
    };
    const kept = await minimizeList(statements, (candidate) => test(keepOnly(candidate)));
    if (kept.length < statements.length) {
      lines = keepOnly(kept);
    }
  }
}

/**
 * Replaces a compound statement by the contents of one of its blocks.
 * @param {string[]} original
 * @param {Test} test
 */
async function unwrapBlocks(original, test) {
  let lines = original;
  for (let start = lines.length - 1; start >= 0; start--) {
    const borders = blockBorders(lines, start);
    for (let part = 1; part < borders.length; part++) {
      const candidate = [
        ...lines.slice(0, start),
        ...lines.slice(borders[part - 1] + 1, borders[part]),
        ...lines.slice(borders[borders.length - 1] + 1),
      ];
      if (await test(candidate)) {
        lines = candidate;
        break;
      }
    }
  }
  return lines;
}

/**
 * The lines that open, divide and close the compound statement at `start`, if one is there.
 * @param {string[]} lines
 * @param {number} start
 */
function blockBorders(lines, start) {
  if (!opensBlock(lines[start]) || closesBlock(lines[start])) {
    return [];
  }
  const borders = [start];
  let nesting = 1;
  for (let number = start + 1; number < lines.length && nesting > 0; number++) {
    if (closesBlock(lines[number]) && --nesting === 0) {
      borders.push(number);
    }
    if (opensBlock(lines[number])) {
      nesting++;
    }
  }
  return borders;
}

/**
 * @param {string[]} original
 * @param {Test} test
 */
async function simplifyExpressions(original, test) {
  let lines = original;
  for (let number = lines.length - 1; number >= 0; number--) {
    let candidates = simplerLines(lines[number]);
    for (let next = candidates.next(); !next.done; next = candidates.next()) {
      const candidate = [...lines];
      candidate[number] = next.value;
      if (await test(candidate)) {
        lines = candidate;
        candidates = simplerLines(next.value);
      }
    }
  }
  return lines;
}

/**
 * Shorter versions of a line, in which a bracketed expression, with the callee or array before
 * it, becomes a constant or one of its own operands. Many are malformed; the test rejects those.
 * @param {string} line
 */
function* simplerLines(line) {
  for (let open = 0; open < line.length; open++) {
    const group = "([".includes(line[open]) ? readGroup(line, open) : undefined;
    if (group) {
      const before = line.slice(0, open).replace(/(new )?[\w$.]*$/, "");
      const after = line.slice(group.close + 1);
      for (const replacement of new Set(["1", ...group.operands])) {
        yield before + replacement + after;
      }
    }
  }
  const guarded = /^if \(/.test(line) ? readGroup(line, 3) : undefined;
  if (guarded) {
    yield line.slice(guarded.close + 1).trim();
  }
}

/**
 * Finds the bracket that matches the one at `open`, and the operands between them.
 * @param {string} line
 * @param {number} open
 */
function readGroup(line, open) {
  const pieces = [""];
  let nesting = 0;
  for (let at = open + 1; at < line.length; at++) {
    const character = line[at];
    if (")]}".includes(character) && nesting-- === 0) {
      return { close: at, operands: pieces.filter((piece) => /[\w"]/.test(piece)) };
    }
    if ("([{".includes(character)) {
      nesting++;
    }
    if (nesting === 0 && " ,;".includes(character)) {
      pieces.push("");
    } else {
      pieces[pieces.length - 1] += character;
    }
  }
  return undefined;
}
