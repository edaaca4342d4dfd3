// Searches a web server's log: regular expressions over a long text.

const paths = ["/", "/cart", "/search?q=kettle", "/static/app.js", "/api/v2/orders/1842"];
const agents = ["Mozilla/5.0 (X11; Linux x86_64)", "curl/8.5.0", "ExampleBot/2.1"];

const log = Array.from({ length: 4000 }, (_, i) => {
    const status = i % 97 === 0 ? 503 : 200;
    const request = `"GET ${paths[i % paths.length]} HTTP/1.1" ${status} ${(i * 7919) % 50000}`;
    return `192.0.2.${i % 250} [03/Mar:10:${10 + (i % 50)}] ${request} "${agents[i % 3]}"`;
}).join("\n");

const searches = [
    /"(?:GET|POST) [^" ]+ HTTP\/1\.[01]" 5\d\d /g,
    /\b(?:\d{1,3}\.){3}24\d\b/g,
    /[a-z]+(?:bot|crawler)\/\d+\.\d+/gi,
    /\/orders\/\d+ [^\n]*curl/g,
];

let matches = 0;
for (let round = 0; round < 15; round++) {
    for (const search of searches) {
        matches += log.match(search).length;
    }
}
print(`${matches} matches`);
