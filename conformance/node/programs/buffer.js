const { StringDecoder } = require("string_decoder");
const show = require("./show.js");

const text = "aé€🔥\ud800";
for (const encoding of ["utf8", "UTF-16LE", "latin1", "ascii", "base64", "base64url", "hex"]) {
    const bytes = Buffer.from("aé€🔥?>?");
    console.log(Buffer.from(text, encoding), JSON.stringify(bytes.toString(encoding)));
    const decoder = new StringDecoder(encoding);
    console.log([...bytes].map((byte) => decoder.write(Buffer.of(byte))).join("") + decoder.end());
}
for (const hex of ["c3", "e282", "c080", "eda080", "f4908080", "f09f41", "ff41", "efbbbf41"]) {
    const bytes = Buffer.from(hex, "hex");
    console.log(escape(bytes.toString()), escape(new TextDecoder().decode(bytes)));
}
for (const name of Object.keys(Buffer.prototype)
    .filter((key) => /^write[A-Z]/.test(key))
    .sort()) {
    const bytes = Buffer.alloc(9);
    const value = /U[Ii]nt/.test(name) ? 200 : -100;
    const end = bytes[name](name.includes("Big") ? BigInt(value) : value, 1, 5);
    console.log(name, end, bytes, bytes[name.replace("write", "read")](1, 5));
}

const hello = Buffer.from("hello world");
const streaming = new TextDecoder();
show(
    () => ["aGk", "aG k=\n", "_-8", "a"].map((each) => Buffer.from(each, "base64")),
    () => [Buffer.from("abzz", "hex"), Buffer.from([257, -1]), Buffer.from(Uint16Array.of(258))],
    () => Buffer.from(Uint8Array.of(1, 2, 3).buffer, 1, 1),
    () => Buffer.from(JSON.parse(JSON.stringify(hello))),
    () => [
        Buffer.alloc(5, "ab"),
        Buffer.alloc(2, 257),
        Buffer.alloc(3, "ff", "hex"),
        Buffer.alloc(4).fill("x", 1, 3),
    ],
    () => [Buffer.concat([hello, Uint8Array.of(1)]), Buffer.concat([hello], 2), Buffer.concat([])],
    () => [Buffer.byteLength(text), Buffer.byteLength("aGk=", "base64"), Buffer.isEncoding("x")],
    () => [
        Buffer.isBuffer(hello.subarray(1)),
        Buffer.isBuffer(new Uint8Array()),
        hello instanceof Uint8Array,
        hello.constructor === Buffer,
    ],
    () => [
        hello.toString("utf8", 6),
        hello.toString(undefined, -1, 2),
        `${hello.slice(-5, -1)}`,
        hello.map((byte) => byte + 1),
    ],
    () => [
        hello.indexOf("o"),
        hello.indexOf("o", 5),
        hello.lastIndexOf("o"),
        hello.indexOf(119),
        hello.indexOf("x"),
        hello.includes("lo"),
        hello.indexOf(""),
    ],
    () => [
        hello.equals(Buffer.from(hello)),
        hello.compare(Buffer.from("z")),
        [hello, Buffer.of(1)].sort(Buffer.compare),
    ],
    () => {
        const bytes = Buffer.alloc(6);
        bytes.slice(5)[0] = 9;
        return [
            bytes.write("a€€"),
            bytes.write("ff", 4, "hex"),
            hello.copy(bytes, 0, 1, 2),
            bytes.swap16(),
        ];
    },
    () => Buffer.from(1),
    () => Buffer.from("a", "klingon"),
    () => Buffer.concat([1]),
    () => hello.readUInt32BE(9),
    () => hello.writeUInt8(256),
    () => Buffer.alloc(1).readInt16LE(),
    () => [new TextEncoder().encode(text), new TextEncoder().encodeInto(text, new Uint8Array(5))],
    () => [
        streaming.decode(Uint8Array.of(0xe2, 0x82), { stream: true }),
        streaming.decode(Uint8Array.of(0xac)),
    ],
    () => [
        new TextDecoder("utf-16le").decode(Buffer.from("hé", "utf16le")),
        new TextDecoder("latin1").decode(Uint8Array.of(0xe9)),
    ],
    () => new TextDecoder("utf8", { fatal: true }).decode(Uint8Array.of(0xff)),
    () => new TextDecoder("klingon"),
);
