// Drives "litscope mcp" with the official TypeScript client, which checks each reply against its schema.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import console from "node:console";
import { env } from "node:process";

const client = new Client({ name: "test", version: "0" });
await client.connect(new StdioClientTransport({ command: "litscope", args: ["mcp", "examples"], env }));
const { tools } = await client.listTools();
const names = tools.map((tool) => tool.name);
console.log(names.sort().join(" "));
const found = await client.callTool({ name: "search", arguments: { query: "op:tensor.pad in:input" } });
const [first] = found.structuredContent.results;
console.log(`${first.path}:${first.line}`);
const ran = await client.callTool({ name: "run", arguments: {} });
console.log(ran.isError ? "refused" : "ran");
await client.close();
