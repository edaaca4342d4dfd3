const { createContext, memo, useCallback, useContext, useId, useMemo, useReducer, useState } =
  React;
const { jsx, jsxs, Fragment } = jsxRuntime;
const Shop = createContext(null);
const classes = (...names) => names.filter(Boolean).join(" ");
const products = times(120, (id) => ({
  id,
  name: words(3),
  blurb: `${words(10)} & <${pick(WORDS)}>`,
  cents: 500 + below(20000),
  rating: 1 + below(5),
  stock: below(6),
  category: WORDS[below(6)],
  tags: words(1 + below(3)).split(" "),
}));
const Button = ({ variant = "plain", className, children, ...rest }) =>
  jsx("button", {
    type: "button",
    className: classes("btn", `btn-${variant}`, className),
    ...rest,
    children,
  });
const Price = ({ cents }) => {
  const { currency, rate } = useContext(Shop);
  return jsxs("span", {
    className: "price",
    children: [currency, ((cents * rate) / 100).toFixed(2)],
  });
};
const Stars = memo(({ rating }) =>
  jsx("div", {
    role: "img",
    "aria-label": `${rating} of 5`,
    children: times(5, (i) =>
      jsx(
        "svg",
        {
          viewBox: "0 0 20 20",
          width: 16,
          fill: i < rating ? "gold" : "none",
          children: jsx("path", {
            strokeWidth: 1.5,
            d: "M10 1l3 6 6 1-4 5 1 6-6-3-6 3 1-6-4-5 6-1z",
          }),
        },
        i,
      ),
    ),
  }),
);
function Card({ product: { id, name, blurb, cents, rating, stock, tags }, onAdd }) {
  const [quantity, setQuantity] = useState(1);
  const field = useId();
  return jsxs("article", {
    className: classes("card", !stock && "sold-out"),
    "data-id": id,
    style: { order: id, opacity: stock ? 1 : 0.5, marginTop: 8 },
    children: [
      jsx("img", { src: `/img/${id}.webp`, alt: name, loading: "lazy" }),
      jsx("h3", { children: jsx("a", { href: `/p/${id}?ref=list`, children: name }) }),
      jsx("p", { children: blurb }),
      jsx(Stars, { rating }),
      jsx(Price, { cents }),
      jsx("ul", { children: tags.map((tag, i) => jsx("li", { children: tag }, i)) }),
      jsx("label", { htmlFor: field, children: "Quantity" }),
      jsx("input", {
        id: field,
        type: "number",
        value: quantity,
        onChange: (event) => setQuantity(+event.target.value),
      }),
      jsx(Button, {
        variant: "primary",
        disabled: !stock,
        onClick: () => onAdd(id, quantity),
        children: stock ? "Add to cart" : "Sold out",
      }),
    ],
  });
}
function Catalog({ items }) {
  const [cart, dispatch] = useReducer((state, line) => [...state, line], []);
  const onAdd = useCallback((id, quantity) => dispatch({ id, quantity }), []);
  const groups = useMemo(
    () =>
      Map.groupBy(
        items.toSorted((a, b) => a.cents - b.cents),
        ({ category }) => category,
      ),
    [items],
  );
  return jsxs(Fragment, {
    children: [
      jsxs("header", {
        children: [
          [...groups.keys()].map((name) => jsx("a", { href: `#${name}`, children: name }, name)),
          jsxs(Button, { children: ["Cart (", cart.length, ")"] }),
        ],
      }),
      [...groups].map(([name, members]) =>
        jsxs(
          "section",
          {
            id: name,
            children: [
              jsx("h2", { children: name }),
              members.map((product) => jsx(Card, { product, onAdd }, product.id)),
            ],
          },
          name,
        ),
      ),
    ],
  });
}
const job = () =>
  server.renderToString(
    jsx(Shop, {
      value: { currency: "$", rate: 1.1 },
      children: jsx("main", { children: jsx(Catalog, { items: products }) }),
    }),
  );
