globalThis.AbortController = class {
  signal = { aborted: false };
  abort() {
    this.signal.aborted = true;
  }
};
