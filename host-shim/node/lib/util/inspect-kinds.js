// Says what util.inspect shows of each kind of object.
const native = require("../native.js");
const types = require("./types.js");

/**
 * @typedef {InstanceType<typeof import("./inspect.js").Inspector>} Inspector
 *
 * @typedef {object} Shape
 * @property {string} base What stands before the braces, and alone if there is nothing in them.
 * @property {string} open
 * @property {string} close
 * @property {(string | symbol)[]} keys The properties to show.
 * @property {(level: number) => string[]} [showItems] The entries before the properties.
 * @property {boolean} [isList] Whether the entries may be set in columns.
 */

const MOST_BYTES = 50;

/** @param {number} count @param {string} noun */
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Null if the object has no prototype. @param {object} value @returns {string | null} */
function constructorNameOf(value) {
    for (let owner = value; owner !== null; owner = Object.getPrototypeOf(owner)) {
        const maker = Object.getOwnPropertyDescriptor(owner, "constructor")?.value;
        if (
            typeof maker === "function" &&
            maker.name &&
            Object.prototype.isPrototypeOf.call(maker.prototype ?? {}, value)
        ) {
            return String(maker.name);
        }
    }
    const prototype = Object.getPrototypeOf(value);
    return (
        prototype &&
        `Object <${labelOf(prototype, "Object")}${Object.keys(prototype).length ? "" : " {}"}>`
    );
}

/** Such as "Map(2)" or "Foo [tag]". @param {any} value @param {string} fallback @param {string} size */
function labelOf(value, fallback, size = "") {
    const name = constructorNameOf(value);
    const tag = value[Symbol.toStringTag];
    const isOwnTag = Object.prototype.propertyIsEnumerable.call(value, Symbol.toStringTag);
    const suffix =
        typeof tag === "string" && tag && tag !== (name ?? fallback) && !isOwnTag
            ? ` [${tag}]`
            : "";
    return (name === null ? `[${fallback}${size}: null prototype]` : name + size) + suffix;
}

/** @param {Inspector} inspector @param {object} value */
function keysOf(inspector, value) {
    if (inspector.options.showHidden) {
        return Reflect.ownKeys(value);
    }
    const symbols = Object.getOwnPropertySymbols(value);
    return [
        ...Object.keys(value),
        ...symbols.filter((key) => Object.prototype.propertyIsEnumerable.call(value, key)),
    ];
}

/** @param {string | symbol} key */
const isIndex = (key) => typeof key === "string" && String(Number(key) >>> 0) === key;

/** @param {string[]} entries @param {number} left */
const withRemainder = (entries, left) =>
    left > 0 ? [...entries, `... ${plural(left, "more item")}`] : entries;

/** Runs of holes count as one entry. @param {Inspector} inspector @param {any} list @param {string[]} indices @param {number} level */
function showElements(inspector, list, indices, level) {
    const entries = [];
    let position = 0;
    let next = 0;
    while (position < list.length && entries.length < inspector.options.maxArrayLength) {
        const filled = Number(indices[next] ?? list.length);
        if (filled === position) {
            entries.push(inspector.showPropertyValue(list, position++, level));
            next++;
        } else {
            entries.push(
                inspector.style(`<${plural(filled - position, "empty item")}>`, "undefined"),
            );
            position = filled;
        }
    }
    return withRemainder(entries, list.length - position);
}

/** @param {Inspector} inspector @param {any} value @param {Shape["keys"]} keys @returns {Partial<Shape>} */
function describeList(inspector, value, keys) {
    const kind = native.classOf(value);
    const label = labelOf(value, kind, `(${value.length})`);
    const indices = /** @type {string[]} */ (keys.filter(isIndex));
    return {
        open: label === `Array(${value.length})` ? "[" : `${label} [`,
        close: "]",
        keys: keys.slice(indices.length),
        showItems:
            value.length > 0
                ? (level) => showElements(inspector, value, indices, level)
                : undefined,
        isList: true,
    };
}

/** @param {Inspector} inspector @param {any} value @param {"Map" | "Set"} kind @returns {Partial<Shape>} */
function describeCollection(inspector, value, kind) {
    const items = [
        ...(kind === "Map" ? Map.prototype.entries.call(value) : Set.prototype.values.call(value)),
    ];
    /** @param {number} level */
    const showItems = (level) => {
        const shown = items.slice(0, inspector.options.maxArrayLength).map((item) => {
            const parts = kind === "Map" ? item : [item];
            return parts
                .map((/** @type {unknown} */ part) => inspector.showIndented(part, level))
                .join(" => ");
        });
        return withRemainder(shown, items.length - shown.length);
    };
    return {
        open: `${labelOf(value, kind, `(${items.length})`)} {`,
        showItems: items.length > 0 ? showItems : undefined,
    };
}

/** @param {Function} value */
function describeFunction(value) {
    const name = Object.hasOwn(value, "name") && value.name ? String(value.name) : "";
    if (/^class\b(?!\s*\()/.test(Function.prototype.toString.call(value))) {
        const parent = Object.getPrototypeOf(value)?.name;
        return `[class ${name || "(anonymous)"}${parent ? ` extends ${parent}` : ""}]`;
    }
    const kind = `${types.isAsyncFunction(value) ? "Async" : ""}${types.isGeneratorFunction(value) ? "Generator" : ""}Function`;
    const maker = constructorNameOf(value);
    const suffix = maker === kind || maker === null ? "" : ` ${maker}`;
    return `[${kind}${maker === null ? " (null prototype)" : ""}${name ? `: ${name}` : " (anonymous)"}]${suffix}`;
}

/** @param {Inspector} inspector @param {any} error @param {Shape["keys"]} ownKeys @returns {Partial<Shape>} */
function describeError(inspector, error, ownKeys) {
    let text = error.stack ? String(error.stack) : Error.prototype.toString.call(error);
    const keys = ownKeys.filter(
        (key) =>
            inspector.options.showHidden ||
            !["name", "message", "stack"].includes(String(key)) ||
            !text.includes(error[key]),
    );
    if ("cause" in error && !keys.includes("cause")) {
        keys.push("cause");
    }
    if (Array.isArray(error.errors) && !keys.includes("errors")) {
        keys.push("errors");
    }

    // A subclass that keeps its parent's name is still shown under its own.
    const name = String(error.name);
    const className = constructorNameOf(error) ?? name;
    if (
        name.endsWith("Error") &&
        text.startsWith(name) &&
        /^(:|\n|$)/.test(text.slice(name.length))
    ) {
        text =
            (className.includes(name) ? className : `${className} [${name}]`) +
            text.slice(name.length);
    }
    if (!text.includes("\n    at ")) {
        text = `[${text}]`;
    }
    return { base: text.replaceAll("\n", `\n${" ".repeat(inspector.indentation)}`), keys };
}

/** @param {Uint8Array} bytes @param {number} most */
function showBytes(bytes, most = MOST_BYTES) {
    const shown = Array.from(bytes.subarray(0, most), (byte) => byte.toString(16).padStart(2, "0"));
    return (
        shown.join(" ") +
        (bytes.length > most ? ` ... ${plural(bytes.length - most, "more byte")}` : "")
    );
}

/** @param {Inspector} inspector @param {unknown} promise @param {number} level */
function showSettlement(inspector, promise, level) {
    const state = native.promiseState(promise);
    if (state === 0) {
        return inspector.style("<pending>", "special");
    }
    const mark = state === 2 ? `${inspector.style("<rejected>", "special")} ` : "";
    return mark + inspector.showIndented(native.promiseResult(promise), level);
}

/** @param {Inspector} inspector @param {any} value @param {Shape["keys"]} keys @returns {Partial<Shape>} */
function describeKind(inspector, value, keys) {
    const kind = native.classOf(value);
    /** @param {string} text @param {string} style */
    const labelled = (text, style) => {
        const label = labelOf(value, kind);
        return { base: inspector.style(label === kind ? text : `${label} ${text}`, style) };
    };
    const open = `${labelOf(value, kind)} {`;
    if (kind === "Array" || types.isTypedArray(value)) {
        return describeList(inspector, value, keys);
    }
    if (typeof value === "function") {
        return { base: inspector.style(describeFunction(value), "special") };
    }
    if (kind === "Error" || value instanceof Error) {
        return describeError(inspector, value, keys);
    }
    if (types.isBoxedPrimitive(value)) {
        const primitive = Reflect.get(globalThis, kind).prototype.valueOf.call(value);
        const base = `[${kind}: ${require("./inspect.js").inspect(primitive)}]`;
        return {
            base: inspector.style(base, kind.toLowerCase()),
            keys: keys.filter((key) => !isIndex(key)),
        };
    }
    switch (kind) {
        case "Map":
        case "Set":
            return describeCollection(inspector, value, kind);
        case "RegExp":
            return labelled(RegExp.prototype.toString.call(value), "regexp");
        case "Date":
            return labelled(Date.prototype.toJSON.call(value) ?? "Invalid Date", "date");
        case "Arguments":
            return { open: "[Arguments] {" };
        case "Promise":
            return { open, showItems: (level) => [showSettlement(inspector, value, level)] };
        case "WeakMap":
        case "WeakSet":
            return { open, showItems: () => [inspector.style("<items unknown>", "special")] };
        case "Map Iterator":
        case "Set Iterator":
            return {
                open: `[${kind}] {`,
                showItems: () => [inspector.style("<items unknown>", "special")],
            };
        case "ArrayBuffer":
        case "SharedArrayBuffer": {
            const contents = () =>
                value.detached
                    ? "(detached)"
                    : `[Uint8Contents]: <${showBytes(new Uint8Array(value), inspector.options.maxArrayLength)}>`;
            return { open, keys: ["byteLength", ...keys], showItems: () => [contents()] };
        }
        case "DataView":
            return { open, keys: ["byteLength", "byteOffset", "buffer", ...keys] };
        default: {
            const label = labelOf(
                value,
                types.isModuleNamespaceObject(value) ? "Module" : "Object",
            );
            // The engine's iterators inherit from Iterator, which Node 20 lacks.
            return {
                open: label === "Object" ? "{" : `${label.replace(/^Iterator \[/, "Object [")} {`,
            };
        }
    }
}

/** @param {Inspector} inspector @param {object} value @returns {Shape} */
function describeObject(inspector, value) {
    const keys = keysOf(inspector, value);
    return { base: "", open: "{", close: "}", keys, ...describeKind(inspector, value, keys) };
}

module.exports = { constructorNameOf, describeObject, labelOf, showBytes };
