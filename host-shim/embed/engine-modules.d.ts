// The parts of the engine's modules that the embedded JavaScript uses.

declare module "qjs:std" {
    interface File {
        puts(text: string): void;
        flush(): void;
        error(): boolean;
        fileno(): number;
        readAsString(): string;
        close(): number;
    }
    export const out: File;
    export const err: File;
    export function open(path: string, mode: string, error?: { errno?: number }): File | null;
    export function loadFile(path: string): string | null;
    export function loadFile(path: string, options: { binary: true }): Uint8Array | null;
    export function gc(): void;
    export function strerror(errno: number): string;
    export function getenv(name: string): string | undefined;
    export function setenv(name: string, value: string): void;
    export function unsetenv(name: string): void;
    export function getenviron(): Record<string, string>;
}

declare module "qjs:os" {
    /** A value, and an errno that is 0 on success. */
    type Result<T> = [T, number];
    export const S_IFMT: number;
    export const S_IFDIR: number;
    export function exePath(): string;
    export function getpid(): number;
    export function isatty(descriptor: number): boolean;
    export function ttyGetWinSize(descriptor: number): [number, number] | null;
    export function getcwd(): Result<string>;
    export function realpath(path: string): Result<string>;
    export function readlink(path: string): Result<string>;
    export function readdir(path: string): Result<string[]>;
    export function mkdtemp(template: string): Result<string>;
    export function stat(path: string): Result<{ mode: number }>;
    // These return minus errno on failure.
    export function open(path: string, flags: number, mode: number): number;
    export function close(descriptor: number): number;
    export function chdir(path: string): number;
    export function mkdir(path: string, mode: number): number;
    export function remove(path: string): number;
    export function rename(from: string, to: string): number;
    export function symlink(target: string, path: string): number;
    export function utimes(path: string, accessedMs: number, modifiedMs: number): number;
    export function kill(pid: number, signal: number): number;

    export function signal(signal: number, handler: (() => void) | null): void;
    export function setReadHandler(descriptor: number, handler: (() => void) | null): void;
    export function setWriteHandler(descriptor: number, handler: (() => void) | null): void;
    export function ttySetRaw(descriptor: number): void;
    export function setTimeout(handler: () => void, ms: number): number;
    export function clearTimeout(id: number): void;
}

declare module "qjs:bjson";
declare module "reheat:ffi";

// What node/npm/bundle.mjs makes of the npm packages.
declare module "*.bundle.js";
