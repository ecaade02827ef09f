// node call.js CLIENT URL TOOL ARGUMENTS, with the token in MCP_TOKEN.
// Connects with an official TypeScript client, lists the tools, calls one, and prints what it saw.
import { fileURLToPath } from "node:url";

const [kind, url, name, args] = process.argv.slice(2);
const info = { name: "porthole-tests", version: "1" };
const authorization = `Bearer ${process.env.MCP_TOKEN}`;
const http = { requestInit: { headers: { Authorization: authorization } } };

async function version1() {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { StreamableHTTPClientTransport } = await import("@modelcontextprotocol/sdk/client/streamableHttp.js");
  return [new Client(info), new StreamableHTTPClientTransport(new URL(url), http)];
}

async function version2(options) {
  const { Client, StreamableHTTPClientTransport } = await import("@modelcontextprotocol/client");
  return [new Client(info, options), new StreamableHTTPClientTransport(new URL(url), http)];
}

// As Claude Desktop does it: the arguments and the variable are those of docs/clients.md.
async function throughMcpRemote() {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
  const bridge = fileURLToPath(new URL("node_modules/.bin/mcp-remote", import.meta.url));
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [bridge, url, "--header", "Authorization:${AUTH_HEADER}"],
    env: { ...process.env, AUTH_HEADER: authorization },
  });
  return [new Client(info), transport];
}

const [client, transport] = await {
  1: version1,
  "2-legacy": version2,
  "2-modern": () => version2({ versionNegotiation: { mode: "auto" } }),
  "mcp-remote": throughMcpRemote,
}[kind]();

await client.connect(transport);
const { tools } = await client.listTools();
const result = await client.callTool({ name, arguments: JSON.parse(args) });
console.log(JSON.stringify({ version: transport.protocolVersion, tools: tools.map((tool) => tool.name), result }));
await client.close();
