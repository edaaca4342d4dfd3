const os = require("os");
const path = require("path");
const url = require("url");
const show = require("./show.js");

const paths = [
    "",
    ".",
    "..",
    "/",
    "//",
    "a",
    "a/",
    "/a",
    "//a",
    "a/b.c.d",
    "/a//b/",
    ".x",
    "a.",
    "../../a",
    "/../a",
    "a/./../..",
    "./a.js/",
    "a//b",
];
for (const first of paths) {
    const results = [
        "normalize",
        "dirname",
        "basename",
        "extname",
        "isAbsolute",
        "resolve",
        "parse",
    ].map((name) => path[name](first));
    console.log(JSON.stringify([first, ...results, path.format(path.parse(first))]));
    for (const name of ["join", "resolve", "relative"]) {
        console.log(paths.map((second) => path[name](first, second)).join(" "));
    }
}
show(
    () => [
        path.basename("a/b.js", ".js"),
        path.basename("a/b", "b"),
        path.format({ name: "a", ext: "js" }),
        path.posix.sep,
    ],
    () => path.join("a", 1),
    () => path.resolve(undefined),
    () => [
        os.EOL,
        os.platform(),
        os.arch(),
        os.type(),
        os.tmpdir(),
        os.homedir(),
        os.hostname(),
        os.endianness(),
        os.totalmem(),
        os.release(),
    ],
    () => [
        os.cpus().length,
        Object.keys(os.cpus()[0]),
        { ...os.userInfo() },
        os.constants.signals.SIGTERM,
        os.constants.errno.ENOENT,
    ],
    () => [url.pathToFileURL("/a b/#%é/").href, url.fileURLToPath("file:///a%20b")],
    () =>
        ["../c d", "/x?y#z", "?q", "", "//h/p", "."].map(
            (each) => new URL(each, "file:///a/b/c").href,
        ),
    () => {
        const address = new URL("HTTP://u:p@Example.test:80/a/../b?x=1&y=a+b#h");
        address.searchParams.set("x", "é &");
        return [
            address.href,
            address.origin,
            address.searchParams.get("y"),
            `${new URLSearchParams({ a: 1 })}`,
        ];
    },
    () => new URLSearchParams("a=1&a=%C3%A9"),
    () => new URL("relative"),
    () => url.fileURLToPath("http://example.test/"),
);
