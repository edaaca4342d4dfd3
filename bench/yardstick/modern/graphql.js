const schema = graphql.buildSchema(`
  interface Node { id: ID! }
  enum Role { ADMIN EDITOR READER }
  type User implements Node { id: ID! name: String! role: Role! avatar(size: Int = 64): String }
  type Comment implements Node { id: ID! body: String! author: User! likes: Int! }
  type Post implements Node { id: ID! title: String! score: Float tags: [String!]! author: User! comments(first: Int!): [Comment!]! }
  union Hit = User | Post
  input Filter { tag: String minScore: Float = 0 }
  type Query { feed(first: Int!, filter: Filter): [Post!]! search(text: String!): [Hit!]! }`);
class User {
  __typename = "User";
  constructor(id) {
    Object.assign(this, { id, name: words(2), role: pick(["ADMIN", "EDITOR", "READER"]) });
  }
  avatar({ size }) {
    return `/avatars/${this.id}?s=${size}`;
  }
}
class Authored {
  #authorId = below(30);
  author(_, { loadUser }) {
    return loadUser(this.#authorId);
  }
}
class Comment extends Authored {
  body = words(8);
  likes = below(100);
  constructor(id) {
    super();
    this.id = id;
  }
}
class Post extends Authored {
  __typename = "Post";
  title = words(5);
  score = below(1000) / 10;
  tags = words(3).split(" ");
  #comments = times(2 + below(5), (i) => new Comment(`c${i}`));
  constructor(id) {
    super();
    this.id = id;
  }
  async comments({ first }) {
    return this.#comments.slice(0, first);
  }
}
const users = times(30, (id) => new User(id)),
  posts = times(80, (id) => new Post(id));
const rootValue = {
  feed: async ({ first, filter }) =>
    posts.filter(({ score }) => score >= filter.minScore).slice(0, first),
  search: async ({ text }) => [
    ...users.filter(({ name }) => name.includes(text)),
    ...posts.filter(({ title }) => title.includes(text)),
  ],
};
const source = `query Home($first: Int!, $filter: Filter, $withComments: Boolean = true) {
    feed(first: $first, filter: $filter) { id title score tags author { ...Person } comments(first: 4) @include(if: $withComments) { id body likes author { ...Person } } }
    search(text: "river") { __typename ... on Node { id } ... on User { ...Person } ... on Post { headline: title } }
  }
  fragment Person on User { id name role small: avatar(size: 32) }`;
async function job() {
  const loaded = new Map(),
    fetchUser = async (id) => users[id];
  const loadUser = (id) => loaded.get(id) ?? loaded.set(id, fetchUser(id)).get(id);
  const { data, errors } = await graphql.graphql({
    schema,
    source,
    rootValue,
    contextValue: { loadUser },
    variableValues: { first: 40, filter: { minScore: 10 } },
  });
  if (errors) throw errors[0];
  return JSON.stringify(data);
}
