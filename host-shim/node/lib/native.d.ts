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

/** Runs a classic script. */
export function evaluate(source: string, filename: string): any;
/** Returns a module's namespace, or undefined if it is waiting in an await. */
export function importNow(specifier: string): any;
/** Like import(), but it starts before it returns. */
export function startImport(specifier: string): Promise<unknown>;
export function runMicrotasks(): void;
/** Runs the timers and handlers of qjs:os until none is left, or a signal interrupts. */
export function runEngineLoop(): void;
/** Runs one read handler of qjs:os, if one is ready. */
export function pollDescriptors(): void;
/** The engine's class of an object, which script cannot fake; "" for a primitive. */
export function classOf(value: unknown): string;
/** 0 if pending, 1 if fulfilled, 2 if rejected. */
export function promiseState(promise: unknown): number;
export function promiseResult(promise: unknown): unknown;
export function proxyTarget(proxy: unknown): object;
export function engineVersion(): string;

export function encodeUtf8(text: string): ArrayBuffer;
export function decodeUtf8(bytes: Uint8Array): string;
export function isUtf8(bytes: Uint8Array): boolean;

/** A position of -1 is the descriptor's own. */
export function read(descriptor: number, bytes: Uint8Array, position: number): number;
export function readToEnd(descriptor: number, asText: true): string | number;
export function readToEnd(descriptor: number, asText: false): ArrayBuffer | number;
/** Writes all of the data. */
export function write(descriptor: number, data: string | Uint8Array, position: number): number;
/** The fields of fs.Stats, in their order. */
export function stat(file: string | number, followLinks: boolean): number[] | number;
export function link(existing: string, path: string): number;
export function access(path: string, mode: number): number;
export function chmod(path: string, mode: number): number;
export function rmdir(path: string): number;
export function unlink(path: string): number;
export function fsync(descriptor: number): number;
export function ftruncate(descriptor: number, size: number): number;

export function describeSystem(): Record<
    "type" | "hostname" | "release" | "version" | "machine",
    string
> &
    Record<"processors" | "ppid" | "uid" | "euid" | "gid" | "egid", number>;
export function describeUser(): import("node:os").UserInfo<string> | null;
export function cpuUsage(): { user: number; system: number };
export function heapUsage(): Record<string, number>;
export function nanoseconds(): bigint;
/** Returns the previous mask. */
export function umask(mask: number): number;
export function exit(status: number): never;
