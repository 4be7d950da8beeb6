const { LanguageClient } = require("vscode-languageclient/node");

const client = new LanguageClient("Stijl", { command: "stijl", args: ["lsp"] }, { documentSelector: ["stijl"] });

exports.activate = () => client.start();
exports.deactivate = () => client.stop();
