// Script sees the C library as C does: with the program's allocator, and with errno left alone.
import { dlopen, read } from "reheat:ffi";

import { same } from "./check.js";

const { symbols: c } = dlopen("libc.so.6", {
    strdup: { args: ["cstring"], returns: "ptr" },
    realloc: { args: ["ptr", "u64"], returns: "ptr" },
    free: { args: ["ptr"] },
    close: { args: ["i32"], returns: "i32" },
    __errno_location: { returns: "ptr" },
});

// The tiers load, and compile, between some failure and the reading of its cause.
const EBADF = 9;
const place = c.__errno_location();
const errno = () => read.i32(place);
for (let i = 0; i < 20000; i++) {
    c.close(-1);
    same(errno(), EBADF);
}

const grown = c.realloc(c.strdup("hello"), 100000);
same(read.u8(grown), "h".charCodeAt(0));
c.free(grown);

// Another library offers the C library's functions as well.
const { symbols: viaMath } = dlopen("libm.so.6", { free: { args: ["ptr"] } });
viaMath.free(c.strdup("hello"));
