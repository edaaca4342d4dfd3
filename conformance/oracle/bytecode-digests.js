// Prints a digest of the bytecode of each file that standard input names, or its syntax error.

function describeCode(source, isModule) {
    try {
        const code = std.evalScript(source, { compile_only: true, compile_module: isModule });
        const saved = bjson.write(code, bjson.WRITE_OBJ_BYTECODE);
        // The start of saved bytecode has a checksum of the rest.
        return `${saved.byteLength} bytes ${new Uint8Array(saved, 0, 8)}`;
    } catch (error) {
        return `${error} ${error.stack.split("\n")[0]}`;
    }
}

for (let file; (file = std.in.getline()); ) {
    const source = std.loadFile(file).replace(/^#!/, "//");
    // Compiling a module loads what it imports.
    const alone = source.replace(/\b(import|export)\b[^;()]*?(from\s*)?["'][^"'\n]*["']/g, "");
    print(file, describeCode(`(function () {${source}\n})`, false), describeCode(alone, true));
}
