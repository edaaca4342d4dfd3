class OutOfStock extends Data.TaggedError("OutOfStock") {}
class Declined extends Data.TaggedError("Declined") {}
class Pricing extends Context.Service()("Pricing") {}
const orders = times(150, (id) => ({
  id,
  coupon: id % 4 ? undefined : "TEN",
  lines: times(1 + below(4), () => ({ sku: pick(WORDS), quantity: 1 + below(3) })),
}));
const pricing = {
  priceOf: (sku) => Effect.sync(() => sku.length * 125),
  discount: (code) =>
    Option.fromNullishOr(code).pipe(
      Option.map((text) => text.length * 3),
      Option.getOrElse(() => 0),
    ),
};
const reserve = (stock, { sku, quantity }) =>
  Effect.gen(function* () {
    const left = Option.getOrElse(HashMap.get(yield* Ref.get(stock), sku), () => 0);
    if (left < quantity) return yield* new OutOfStock({ sku });
    yield* Ref.update(stock, HashMap.set(sku, left - quantity));
    const { priceOf } = yield* Pricing;
    return quantity * (yield* priceOf(sku));
  });
const checkout =
  (stock, audit) =>
  ({ id, coupon, lines }) =>
    Effect.gen(function* () {
      const amounts = yield* Effect.forEach(lines, (line) => reserve(stock, line));
      const total =
        (amounts.reduce((sum, amount) => sum + amount, 0) *
          (100 - (yield* Pricing).discount(coupon))) /
        100;
      if (id % 29 === 0) return yield* Effect.fail(new Declined({ total }));
      return { id, total };
    }).pipe(
      Effect.map(({ id, total }) => `${id} paid ${total}`),
      Effect.catchTags({
        OutOfStock: ({ sku }) => Effect.succeed(`${id} lacks ${sku}`),
        Declined: ({ total }) => Effect.succeed(`${id} declined ${total}`),
      }),
      Effect.ensuring(Ref.update(audit, (count) => count + 1)),
    );
const program = Effect.gen(function* () {
  const stock = yield* Ref.make(HashMap.fromIterable(WORDS.map((sku) => [sku, 28]))),
    audit = yield* Ref.make(0);
  const receipts = yield* Effect.forEach(orders, checkout(stock, audit), { concurrency: 8 });
  return `${receipts.join("\n")} ${yield* Ref.get(audit)}`;
}).pipe(Effect.provideService(Pricing, pricing));
const job = () => Effect.runSync(program);
