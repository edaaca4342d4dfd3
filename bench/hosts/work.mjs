// The JavaScript that the hosts run: CPU-bound, with objects, arrays, strings and calls.

class Particle {
    /** @param {number} seed */
    constructor(seed) {
        this.position = (seed * 37) % 101;
        this.speed = ((seed * 11) % 7) - 3;
    }

    advance() {
        this.position += this.speed;
        if (this.position < 0 || this.position > 100) {
            this.speed = -this.speed;
        }
    }
}

/** @param {string} text */
function hash(text) {
    let state = 0x811c9dc5;
    for (let i = 0; i < text.length; i++) {
        state = Math.imul(state ^ text.charCodeAt(i), 0x01000193);
    }
    return state >>> 0;
}

/**
 * @param {string} key
 * @param {number} steps
 */
function simulate(key, steps) {
    const particles = [];
    for (let i = 0; i < 20; i++) {
        particles.push(new Particle((hash(key) % 1000) + i));
    }
    let checksum = 0;
    for (let step = 0; step < steps; step++) {
        for (let i = 0; i < particles.length; i++) {
            particles[i].advance();
            checksum = (Math.imul(checksum, 31) + particles[i].position) | 0;
        }
    }
    return checksum;
}

/** @typedef {{ uri: string, return: (status: number, body: string) => void }} Request */

export default {
    simulate,
    /** @param {Request} request */
    busy: (request) => request.return(200, `${simulate(request.uri, 200)}\n`),
    /** @param {Request} request */
    trivial: (request) => request.return(200, "hello\n"),
};
