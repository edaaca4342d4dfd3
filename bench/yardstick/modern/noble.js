const { ed25519 } = edwards,
  { secp256k1 } = weierstrass;
const payload = Uint8Array.from({ length: 2048 }, (_, i) => i * 31 + (i >> 3));
const secret = sha2.sha256(payload),
  edPublic = ed25519.getPublicKey(secret),
  ecPublic = secp256k1.getPublicKey(secret);
function job() {
  const token = ed25519.sign(payload, secret),
    transaction = secp256k1.sign(payload, secret);
  return `${utils.bytesToHex(token)} ${ed25519.verify(token, payload, edPublic)} ${utils.bytesToHex(transaction)} ${secp256k1.verify(transaction, payload, ecPublic)}`;
}
