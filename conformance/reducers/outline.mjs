// Cuts a graph's listing down to what the reducers are about: allocations, calls, accesses to
// captured variables, loops, and a result that is constant.

const KINDS = [
    "object",
    "array",
    "closure",
    "context",
    "with object",
    "catch context",
    "open cell",
    "reference",
    "iterator",
    "arguments",
    "mapped arguments",
    "bound function",
];

const CELL_MEMORY = 6;

function parseNode(line) {
    const [, id, op, rest] = line.match(/^\s*(v\d+) = (\w+)(.*)$/);
    const number = (name) => Number(rest.match(new RegExp(` ${name}=(\\S+)`))?.[1] ?? 0);
    const inputs = rest.match(/(?<= )v\d+/g) ?? [];
    return { id, op, inputs, isInt: rest.startsWith(" int"), imm: number("imm"), aux: number("aux") };
}

function describe(node, nodes) {
    const first = nodes.get(node.inputs[0]);
    switch (node.op) {
        case "create":
            return `create ${KINDS[node.aux]}`;
        case "allocate":
        case "call":
        case "generic":
        case "set_shape":
            return node.op;
        case "load":
        case "store":
        case "replace": {
            const place = { constant: "at a constant address", frame: "in the frame" }[first.op];
            const verb = node.op === "load" ? "load" : "store";
            return node.aux === CELL_MEMORY && `${verb} variable ${place ?? "through its cell"}`;
        }
        case "return":
            return first.op === "constant" && first.isInt ? `return ${first.imm}` : "return";
        default:
            return false;
    }
}

export function outlineOf(listing) {
    const lines = listing.split("\n").filter((line) => /^\s*v\d|^b\d+: loop/.test(line));
    const parsed = lines.map((line) => (line.startsWith("b") ? null : parseNode(line)));
    const nodes = new Map(parsed.filter(Boolean).map((node) => [node.id, node]));
    return parsed.map((node) => (node ? describe(node, nodes) : "loop")).filter(Boolean);
}
