// Builds a scene through the TypeScript SDK: node client.mjs REVISION PROGRAM
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [revision, command] = process.argv.slice(2);
const options =
  revision >= "2026"
    ? { versionNegotiation: { mode: { pin: revision } } }
    : { supportedProtocolVersions: [revision] };
const client = new Client({ name: "test", version: "0" }, options);
await client.connect(new StdioClientTransport({ command, args: ["serve"], env: process.env }));

const call = (name, args) => client.callTool({ name, arguments: args });
const item = { name: "Bar", type: "color", color: "#FF8000", width: 640, height: 720 };
const report = {
  revision: client.getNegotiatedProtocolVersion(),
  tools: (await client.listTools()).tools.length,
  applied: await call("scene_apply", { scenes: [{ name: "Main", items: [item] }] }),
  refused: await call("color_set", { colorName: "Bra", x: 1 }),
  version: await call("ffmpeg", { action: "version" }),
  screenshot: await call("screenshot", {}),
};
await client.close();
console.log(JSON.stringify(report));
