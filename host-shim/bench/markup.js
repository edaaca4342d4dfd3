// Builds HTML in which every inserted value is text, unless it is itself markup.

class Markup {
    /** @param {string} text */
    constructor(text) {
        this.text = text;
    }
}

/** @param {unknown} value @returns {string} */
function toMarkup(value) {
    if (Array.isArray(value)) {
        return value.map(toMarkup).join("");
    }
    if (value instanceof Markup) {
        return value.text;
    }
    return String(value).replace(/[&<>"']/g, (c) => `&#${c.charCodeAt(0)};`);
}

/** A template tag. @param {TemplateStringsArray} parts @param {unknown[]} values */
const html = (parts, ...values) => new Markup(String.raw({ raw: parts }, ...values.map(toMarkup)));

module.exports = { html };
