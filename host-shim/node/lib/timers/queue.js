// A binary heap of timers, ordered by when they are due and then by when they were set.

/** @typedef {{ index: number, due: number, order: number }} Place `index` is -1 outside the queue. */

/** @param {Place} a @param {Place} b */
const precedes = (a, b) => a.due < b.due || (a.due === b.due && a.order < b.order);

/** @template {{ _place: Place }} Timer */
class TimerQueue {
    /** @type {Timer[]} */
    #heap = [];
    lastOrder = 0;

    /** @returns {Timer | undefined} */
    first() {
        return this.#heap[0];
    }

    /** @param {Timer} timer @param {number} due */
    schedule(timer, due) {
        this.remove(timer);
        timer._place.due = due;
        timer._place.order = ++this.lastOrder;
        this.#settle(timer, this.#heap.push(timer) - 1);
    }

    /** @param {Timer} timer */
    remove(timer) {
        const { index } = timer._place;
        if (index < 0) {
            return;
        }
        timer._place.index = -1;
        const last = this.#heap.pop();
        if (last && last !== timer) {
            this.#settle(last, index);
        }
    }

    /** Moves the hole at `index` up or down to where `timer` belongs. @param {Timer} timer @param {number} index */
    #settle(timer, index) {
        const heap = this.#heap;
        while (index > 0 && precedes(timer._place, heap[(index - 1) >> 1]._place)) {
            this.#put(heap[(index - 1) >> 1], index);
            index = (index - 1) >> 1;
        }
        for (let child = 2 * index + 1; child < heap.length; child = 2 * index + 1) {
            if (child + 1 < heap.length && precedes(heap[child + 1]._place, heap[child]._place)) {
                child++;
            }
            if (!precedes(heap[child]._place, timer._place)) {
                break;
            }
            this.#put(heap[child], index);
            index = child;
        }
        this.#put(timer, index);
    }

    /** @param {Timer} timer @param {number} index */
    #put(timer, index) {
        this.#heap[index] = timer;
        timer._place.index = index;
    }
}

module.exports = { TimerQueue };
