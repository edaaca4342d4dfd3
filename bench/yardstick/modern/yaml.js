const manifests = times(
  6,
  (i) => `# Service ${i}: ${words(4)}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${WORDS[i]}-api
  labels: &labels
    app.kubernetes.io/name: ${WORDS[i]}
    tier: "backend"
  annotations:
    description: >-
      ${words(9)}
      ${words(7)}
spec:
  replicas: ${1 + below(5)} # scaled by hand
  selector: {matchLabels: *labels}
  template:
    spec:
      containers:
        - name: app
          image: registry.example.com/${WORDS[i]}:1.${below(20)}.0
          args: ["--port", "8080", '--log=json']
          env:
${times(5, (j) => `            - name: ${pick(WORDS).toUpperCase()}_${j}\n              value: ${pick([below(9000), true, `"${words(2)}"`, 0.25])}`).join("\n")}
          resources:
            limits: {cpu: 500m, memory: ${128 << below(4)}Mi}
          command:
            - |
              set -eu
              exec /bin/${WORDS[i]} "$@"
`,
).join("---\n");
const job = () =>
  YAML.parseAllDocuments(manifests)
    .map((document) => {
      document.setIn(["spec", "replicas"], document.getIn(["spec", "replicas"]) * 2);
      return `${document}${JSON.stringify(document.toJS())}`;
    })
    .join("---\n");
