// node sign-in.js URL LOGIN TOOL ARGUMENTS
// The official client, knowing only the gateway's URL, goes from the first 401 to a tool call.
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";

const [url, login, name, args] = process.argv.slice(2);
// Nothing listens here: the browser below stops when it is sent to this address.
const redirectUrl = "http://127.0.0.1/callback";
const saved = {};

const authProvider = {
  redirectUrl,
  clientMetadata: {
    redirect_uris: [redirectUrl],
    grant_types: ["authorization_code"],
    token_endpoint_auth_method: "none",
    scope: "read",
  },
  clientInformation: () => saved.client,
  saveClientInformation: (client) => void (saved.client = client),
  tokens: () => saved.tokens,
  saveTokens: (tokens) => void (saved.tokens = tokens),
  codeVerifier: () => saved.verifier,
  saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
  discoveryState: () => saved.discovery,
  saveDiscoveryState: (discovery) => void (saved.discovery = discovery),
  redirectToAuthorization: (page) => void (saved.page = page),
};

// Plays the person's browser: follows redirects, keeps cookies, and submits the login and consent forms.
async function browse(page) {
  const cookies = new Map();
  let form;
  while (!page.href.startsWith(redirectUrl)) {
    const cookie = [...cookies].map((pair) => pair.join("=")).join("; ");
    const reply = await fetch(page, { method: form ? "POST" : "GET", body: form, headers: { cookie }, redirect: "manual" });
    for (const line of reply.headers.getSetCookie()) cookies.set(...line.split(";")[0].split("="));
    const text = await reply.text();
    if (reply.status >= 400) throw new Error(`${page} answered ${reply.status}: ${text}`);
    const prompt = text.match(/name="prompt" value="(\w+)"/)?.[1];
    form = prompt && new URLSearchParams({ prompt, login, password: "any" });
    if (!form) page = new URL(reply.headers.get("location"), page);
  }
  return page.searchParams;
}

const newClient = () => new Client({ name: "porthole-tests", version: "1" }, { versionNegotiation: { mode: "auto" } });
const newTransport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });

const first = newTransport();
const refusal = await newClient()
  .connect(first)
  .catch((error) => error);
if (!(refusal instanceof UnauthorizedError)) throw new Error("expected to be sent to sign in", { cause: refusal });
await first.finishAuth(await browse(saved.page));

const client = newClient();
await client.connect(newTransport());
const { tools } = await client.listTools();
const result = await client.callTool({ name, arguments: JSON.parse(args) });
console.log(JSON.stringify({ tools: tools.map((tool) => tool.name), result }));
await client.close();
