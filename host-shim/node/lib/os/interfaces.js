// os.networkInterfaces, from the C library's list.
const { read, toArrayBuffer } = require("reheat:ffi");
const { codedError } = require("../errors/index.js");
const { openLibrary, textAt } = require("../libraries.js");

const libc = openLibrary("libc.so.6", {
    freeifaddrs: "void ptr",
    getifaddrs: "i32 ptr",
    inet_ntop: "cstring i32 ptr ptr u32",
});

/** Offsets in `struct ifaddrs`. */
const IFA = { next: 0, name: 8, flags: 16, address: 24, netmask: 32 };
const IFF_UP_AND_RUNNING = 0x41;
const IFF_LOOPBACK = 0x8;
/** Where the address is in each family's `sockaddr`. @type {Record<number, { family: string, offset: number, size: number }>} */
const FAMILIES = {
    2: { family: "IPv4", offset: 4, size: 4 },
    10: { family: "IPv6", offset: 8, size: 16 },
};
const SCOPE_OFFSET = 24;

/** @param {number} entry @param {string} name */
function describe(entry, name) {
    const [socket, maskSocket] = [read.ptr(entry, IFA.address), read.ptr(entry, IFA.netmask)];
    const flags = read.u32(entry, IFA.flags);
    const number = socket && maskSocket ? read.u16(socket) : 0;
    if (!FAMILIES[number] || (flags & IFF_UP_AND_RUNNING) !== IFF_UP_AND_RUNNING) {
        return null;
    }
    const { family, offset, size } = FAMILIES[number];
    const [address, netmask] = [socket, maskSocket].map((each) =>
        libc.inet_ntop(number, each + offset, new Uint8Array(64), 64),
    );
    const mask = new Uint8Array(toArrayBuffer(maskSocket, offset, size));
    const prefix = mask.reduce((sum, byte) => sum + Math.clz32(~(byte << 24)), 0);
    return {
        address,
        netmask,
        family,
        mac:
            require("qjs:std").loadFile(`/sys/class/net/${name}/address`)?.trim() ||
            "00:00:00:00:00:00",
        internal: (flags & IFF_LOOPBACK) !== 0,
        cidr: `${address}/${prefix}`,
        ...(family === "IPv6" && { scopeid: read.u32(socket, SCOPE_OFFSET) }),
    };
}

function networkInterfaces() {
    const head = new BigUint64Array(1);
    if (libc.getifaddrs(head) !== 0) {
        throw codedError(
            Error,
            "ERR_SYSTEM_ERROR",
            "The system did not list its network interfaces",
        );
    }
    /** @type {Record<string, object[]>} */
    const interfaces = {};
    for (let entry = Number(head[0]); entry; entry = read.ptr(entry, IFA.next)) {
        const name = textAt(read.ptr(entry, IFA.name));
        const description = describe(entry, name);
        if (description) {
            (interfaces[name] ??= []).push(description);
        }
    }
    libc.freeifaddrs(Number(head[0]) || null);
    return interfaces;
}

module.exports = { networkInterfaces };
