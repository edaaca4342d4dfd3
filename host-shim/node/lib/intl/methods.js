// localeCompare and the toLocaleString methods.
const { chooseLocale } = require("./icu.js");
const { comparer } = require("./text.js");

const compareAsUsual = comparer(chooseLocale(undefined), {});

/** @this {unknown} @param {unknown} other @param {unknown} [locales] @param {object} [options] */
function compare(other, locales, options) {
    if (this === undefined || this === null) {
        throw new TypeError("String.prototype.localeCompare called on null or undefined");
    }
    const isUsual = locales === undefined && options === undefined;
    return (isUsual ? compareAsUsual : comparer(chooseLocale(locales), options ?? {}))(
        `${this}`,
        `${other}`,
    );
}

/** @this {number | bigint} @param {unknown} [locales] @param {object} options */
function formatNumber(locales, options = {}) {
    return require("./numbers.js").numberFormatter(chooseLocale(locales), options)(this.valueOf());
}

/** @param {("date" | "time")[]} halves */
const showing = (...halves) =>
    /** @this {Date} @param {unknown} [locales] @param {object} options */
    function (locales, options = {}) {
        const time = Date.prototype.getTime.call(this);
        const { dateFormatter } = require("./dates.js");
        return Number.isNaN(time)
            ? "Invalid Date"
            : dateFormatter(chooseLocale(locales), options, halves, halves).format(time);
    };

module.exports = {
    compare,
    formatDate: showing("date"),
    formatDateAndTime: showing("date", "time"),
    formatNumber,
    formatTime: showing("time"),
};
