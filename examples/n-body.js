// Simulates planets around a star: objects, method calls and floating point in a hot loop.

class Body {
    constructor(mass, x, y, velocityX, velocityY) {
        this.mass = mass;
        this.x = x;
        this.y = y;
        this.velocityX = velocityX;
        this.velocityY = velocityY;
    }

    fallTowards(other, time) {
        const dx = other.x - this.x;
        const dy = other.y - this.y;
        const distanceSquared = dx * dx + dy * dy;
        const pull = (other.mass * time) / (distanceSquared * Math.sqrt(distanceSquared));
        this.velocityX += dx * pull;
        this.velocityY += dy * pull;
    }

    move(time) {
        this.x += this.velocityX * time;
        this.y += this.velocityY * time;
    }
}

function makeSystem(planetCount) {
    const bodies = [new Body(1, 0, 0, 0, 0)];
    for (let radius = 1; radius <= planetCount; radius++) {
        const speed = Math.sqrt(1 / radius);
        const [cos, sin] = [Math.cos(radius), Math.sin(radius)];
        bodies.push(new Body(1e-5, radius * cos, radius * sin, -speed * sin, speed * cos));
    }
    return bodies;
}

function step(bodies, time) {
    for (let i = 0; i < bodies.length; i++) {
        for (let j = 0; j < bodies.length; j++) {
            if (i !== j) {
                bodies[i].fallTowards(bodies[j], time);
            }
        }
    }
    for (let i = 0; i < bodies.length; i++) {
        bodies[i].move(time);
    }
}

const system = makeSystem(8);
for (let i = 0; i < 100_000; i++) {
    step(system, 0.001);
}
console.log(`The first planet ends at ${system[1].x.toFixed(9)}, ${system[1].y.toFixed(9)}`);
