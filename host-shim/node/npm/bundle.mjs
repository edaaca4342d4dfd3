// Fetches the pinned npm packages, and makes of each file of entries/ one CommonJS file for the
// build to embed in lib/npm/. It also gathers the licences of the packages that went into them.
//
// usage: node bundle.mjs FOLDER
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";

const here = path.dirname(fileURLToPath(import.meta.url));
const folder = path.resolve(process.argv[2]);
const entries = fs.readdirSync(path.join(here, "entries"));
const licenses = path.join(folder, "npm-licenses.txt");

/**
 * The imports that a file of lib/ answers, as a pattern for "IMPORTER SPECIFIER" and that file.
 * @type {[RegExp, string][]}
 */
const REPLACEMENTS = [
    [/ abort-controller$/, "events/abort.js"],
    [/ buffer$/, "buffer/index.js"],
    [/ events$/, "events/index.js"],
    [/ process\/$/, "process/index.js"],
    [/ string_decoder\/$/, "buffer/string-decoder.js"],
    [/ util$/, "util/index.js"],
    [/ node:path$/, "path/index.js"],
    [/ node:querystring$/, "npm/querystring.bundle.js"],
    // These two stand in for Node's error messages, less exactly than lib/ does.
    [/readable-stream\/.* \.\/util\/inspect$/, "stream/inspect.js"],
    [/unenv\/.* \.[\w/]*\/errors\.mjs$/, "url/errors.js"],
    [/node-path\/.* \.\/(process|validators)$/, "path/package-imports.js"],
    [/whatwg-url\/.* \.\/URLSearchParams$/, "url/search-params.js"],
    [/whatwg-url\/.* \.\/urlencoded$/, "url/query.js"],
    // The tables for international host names are large, and seldom needed.
    [/whatwg-url\/.* tr46$/, "url/host-names.js"],
    [/unenv\/.* [./]*punycode\.mjs$/, "url/host-names.js"],
];

/** node-inspect-extracted comes as one minified file, so it has no imports to replace. */
const INSPECT_EDITS = [
    // It exports its loader, so that util/inspector.js can reach its modules before they run.
    ["r(339)})()));", "r})()));"],
    // util/inspector.js supplies the width of text.
    ['if(y("config").hasIntl)He(!1);', 'if(ir=y("icu").getStringWidth);'],
    // "%s" takes an object that has Symbol.toPrimitive and no toString.
    ["typeof t.toString)", "typeof(t[Symbol.toPrimitive]??t.toString))"],
    // The function that programs know as util.inspect is the one of util/inspect.js.
    ["!==vr&&", "!==vr.exposed&&"],
    [" instanceof X)),vr)", " instanceof X)),vr.exposed)"],
    // `concat` copies the text of an inner object again at each level, where `+` shares it.
    ['"".concat(c,":").concat(p).concat(l)', '(c+":"+p+l)'],
    ['"".concat(se(e,",".concat(u,"  "))).concat(u).concat(n[1])', 'se(e,","+u+"  ")+u+n[1]'],
];

/** @param {{ path: string }} file */
function editInspect(file) {
    let contents = fs.readFileSync(file.path, "utf8");
    for (const [before, after] of INSPECT_EDITS) {
        if (contents.split(before).length !== 2) {
            throw new Error(`${file.path} must have ${before} exactly once`);
        }
        contents = contents.replace(before, after);
    }
    return { contents };
}

/**
 * Left to itself, esbuild would prefer a package of the repository's own node_modules.
 * @param {{ path: string }} file
 */
const loadEntry = (file) => ({ contents: fs.readFileSync(file.path), resolveDir: folder });

const replacer = {
    name: "lib",
    /** @param {any} build */
    setup(build) {
        /** @param {{ importer: string, path: string }} request */
        const replace = (request) => {
            const key = `${request.importer} ${request.path}`;
            const file = REPLACEMENTS.find(([pattern]) => pattern.test(key))?.[1];
            return file ? { path: `../${file}`, external: true } : undefined;
        };
        build.onResolve({ filter: /./ }, replace);
        build.onLoad({ filter: /npm\/entries\/[^/]+$/ }, loadEntry);
        build.onLoad({ filter: /node-inspect-extracted\/dist\/inspect\.js$/ }, editInspect);
    },
};

/** npm checks each archive against the hash in the lock file. Returns whether it succeeded. */
function fetchPackages() {
    const lock = fs.readFileSync(path.join(here, "package-lock.json"), "utf8");
    const installed = path.join(folder, "node_modules/.installed-lock.json");
    if (fs.existsSync(installed) && fs.readFileSync(installed, "utf8") === lock) {
        return true;
    }
    for (const name of ["package.json", "package-lock.json"]) {
        fs.copyFileSync(path.join(here, name), path.join(folder, name));
    }
    const flags = ["--ignore-scripts", "--include=dev", "--include=optional", "--prefer-offline"];
    const quiet = ["--no-audit", "--no-fund", "--loglevel=error", "--fetch-retries=1"];
    const npm = spawnSync("npm", ["ci", ...flags, ...quiet], { cwd: folder, stdio: "inherit" });
    if (npm.status === 0) {
        fs.writeFileSync(installed, lock);
    }
    return npm.status === 0;
}

/** @param {string} name */
function licenseOf(name) {
    const root = path.join(folder, "node_modules", name);
    const { version } = JSON.parse(fs.readFileSync(path.join(root, "package.json"), "utf8"));
    const files = fs.readdirSync(root).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    if (files.length === 0) {
        throw new Error(`The package ${name} has no licence file`);
    }
    const texts = files.map((file) => fs.readFileSync(path.join(root, file), "utf8").trim());
    return [`==== ${name} ${version} ====`, ...texts].join("\n\n");
}

async function bundle() {
    const esbuild = createRequire(`${folder}/`)("esbuild");
    const { metafile } = await esbuild.build({
        entryPoints: entries.map((name) => path.join(here, "entries", name)),
        absWorkingDir: folder,
        // "node_modules/NAME/FILE" reaches a file that its package does not export.
        nodePaths: [folder],
        outdir: folder,
        outExtension: { ".js": ".bundle.js" },
        bundle: true,
        format: "cjs",
        platform: "neutral",
        mainFields: ["main"],
        // unenv warns of deprecations that Node 20 keeps quiet about.
        drop: ["console"],
        legalComments: "none",
        metafile: true,
        plugins: [replacer],
    });
    const names = Object.keys(metafile.inputs).flatMap(
        (input) => /^node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(input)?.[1] ?? [],
    );
    fs.writeFileSync(licenses, `${[...new Set(names)].sort().map(licenseOf).join("\n\n")}\n`);
}

/** All of the program but `reheat run` works without the packages, so the build goes on. */
function bundleNothing() {
    const problem = "This reheat was built without the npm packages that `reheat run` needs";
    const advice = "Build it again where npm can reach its registry.";
    console.warn(`warning: ${problem}. ${advice}`);
    for (const name of entries) {
        const file = path.join(folder, name.replace(/\.js$/, ".bundle.js"));
        fs.writeFileSync(file, `throw new Error(${JSON.stringify(`${problem}. ${advice}`)});\n`);
    }
}

fs.mkdirSync(folder, { recursive: true });
fs.rmSync(licenses, { force: true });
if (fetchPackages()) {
    await bundle();
} else {
    bundleNothing();
}
