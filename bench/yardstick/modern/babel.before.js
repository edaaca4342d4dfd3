Object.defineProperty(globalThis, "localStorage", { value: undefined }); // Node warns when it is read
