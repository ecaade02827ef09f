// node provider.js PORT: a real authorization server on loopback. It registers any client, signs in
// any name through its development pages, and issues a JWT for whichever resource is asked for.
import { generateKeyPairSync } from "node:crypto";
import Provider from "oidc-provider";

const port = Number(process.argv[2]);
const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });

new Provider(`http://127.0.0.1:${port}`, {
  jwks: { keys: [key] },
  scopes: ["openid", "read"],
  features: {
    registration: { enabled: true },
    resourceIndicators: {
      getResourceServerInfo: (_, resource) => ({ audience: resource, scope: "read", accessTokenFormat: "jwt" }),
    },
  },
}).listen(port, "127.0.0.1");
