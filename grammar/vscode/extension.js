// Joins VS Code to `rulewright lsp`. The protocol counts its kinds and severities from 1, and VS Code from 0.
const vscode = require("vscode");
const { Connection } = require("./connection");

const LANGUAGE = "rulewright";
const SNIPPET = 2;

const toRange = ({ start, end }) => new vscode.Range(start.line, start.character, end.line, end.character);
const toLocation = ({ uri, range }) => new vscode.Location(vscode.Uri.parse(uri), toRange(range));
const toEdit = ({ range, newText }) => new vscode.TextEdit(toRange(range), newText);
const named = (document) => ({ uri: document.uri.toString() });

function toDiagnostic({ range, message, severity, code, source, relatedInformation }) {
  return Object.assign(new vscode.Diagnostic(toRange(range), message, severity - 1), {
    code,
    source,
    relatedInformation: relatedInformation?.map(
      (other) => new vscode.DiagnosticRelatedInformation(toLocation(other.location), other.message),
    ),
  });
}

function toCompletion({ label, kind, detail, textEdit, insertTextFormat }) {
  return Object.assign(new vscode.CompletionItem(label, kind - 1), {
    detail,
    range: toRange(textEdit.range),
    insertText: insertTextFormat === SNIPPET ? new vscode.SnippetString(textEdit.newText) : textEdit.newText,
  });
}

function toSymbol({ name, detail, kind, range, selectionRange, children }) {
  const symbol = new vscode.DocumentSymbol(name, detail, kind - 1, toRange(range), toRange(selectionRange));
  return Object.assign(symbol, { children: children.map(toSymbol) });
}

function providers(server) {
  const ask = (method, document, at, more) =>
    server.request(`textDocument/${method}`, {
      textDocument: named(document),
      position: at && { line: at.line, character: at.character },
      ...more,
    });
  const { languages } = vscode;
  const selector = { language: LANGUAGE };
  const provider = {
    async provideCompletionItems(document, at) {
      const list = await ask("completion", document, at);
      return list && new vscode.CompletionList(list.items.map(toCompletion), list.isIncomplete);
    },
    async provideHover(document, at) {
      const found = await ask("hover", document, at);
      return found && new vscode.Hover(new vscode.MarkdownString(found.contents.value), toRange(found.range));
    },
    async provideDefinition(document, at) {
      return (await ask("definition", document, at))?.map(toLocation);
    },
    async provideDocumentSymbols(document) {
      return (await ask("documentSymbol", document))?.map(toSymbol);
    },
    async provideDocumentFormattingEdits(document, options) {
      return (await ask("formatting", document, undefined, { options }))?.map(toEdit);
    },
    async prepareRename(document, at) {
      const found = await ask("prepareRename", document, at);
      return found && { range: toRange(found.range), placeholder: found.placeholder };
    },
    async provideRenameEdits(document, at, newName) {
      const edit = new vscode.WorkspaceEdit();
      const changes = (await ask("rename", document, at, { newName }))?.changes ?? {};
      for (const [uri, edits] of Object.entries(changes)) edit.set(vscode.Uri.parse(uri), edits.map(toEdit));
      return edit;
    },
  };
  return [
    languages.registerCompletionItemProvider(selector, provider, ".", "{", "("),
    languages.registerHoverProvider(selector, provider),
    languages.registerDefinitionProvider(selector, provider),
    languages.registerDocumentSymbolProvider(selector, provider),
    languages.registerDocumentFormattingEditProvider(selector, provider),
    languages.registerRenameProvider(selector, provider),
  ];
}

function listeners(server) {
  const { workspace } = vscode;
  const tell = (method, document, more, rest) => {
    if (document.languageId !== LANGUAGE || !named(document).uri.startsWith("file:")) return;
    server.notify(`textDocument/${method}`, { textDocument: { ...named(document), ...more }, ...rest });
  };
  const opened = (document) =>
    tell("didOpen", document, { languageId: LANGUAGE, version: document.version, text: document.getText() });
  const changedOnDisk = (type) => (uri) =>
    server.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: uri.toString(), type }] });
  const watcher = workspace.createFileSystemWatcher("**/*.{rules,txt,csv,tsv,dek,cod,zip}");
  workspace.textDocuments.forEach(opened);
  return [
    watcher,
    watcher.onDidCreate(changedOnDisk(1)),
    watcher.onDidChange(changedOnDisk(2)),
    watcher.onDidDelete(changedOnDisk(3)),
    workspace.onDidOpenTextDocument(opened),
    workspace.onDidSaveTextDocument((document) => tell("didSave", document)),
    workspace.onDidCloseTextDocument((document) => tell("didClose", document)),
    workspace.onDidChangeTextDocument(({ document }) =>
      tell("didChange", document, { version: document.version }, { contentChanges: [{ text: document.getText() }] }),
    ),
  ];
}

async function activate(context) {
  const command = vscode.workspace.getConfiguration(LANGUAGE).get("command");
  const problems = vscode.languages.createDiagnosticCollection(LANGUAGE);
  const log = vscode.window.createOutputChannel("Rulewright");
  const server = new Connection(command, {
    onLog: (text) => log.append(text),
    onNotice(method, params) {
      if (method !== "textDocument/publishDiagnostics") return;
      problems.set(vscode.Uri.parse(params.uri), params.diagnostics.map(toDiagnostic));
    },
    onStop: (reason) =>
      vscode.window.showErrorMessage(
        `"${command} lsp" is not running: ${reason}. Put its full path in the setting rulewright.command, ` +
          "and reload the window.",
      ),
  });
  context.subscriptions.push(problems, log, { dispose: () => server.close() });
  const capabilities = { textDocument: { completion: { completionItem: { snippetSupport: true } } } };
  if (await server.request("initialize", { processId: process.pid, rootUri: null, capabilities })) {
    server.notify("initialized", {});
    context.subscriptions.push(...providers(server), ...listeners(server));
  }
}

module.exports = { activate };
