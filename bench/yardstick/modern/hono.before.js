globalThis.Headers = class Headers {
  #fields = new Map();
  constructor(init = []) {
    for (const [name, value] of Symbol.iterator in init ? init : Object.entries(init))
      this.append(name, value);
  }
  get(name) {
    return this.#fields.get(name.toLowerCase()) ?? null;
  }
  has(name) {
    return this.#fields.has(name.toLowerCase());
  }
  set(name, value) {
    this.#fields.set(name.toLowerCase(), `${value}`);
  }
  append(name, value) {
    this.set(name, this.has(name) ? `${this.get(name)}, ${value}` : value);
  }
  delete(name) {
    this.#fields.delete(name.toLowerCase());
  }
  entries() {
    return this.#fields.entries();
  }
  [Symbol.iterator]() {
    return this.entries();
  }
};
{
  class Message {
    constructor(body, headers) {
      this.body = body;
      this.headers = new Headers(headers);
    }
    async text() {
      return this.body ?? "";
    }
    async json() {
      return JSON.parse(await this.text());
    }
  }
  globalThis.Request = class Request extends Message {
    constructor(url, { method = "GET", body = null, headers } = {}) {
      super(body, headers);
      this.url = url;
      this.method = method;
    }
  };
  globalThis.Response = class Response extends Message {
    constructor(body = null, { status = 200, headers } = {}) {
      super(body, headers);
      this.status = status;
    }
  };
}
