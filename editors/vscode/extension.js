// @ts-check
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @param {import("vscode").ExtensionContext} context */
exports.activate = async (context) => {
  const settings = workspace.getConfiguration("qualitygate");
  const client = new LanguageClient(
    "qualitygate",
    { command: settings.get("path", "qualitygate"), args: ["lsp", ...settings.get("flags", [])] },
    { documentSelector: [{ scheme: "file", language: "go" }] },
  );
  context.subscriptions.push(client);
  await client.start();
};
