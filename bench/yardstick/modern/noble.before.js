globalThis.TextEncoder = class {
  encode(text) {
    return Uint8Array.from(unescape(encodeURIComponent(text)), (c) => c.charCodeAt(0));
  }
};
Object.defineProperty(globalThis, "crypto", {
  value: {
    getRandomValues: (bytes) => {
      bytes.forEach((_, i) => {
        bytes[i] = i * 89 + 41;
      });
      return bytes;
    },
  },
});
