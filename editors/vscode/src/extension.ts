import { homedir } from "node:os";
import * as vscode from "vscode";
import { type Executable, LanguageClient } from "vscode-languageclient/node";

// By name and not by language, since VS Code has no language for most of these.
const tests = { scheme: "file", pattern: "**/*.{mlir,ll,mir,s,S,c,cpp,td,test}" };
const runTest = "litscope.runTest";

let client: LanguageClient | undefined;
let lastChange = Promise.resolve();

export function activate(context: vscode.ExtensionContext): void {
  context.subscriptions.push(
    vscode.commands.registerCommand("litscope.run", runActiveTest),
    vscode.commands.registerCommand("litscope.restart", restart),
    vscode.workspace.onDidOpenTextDocument(() => inTurn(startIfNeeded)),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeWorkspaceFolders(restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("litscope")) await restart();
    }),
  );
  void inTurn(startIfNeeded);
}

export function deactivate(): Promise<void> {
  return inTurn(stop);
}

/** Keeps a start and a stop from overtaking each other. */
function inTurn(change: () => Promise<void>): Promise<void> {
  lastChange = lastChange.then(change, change);
  return lastChange;
}

function restart(): Promise<void> {
  void inTurn(stop);
  return inTurn(startIfNeeded);
}

async function stop(): Promise<void> {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) await stopping.dispose();
}

async function startIfNeeded(): Promise<void> {
  if (client || !vscode.workspace.textDocuments.some((document) => vscode.languages.match(tests, document)))
    return;
  const server = serverCommand();
  client = new LanguageClient("litscope", server, {
    documentSelector: [tests],
    middleware: {
      // The server runs a test as it is saved.
      executeCommand: async (command, args, next) => {
        const test = vscode.Uri.parse(String(args[0])).toString();
        await vscode.workspace.textDocuments.find((document) => document.uri.toString() === test)?.save();
        return next(command, args) as unknown;
      },
    },
  });
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(
      `"${server.command}" did not start. Install litscope, or correct the settings litscope.path, litscope.bin and litscope.build.`,
    );
  }
}

function serverCommand(): Executable {
  const settings = vscode.workspace.getConfiguration("litscope");
  const command = settings.get("path", "litscope");
  if (!vscode.workspace.isTrusted) {
    // Windows looks for a program in the working folder first.
    return { command, args: ["lsp", "--no-run"], options: { cwd: homedir() } };
  }
  const flags = settings.get<string[]>("bin", []).map((folder) => `--bin=${folder}`);
  const build = settings.get<string>("build", "");
  return { command, args: ["lsp", ...flags, ...(build ? [`--build=${build}`] : [])] };
}

async function runActiveTest(): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (document && vscode.languages.match(tests, document)) {
    await vscode.commands.executeCommand(runTest, document.uri.toString());
  } else {
    await vscode.window.showInformationMessage("Open a test first.");
  }
}
