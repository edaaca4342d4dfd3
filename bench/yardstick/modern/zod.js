const Address = z.object({
  street: z.string().trim().min(3),
  city: z.string(),
  zip: z.string().regex(/^\d{5}$/),
  country: z.enum(["US", "DE", "FR", "JP"]).default("US"),
});
const Payment = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("card"),
    last4: z.string().length(4),
    expires: z.tuple([z.int().min(1).max(12), z.int()]),
  }),
  z.object({ kind: z.literal("invoice"), dueDays: z.coerce.number().positive() }),
]);
const Line = z.object({
  sku: z.string().startsWith("SKU-"),
  title: z.string().max(80),
  quantity: z.int().positive(),
  price: z.number().nonnegative(),
  tags: z.array(z.string()).optional(),
});
const Order = z
  .object({
    id: z.uuid(),
    createdAt: z.iso.datetime(),
    customer: z.object({
      name: z.string().min(2),
      email: z.email().toLowerCase(),
      phone: z.string().nullish(),
    }),
    shipping: Address,
    billing: Address.partial().optional(),
    payment: Payment,
    lines: z.array(Line).min(1),
    metadata: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
  })
  .refine(
    ({ lines }) => new Set(lines.map(({ sku }) => sku)).size === lines.length,
    "duplicate line",
  )
  .transform((order) => ({
    ...order,
    total: order.lines.reduce((sum, { price, quantity }) => sum + price * quantity, 0),
  }));
const hex = (n) => times(n, () => below(16).toString(16)).join("");
const bodies = times(150, (i) =>
  JSON.stringify({
    id: `${hex(8)}-${hex(4)}-4${hex(3)}-a${hex(3)}-${hex(12)}`,
    createdAt: `2025-0${1 + below(9)}-1${below(10)}T08:${10 + below(50)}:00Z`,
    customer: {
      name: words(2),
      email: i % 17 ? `${pick(WORDS)}.${i}@Example.com` : "nobody",
      ...(i % 3 && { phone: `+1 555 01${i}` }),
    },
    shipping: {
      street: ` ${i} ${words(2)} `,
      city: pick(WORDS),
      zip: `${i % 23 ? 10000 + below(80000) : "n/a"}`,
      ...(i % 2 && { country: "DE" }),
    },
    ...(i % 4 === 0 && { billing: { city: pick(WORDS) } }),
    payment:
      i % 3
        ? { kind: "card", last4: `${1000 + below(9000)}`, expires: [1 + below(12), 2030] }
        : { kind: "invoice", dueDays: "30" },
    lines: times(1 + below(6), (j) => ({
      sku: `SKU-${i}-${j}`,
      title: words(3),
      quantity: 1 + below(4),
      price: below(20000) / 100,
      ...(j % 2 && { tags: words(2).split(" ") }),
    })),
    metadata: { source: pick(["web", "app"]), visits: below(50), gift: i % 5 === 0 },
  }),
);
const job = () =>
  bodies
    .map((body) => {
      const { success, data, error } = Order.safeParse(JSON.parse(body));
      return JSON.stringify(success ? data : z.flattenError(error));
    })
    .join("\n");
