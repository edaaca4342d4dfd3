// For module-constants.js. The loop's last jump comes before the one store to `latest`.

var latest;
const read = () => latest;
export const readings = [];
while (readings.length < 3) {
    try {
        continue;
    } finally {
        latest = readings.length + 1;
        readings.push(globalThis.heat(read));
    }
}
