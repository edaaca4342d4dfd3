const path = require("path");
const show = require("./show.js");

const paths = String.raw`. .. \ / a a\ C: C:a C:\ c:\a\b.c C:/a/../.. \\host\share \\host\share\a
    //host/share/.. .\C:\a a\..\D: a/../D:b ab:\c a\b: a:b:c : .a.b`.split(/\s+/);
for (const first of ["", ...paths]) {
    for (const name of ["normalize", "dirname", "basename", "extname", "isAbsolute", "parse"]) {
        console.log(name, first, JSON.stringify(path.win32[name](first)));
    }
    console.log(path.win32.toNamespacedPath(first));
    for (const name of ["join", "resolve", "relative"]) {
        console.log(name, first, paths.map((second) => path.win32[name](first, second)).join(" "));
    }
}

for (const flavour of [path.posix, path.win32]) {
    show(
        () => [flavour.posix === path, flavour.win32 === require("path/win32"), flavour.sep],
        () => Object.keys(flavour).sort(),
        () => flavour.format({ dir: "d", name: "a", ext: "js" }),
        () => flavour.format(null),
        () => flavour.basename("a", 1),
        () => flavour.relative("a"),
        () => flavour.normalize(1),
        () => flavour.matchesGlob("a", 1),
        () =>
            ["a/*.js", "a\\*.js", "**", "*", "a/[!b].js", "a/{b,c}.js", "!x", "A/*.JS"].map(
                (glob) =>
                    ["a/b.js", "a\\b.js", ".a"]
                        .map((file) => flavour.matchesGlob(file, glob))
                        .join(),
            ),
    );
}
