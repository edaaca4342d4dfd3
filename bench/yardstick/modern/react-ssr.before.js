globalThis.TextEncoder = class {
  encode(text) {
    return Uint8Array.from(unescape(encodeURIComponent(text)), (c) => c.charCodeAt(0));
  }
};
globalThis.MessageChannel = class {
  port1 = {};
  port2 = {};
};
