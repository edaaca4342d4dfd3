// What the C files of host-shim/node give this folder. A negative number is minus errno.

/** The file to run, and its arguments. */
export const args: string[];
export const version: string;

/** The engine calls these. The last two must return nothing. */
export const hooks: {
    resolve(specifier: string, parent: string): string;
    load(name: string, attributes?: Record<string, string>): string;
    fillMeta(meta: object, name: string): void;
    trackRejection(promise: Promise<unknown>, reason: unknown, isHandled: boolean): void;
};

/** Runs a classic script, or only checks its syntax. */
export function evaluate(text: string, filename: string, line?: number, onlyChecks?: boolean): any;
/** Makes new globals and builtins, and returns the `evaluate` that runs scripts among them. */
export function newRealm(): typeof evaluate;
/** Calls `action`. If it takes too long, ends it and calls `onTimeout`. */
export function callWithin<T>(ms: number, action: () => T, onTimeout: () => T): T;
/** Returns a module's namespace, or undefined if it is waiting in an await. */
export function importNow(specifier: string): any;
/** Like import(), but it starts before it returns. */
export function startImport(specifier: string): Promise<unknown>;
export function runMicrotasks(): void;
/** Runs the timers and handlers of qjs:os until none is left, or a signal interrupts. */
export function runEngineLoop(): void;
/** The engine's class of an object, which script cannot fake; "" for a primitive. */
export function classOf(value: unknown): string;
/** 0 if pending, 1 if fulfilled, 2 if rejected. */
export function promiseState(promise: unknown): number;
export function promiseResult(promise: unknown): unknown;
export function proxyTarget(proxy: unknown): object;
export function proxyHandler(proxy: unknown): object;
export function engineVersion(): string;

export const bytes: {
    encodeUtf8(text: string): ArrayBuffer;
    decodeUtf8(bytes: Uint8Array): string;
    isUtf8(bytes: Uint8Array): boolean;
    utf8Length(text: string): number;
    /** -1, 0 or 1. */
    compare(a: Uint8Array, b: Uint8Array): number;
    /** The first place of the pattern from `start` on, or -1. */
    find(bytes: Uint8Array, pattern: Uint8Array, start: number): number;
};

/** The text, the bytes used and whether they were valid. Null if the charset is unknown. */
export function iconv(
    charset: string,
    bytes: Uint8Array,
    keepsControls: boolean,
): [string, number, boolean] | null;

/** A result is bytes only if it is not UTF-8. */
export type Path = string | Uint8Array;

/** A position of -1 is the descriptor's own. */
export function read(descriptor: number, bytes: Uint8Array, position: number): number;
export function readToEnd(descriptor: number, asText: true): string | number;
export function readToEnd(descriptor: number, asText: false): ArrayBuffer | number;
export function readText(path: string): string | number;
/** Writes all of the data. */
export function write(descriptor: number, data: string | Uint8Array, position: number): number;
/** The fields of fs.Stats, in their order. As BigInts, the times are in nanoseconds. */
export function stat(file: Path | number, follows: boolean, asBigInts?: boolean): any[] | number;
/** In order of name, each entry's name and then its S_IFMT bits, which are 0 if unknown. */
export function readdir(folder: Path): any[] | number;
export function mkdtemp(template: Path): Path | number;
export function readlink(path: Path): Path | number;
export function realpath(path: Path): Path | number;
/** Takes an array of `struct pollfd`. */
export function poll(requests: ArrayBuffer, timeoutMs: number): number;
/** system_calls.c lists these, with their arguments. */
export const system: Record<string, (...args: (number | Path)[]) => number>;
export const openFlags: Record<"O_DIRECTORY" | "O_NOFOLLOW" | "O_DIRECT", number>;

export const children: {
    /**
     * Returns the child's id. `descriptors` holds an int32 for each of the child's: one of ours,
     * numbered above all of the child's, or -1.
     */
    spawn(
        file: string,
        args: string[],
        environment: string[],
        folder: Path,
        descriptors: ArrayBuffer,
        isDetached: boolean,
    ): number;
    /** Returns a descriptor that becomes readable when the child has ended. */
    watchExit(pid: number): number;
};

export function describeSystem(): Record<
    "type" | "hostname" | "release" | "version" | "machine",
    string
> &
    Record<"processors" | "ppid" | "uid" | "euid" | "gid" | "egid", number>;
export function describeUser(): import("node:os").UserInfo<string> | null;
export function reloadTimeZone(): void;
export function heapUsage(): Record<string, number>;
export function nanoseconds(): bigint;
/** Returns the previous mask. */
export function umask(mask: number): number;
export function exit(status: number): never;
