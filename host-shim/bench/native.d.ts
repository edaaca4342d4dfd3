// What bench.c gives the JavaScript of this folder.

/** The command line after "bench". */
export const args: string[];
export const version: string;
export const architecture: string;

/** Runs a command to its end, with an empty standard input. */
export function measure(
    outputPath: string,
    errorPath: string,
    ...command: string[]
): {
    ms: number;
    /** In user and system mode, over all its threads and the children that it waited for. */
    processorMs: number;
    /** The exit status, or minus the signal that ended it. */
    status: number;
    peakBytes: number;
    /** The signal that asked this process to stop, or 0. */
    interruption: number;
};
