immer.enableMapSet();
immer.enablePatches();
const board = immer.freeze(
  {
    columns: times(4, (c) => ({
      title: pick(WORDS),
      cardIds: times(15, (i) => `card-${c * 15 + i}`),
    })),
    cards: Object.fromEntries(
      times(60, (i) => [
        `card-${i}`,
        {
          title: words(4),
          done: false,
          labels: new Set([pick(WORDS)]),
          checklist: times(3, () => ({ text: words(3), checked: false })),
        },
      ]),
    ),
    people: new Map(times(10, (i) => [i, { name: words(2), assigned: [] }])),
    ui: { filter: "", revision: 0 },
  },
  true,
);
const reducers = {
  rename({ cards }, { id, text }) {
    cards[id].title = text;
  },
  label({ cards }, { id, text }) {
    cards[id].labels.add(text);
  },
  assign({ people }, { id, n }) {
    people.get(n).assigned.push(id);
  },
  tick({ cards }, { id, n }) {
    const card = cards[id];
    card.checklist[n % 3].checked = true;
    card.done = card.checklist.every(({ checked }) => checked);
  },
  move({ columns }, { id, n }) {
    const { cardIds } = columns.find((column) => column.cardIds.includes(id));
    cardIds.splice(cardIds.indexOf(id), 1);
    columns[n % 4].cardIds.push(id);
  },
  filter(draft, { text }) {
    draft.ui = { ...draft.ui, filter: text };
  },
};
const actions = times(200, () => ({
  type: pick(Object.keys(reducers)),
  id: `card-${below(60)}`,
  n: below(10),
  text: words(2),
}));
function job() {
  let state = board;
  const history = [];
  for (const { type, ...payload } of actions) {
    const [next, , undo] = immer.produceWithPatches(state, (draft) => {
      reducers[type](draft, payload);
      draft.ui.revision++;
    });
    history.push(undo);
    state = next;
  }
  const undone = history
    .slice(-20)
    .reduceRight((current, undo) => immer.applyPatches(current, undo), state);
  return JSON.stringify([state, undone], (_, value) =>
    value instanceof Set || value instanceof Map ? [...value] : value,
  );
}
