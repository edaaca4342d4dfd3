const app = new hono.Hono(),
  resources = WORDS.slice(0, 8);
app.use(cors.cors({ origin: ["https://shop.example"] }));
app.use("/api/*", async (c, next) => {
  const { session } = cookie.getCookie(c);
  if (!session) return c.json({ error: "sign in" }, 401);
  c.set("user", session);
  await next();
  c.header("X-User", session);
});
for (const resource of resources) {
  const rows = times(40, (id) => ({ id, name: words(2), price: below(10000) / 100 }));
  app.route(
    `/api/${resource}`,
    new hono.Hono()
      .get("/", (c) => {
        const { offset = 0, limit = 10 } = c.req.query();
        return c.json({ items: rows.slice(+offset, +offset + +limit), total: rows.length });
      })
      .get("/:id{[0-9]+}", (c) => {
        const row = rows[c.req.param("id")];
        return row ? c.json(row) : c.notFound();
      })
      .put("/:id{[0-9]+}", async (c) =>
        c.json({ ...rows[c.req.param("id")], ...(await c.req.json()), by: c.get("user") }),
      ),
  );
}
app.get("/hello/:name", (c) => c.html(html.html`<h1>Hello, ${c.req.param("name")}!</h1>`));
const calls = times(200, (i) => {
  const base = `/api/${pick(resources)}`,
    headers = {
      Origin: "https://shop.example",
      Cookie: i % 20 ? `theme=dark; session=user${i}` : "theme=dark",
    };
  return pick([
    [`${base}?offset=${below(30)}&limit=5`, { headers }],
    [`${base}/${below(45)}`, { headers }],
    [`${base}/${below(40)}`, { method: "PUT", headers, body: JSON.stringify({ name: words(2) }) }],
    [`/hello/${pick(WORDS)}%20%3Cb%3E`, { headers }],
  ]);
});
const job = async () =>
  (
    await Promise.all(
      calls.map(async ([path, init]) => {
        const response = await app.fetch(new Request(`https://shop.example${path}`, init));
        if (response.status >= 500) throw new Error(`${path} failed`);
        return `${response.status} ${[...response.headers].join(";")} ${await response.text()}`;
      }),
    )
  ).join("\n");
