"""Settings and tokens for the ways of signing in."""

import hashlib
import json
import time

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from bench.workload import TOKEN

# They are compared as text, and never requested.
ISSUER, AUDIENCE = "https://login.invalid", "https://gateway.invalid/mcp"


def edge_tokens(count: int) -> dict[str, str]:
    """Hashed entries, of which the caller's is the last. 1,000 fit Linux's 128 KiB for one variable."""
    tokens = [*(f"other-{number}" for number in range(count - 1)), TOKEN]
    entries = {f"sha256:{hashlib.sha256(token.encode()).hexdigest()}": f"user{n}" for n, token in enumerate(tokens)}
    return {"EDGE_TOKENS": json.dumps(entries)}


class Issuer:
    def __init__(self, algorithm: str) -> None:
        self.algorithm = algorithm
        self.key: rsa.RSAPrivateKey | ec.EllipticCurvePrivateKey | ed25519.Ed25519PrivateKey
        if algorithm == "RS256":
            self.key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
        elif algorithm == "ES256":
            self.key = ec.generate_private_key(ec.SECP256R1())
        else:
            self.key = ed25519.Ed25519PrivateKey.generate()

    def settings(self) -> dict[str, str]:
        public = jwt.get_algorithm_by_name(self.algorithm).to_jwk(self.key.public_key(), as_dict=True)
        return {
            "OAUTH_ISSUER": ISSUER,
            "PUBLIC_URL": AUDIENCE,
            "OAUTH_JWKS": json.dumps({"keys": [public]}),
            "OAUTH_USERS": json.dumps({"bench": {}}),
        }

    def token(self, groups: int) -> str:
        claims = {"iss": ISSUER, "aud": AUDIENCE, "sub": "bench", "exp": int(time.time()) + 86400}
        return jwt.encode(claims | {"groups": [f"department-{n}" for n in range(groups)]}, self.key, self.algorithm)
