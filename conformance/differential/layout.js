// The line layout that the generator writes and the reducer reads: one statement a line, where
// a line that ends in "{" opens a block and a line that starts with "}" closes one.

/** @param {string} line */
export function opensBlock(line) {
  return line.endsWith("{");
}

/** @param {string} line */
export function closesBlock(line) {
  return line.startsWith("}");
}

/**
 * The lines that are not blank, without their indentation.
 * @param {string} source
 */
export function splitLines(source) {
  return source
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "");
}

/** @param {readonly string[]} lines as `splitLines` gives them */
export function joinLines(lines) {
  let depth = 0;
  let source = "";
  for (const line of lines) {
    if (closesBlock(line) && depth > 0) {
      depth--;
    }
    source += `${"  ".repeat(depth)}${line}\n`;
    if (opensBlock(line)) {
      depth++;
    }
  }
  return source;
}
