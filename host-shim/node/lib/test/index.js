// The node:test module: runs a file's tests one after another, and reports them as TAP.
const assert = require("../assert/index.js");
const { afterOperation } = require("../loop.js");
const process = require("../process/index.js");
const timers = require("../timers/index.js");
const { inspect } = require("../util/inspect.js");
const { MockTracker } = require("./mock.js");

const HOOKS = ["before", "after", "beforeEach", "afterEach"];
const counts = { tests: 0, suites: 0, pass: 0, fail: 0, skipped: 0, todo: 0 };

/** A function of two parameters ends by calling the second. @param {Function} body @param {object} context */
const callBody = (body, context) =>
    body.length < 2
        ? body.call(context, context)
        : new Promise((resolve, reject) => {
              body.call(context, context, (/** @type {unknown} */ error) =>
                  error ? reject(error) : resolve(null),
              );
          });

class Test {
    /** @type {Record<string, Function[]>} */
    hooks = Object.fromEntries(HOOKS.map((name) => [name, []]));
    /** @type {unknown[]} */
    errors = [];
    childCount = 0;
    hasFailedChild = false;
    /** Lets the children start. */
    open = () => {};
    /** Settles when the last child so far has ended. @type {Promise<unknown>} */
    queue = new Promise((resolve) => (this.open = () => resolve(null)));
    /** Ends the body's wait, when an error is thrown where nothing catches it. */
    interrupt = () => {};

    /** @param {Test | null} parent @param {any[]} args A name, options and a function, each optional. @param {boolean} isSuite */
    constructor(parent, args, isSuite) {
        this.parent = parent;
        this.isSuite = isSuite;
        this.body = args.find((each) => typeof each === "function") ?? (() => {});
        this.name =
            args.find((each) => typeof each === "string") ?? (this.body.name || "<anonymous>");
        this.options = Object.assign({}, ...args.filter((each) => typeof each === "object"));
        /** @type {string} */
        this.indent = parent?.parent ? `${parent.indent}    ` : "";
        /** @type {any} */
        this.context = {
            name: this.name,
            assert,
            mock: new MockTracker(),
            signal: new AbortController().signal,
            diagnostic: (/** @type {unknown} */ text) => this.print(`# ${text}`),
            skip: (reason = true) => void (this.options.skip = reason),
            todo: (reason = true) => void (this.options.todo = reason),
            test: (/** @type {unknown[]} */ ...more) => this.add(more, false),
            ...Object.fromEntries(
                HOOKS.map((name) => [
                    name,
                    (/** @type {Function} */ hook) => this.hooks[name].push(hook),
                ]),
            ),
        };
    }

    /** @param {string} text */
    print(text) {
        process.stdout.write(`${text.replace(/^/gm, this.indent)}\n`);
    }

    /** @param {unknown[]} args @param {boolean} isSuite */
    add(args, isSuite) {
        const child = new Test(this, args, isSuite);
        const number = ++this.childCount;
        const declared = isSuite && !child.options.skip ? child.attempt(child.body) : null;
        this.queue = this.queue.then(() => declared).then(() => child.run(number));
        return this.queue;
    }

    /** @param {Function} body @param {object} context */
    async attempt(body, context = this.context) {
        const outer = declaring;
        declaring = this.isSuite ? this : outer;
        try {
            let result;
            try {
                result = callBody(body, context);
            } finally {
                declaring = outer;
            }
            await Promise.race([
                result,
                new Promise((resolve) => (this.interrupt = () => resolve(null))),
            ]);
        } catch (error) {
            this.errors.push(error);
        }
    }

    /** @param {Function[]} hooks */
    async runAll(hooks) {
        for (const hook of hooks) {
            await this.attempt(hook);
        }
    }

    /** The hooks of the enclosing tests, outermost first. @param {string} name @returns {Function[]} */
    inherited(name) {
        return this.parent ? [...this.parent.inherited(name), ...this.parent.hooks[name]] : [];
    }

    async finishChildren() {
        for (let last; last !== this.queue; ) {
            last = this.queue;
            await last;
        }
    }

    async perform() {
        const { timeout } = this.options;
        const timer =
            timeout < Infinity
                ? timers.setTimeout(
                      () => this.fail(new Error(`test timed out after ${timeout}ms`)),
                      timeout,
                  )
                : null;
        await this.runAll(this.isSuite ? this.hooks.before : this.inherited("beforeEach"));
        if (this.isSuite) {
            this.open();
        } else if (this.errors.length === 0) {
            // A test adds its own `before` hooks as it runs, so they wait for its first await.
            queueMicrotask(() => this.runAll(this.hooks.before).then(this.open));
            await this.attempt(this.body);
        } else {
            this.open();
        }
        await this.finishChildren();
        await this.runAll([
            ...this.hooks.after,
            ...(this.isSuite ? [] : this.inherited("afterEach").reverse()),
        ]);
        timer?.close();
        this.context.mock.reset();
    }

    /** @param {unknown} error */
    fail(error) {
        this.errors.push(error);
        this.interrupt();
    }

    /** @param {number} number */
    async run(number) {
        this.print(`# Subtest: ${this.name}`);
        if (!this.options.skip) {
            running.push(this);
            await this.perform();
            running.pop();
        }
        const { skip, todo } = this.options;
        const hasFailed = this.errors.length > 0 || this.hasFailedChild;
        const reason = typeof (skip || todo) === "string" ? ` ${skip || todo}` : "";
        const directive = skip || todo ? ` # ${skip ? "SKIP" : "TODO"}${reason}` : "";
        if (this.childCount > 0) {
            this.print(`    1..${this.childCount}`);
        }
        this.print(`${hasFailed ? "not ok" : "ok"} ${number} - ${this.name}${directive}`);
        this.errors.forEach((error) => this.print(inspect(error).replace(/^/gm, "  # ")));
        counts[this.isSuite ? "suites" : "tests"]++;
        if (!this.isSuite) {
            counts[skip ? "skipped" : todo ? "todo" : hasFailed ? "fail" : "pass"]++;
        }
        if (hasFailed && !todo && this.parent) {
            this.parent.hasFailedChild = true;
        }
    }
}

const root = new Test(null, [], true);
/** The suite whose function is running. */
let declaring = root;
/** Outermost first. @type {Test[]} */
const running = [];
let hasStarted = false;
let hasEnded = false;

/** Called when the event loop has nothing left to do. */
function onIdle() {
    const stuck = running.at(-1);
    if (stuck) {
        stuck.fail(
            new Error("The test is still waiting, but the event loop has nothing left to do"),
        );
        afterOperation(() => {});
    } else if (!hasEnded) {
        hasEnded = true;
        root.runAll(root.hooks.after);
    }
}

function summarize() {
    root.errors.forEach((error) => root.print(inspect(error).replace(/^/gm, "# ")));
    root.print(
        [
            `1..${root.childCount}`,
            ...Object.entries(counts).map((pair) => `# ${pair.join(" ")}`),
        ].join("\n"),
    );
    if (root.hasFailedChild || root.errors.length > 0 || running.length > 0) {
        process.exitCode = 1;
    }
}

function start() {
    hasStarted = true;
    root.print("TAP version 13");
    process.on("uncaughtException", (/** @type {unknown} */ error) =>
        (running.at(-1) ?? root).fail(error),
    );
    process.on("beforeExit", onIdle).on("exit", summarize);
    queueMicrotask(() => root.runAll(root.hooks.before).then(root.open));
}

/** @param {boolean} isSuite */
function makeDeclarer(isSuite) {
    /** @param {object} options */
    const withOptions =
        (options) =>
        (/** @type {unknown[]} */ ...args) => {
            if (!hasStarted) {
                start();
            }
            // A test that is declared while another runs is part of it.
            const owner = declaring === root ? (running.at(-1) ?? root) : declaring;
            return owner.add([...args, options], isSuite);
        };
    const variants = ["only", "skip", "todo"].map((name) => [name, withOptions({ [name]: true })]);
    return Object.assign(withOptions({}), Object.fromEntries(variants));
}

const [test, suite] = [false, true].map(makeDeclarer);
const hookAdders = HOOKS.map((name) => [
    name,
    (/** @type {Function} */ hook) => void declaring.hooks[name].push(hook),
]);

module.exports = Object.assign(test, Object.fromEntries(hookAdders), {
    describe: suite,
    it: test,
    mock: new MockTracker(),
    suite,
    test,
});
