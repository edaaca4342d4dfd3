// Follows the "exports" and "imports" of a package.json.
const { codedError } = require("../errors/index.js");
const { join } = require("../path/index.js");

/** @typedef {import("./packages.js").Package} Package */
/** @typedef {"require" | "import"} Condition */

/** @param {string} path */
const leavesPackage = (path) =>
    path.split(/[/\\]/).some((part) => part === "." || part === ".." || part === "node_modules");

/**
 * Of the patterns that match, the one with the longest part before its star wins.
 * @param {Record<string, unknown>} map
 * @param {string} key
 * @returns {{ target: unknown, star?: string }}
 */
function lookUp(map, key) {
    if (Object.hasOwn(map, key) && !key.includes("*")) {
        return { target: map[key] };
    }
    const patterns = Object.keys(map).sort(
        (a, b) => b.indexOf("*") - a.indexOf("*") || b.length - a.length,
    );
    for (const pattern of patterns) {
        const [before, after, ...more] = pattern.split("*");
        const fits = after !== undefined && more.length === 0 && key.length >= pattern.length;
        if (fits && key.startsWith(before) && key.endsWith(after)) {
            return {
                target: map[pattern],
                star: key.slice(before.length, key.length - after.length),
            };
        }
    }
    return { target: null };
}

/**
 * Returns an absolute path, or for "imports" perhaps a package's name; null if the key is
 * excluded; undefined if no condition applies.
 * @param {any} target
 * @param {{ owner: Package, key: string, star?: string, condition: Condition }} request
 * @returns {string | null | undefined}
 */
function follow(target, request) {
    const { owner, key, star, condition } = request;
    if (Array.isArray(target)) {
        let failure;
        for (const alternative of target) {
            try {
                const found = follow(alternative, request);
                if (found) {
                    return found;
                }
            } catch (error) {
                failure = error;
            }
        }
        if (failure) {
            throw failure;
        }
        return target.length === 0 ? null : undefined;
    }
    if (typeof target === "object") {
        for (const name of Object.keys(target ?? {})) {
            const applies = [condition, "node", "module-sync", "default"].includes(name);
            const found = applies ? follow(target[name], request) : undefined;
            if (found !== undefined) {
                return found;
            }
        }
        return target === null ? null : undefined;
    }
    if (star !== undefined && leavesPackage(star)) {
        const message = `Invalid module "${key}": it leaves the package of ${owner.path}`;
        throw codedError(TypeError, "ERR_INVALID_MODULE_SPECIFIER", message);
    }
    const text = star === undefined ? String(target) : String(target).split("*").join(star);
    if (text.startsWith("./") && !leavesPackage(text.slice(2))) {
        return join(owner.folder, text);
    }
    if (key.startsWith("#") && /^[^./]/.test(text)) {
        return text;
    }
    const message = `Invalid target ${JSON.stringify(target)} defined for '${key}' in the package config ${owner.path}`;
    throw codedError(Error, "ERR_INVALID_PACKAGE_TARGET", message);
}

/** @param {Package} owner @param {string} key "." or "./path". @param {Condition} condition */
function resolveExport(owner, key, condition) {
    const { exports } = owner.manifest;
    const keys = typeof exports === "object" ? Object.keys(exports) : [];
    const subpaths = keys.filter((name) => name.startsWith("."));
    if (subpaths.length > 0 && subpaths.length < keys.length) {
        const message = `Invalid package config ${owner.path}. "exports" mixes subpaths and conditions.`;
        throw codedError(Error, "ERR_INVALID_PACKAGE_CONFIG", message);
    }
    const { target, star } = lookUp(subpaths.length > 0 ? exports : { ".": exports }, key);
    const found = follow(target, { owner, key, star, condition });
    if (found) {
        return found;
    }
    const problem =
        key === "."
            ? 'No "exports" main defined'
            : `Package subpath '${key}' is not defined by "exports"`;
    throw codedError(Error, "ERR_PACKAGE_PATH_NOT_EXPORTED", `${problem} in ${owner.path}`);
}

/** @param {Package | null} owner @param {string} key "#name". @param {Condition} condition */
function resolveImport(owner, key, condition) {
    const { target, star } = lookUp(owner?.manifest.imports ?? {}, key);
    const found = owner && follow(target, { owner, key, star, condition });
    if (found) {
        return found;
    }
    const message = `Package import specifier "${key}" is not defined${owner ? ` in package ${owner.path}` : ""}`;
    throw codedError(TypeError, "ERR_PACKAGE_IMPORT_NOT_DEFINED", message);
}

module.exports = { resolveExport, resolveImport };
