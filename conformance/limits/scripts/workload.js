// A program whose functions get hot one after another, and whose guesses then fail.

class Vector {
    constructor(x, y) {
        this.x = x;
        this.y = y;
    }
    plus(other) {
        return new Vector(this.x + other.x, this.y + other.y);
    }
}

function* upTo(count) {
    for (let i = 0; i < count; i++) {
        yield i;
    }
}

function walk(steps, stride) {
    let position = new Vector(0, 0);
    const visited = [];
    const visit = () => visited.push(Math.abs(position.y));
    for (const step of upTo(steps)) {
        try {
            position = position.plus(new Vector(step, stride));
            if (step % 64 === 3) {
                throw step;
            }
        } catch {
            visit();
        }
    }
    return `${position.x} ${position.y} ${visited.length}`;
}

function workload() {
    const results = [walk(8000, 1), walk(8000, 0.5)];
    for (let i = 0; i < 1200; i++) {
        results[2] = walk(4, i);
    }
    return results.join(", ");
}

Object.assign(globalThis, { walk, workload });
