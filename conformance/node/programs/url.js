const show = require("./show.js");

const PARTS = "href protocol username password host hostname port pathname search hash".split(" ");
for (const start of ["https://u:p@a.test/b?c=d#e", "file:///a/b", "mailto:a@b.test"]) {
    for (const part of PARTS) {
        show(
            ...["", "http", "x y", "?a=\ud800", "#1", 8, "http://z.test/?q=1"].map((text) => () => {
                const url = new URL(start);
                url.searchParams.append("k", "v w");
                url[part] = text;
                return `${url} ${url.searchParams} ${url.origin}`;
            }),
        );
    }
}

const address = new URL("http://a.test/??b=1&a=%FF&b=2&&c");
const { searchParams } = address;
show(
    () => address,
    () => [searchParams === address.searchParams, searchParams.size, searchParams.getAll("b")],
    () => [searchParams.has("b", 2), searchParams.has("b", undefined), searchParams.get("z")],
    () => [searchParams.sort(), searchParams.set("b", undefined), JSON.stringify(address)],
    () => [searchParams.delete("b", "other"), searchParams.delete("c"), address.search],
    () => [[...searchParams.keys()], [...searchParams.values()], Object.keys(address)],
    () => {
        const copy = new URLSearchParams(searchParams);
        copy.append("~!*", "'()é");
        return [`${copy}`, address.search];
    },
    () => {
        address.search = "";
        return [searchParams.size, address.href];
    },
    () =>
        [{ a: 1 }, [["a", 2]], new Map([[1, 2]]), "?a", 5].map((each) => new URLSearchParams(each)),
    () => new URLSearchParams([["a"]]),
    () => searchParams.append("a"),
    () => searchParams.get(),
    () => new URL(),
    () => new URL("a", "b"),
    () => [URL.canParse("a"), URL.canParse("a", address), URL.parse("a"), `${URL.parse("a:b")}`],
    () => new (class Link extends URL {})("a:b").pathname,
);

const repeated = new URLSearchParams("a=1&b=2&a=3&b=4&c=");
const started = repeated.entries();
started.next();
const legacy = require("url");
show(
    () => [started, repeated.keys(), `${started}`, repeated[Symbol.iterator] === repeated.entries],
    () => [repeated.set("a", 5), repeated.delete("b", 4), repeated.delete("c", ""), [...started]],
    () => ({ a: { b: { address, repeated } } }),
    () => [new URLSearchParams(null), new URLSearchParams("name=value&".repeat(6))],
    () => Object.keys(URLSearchParams.prototype).sort(),
    () => repeated.get.call({}, "a"),
    () => started.next.call({}),
    () => repeated.get(Symbol("a")),
    () => new URLSearchParams({ [Symbol.iterator]: 1 }),
    () => legacy.parse("http://a.test/b").resolveObject("c") instanceof legacy.Url,
);
