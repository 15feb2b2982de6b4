// Tells VS Code how to start the debugger, which is all in `nesrun debug`.

const vscode = require("vscode");
const manifest = require("./package.json");

/** @param {import("vscode").ExtensionContext} context */
exports.activate = (context) => {
  /** @type {import("vscode").DebugAdapterDescriptorFactory} */
  const factory = {
    createDebugAdapterDescriptor(session) {
      const nesrun = vscode.workspace.getConfiguration("nestegg").get("nesrun", "nesrun");
      const cwd = session.workspaceFolder?.uri.fsPath;
      return new vscode.DebugAdapterExecutable(nesrun, ["debug"], { cwd });
    },
  };
  /** @type {import("vscode").DebugConfigurationProvider} */
  const provider = {
    // With no launch.json, F5 brings a configuration that has no type.
    resolveDebugConfiguration(_folder, configuration) {
      const [initial] = manifest.contributes.debuggers[0].initialConfigurations;
      return configuration.type ? configuration : { ...configuration, ...initial };
    },
  };
  context.subscriptions.push(
    vscode.debug.registerDebugConfigurationProvider("nestegg", provider),
    vscode.debug.registerDebugAdapterDescriptorFactory("nestegg", factory),
  );
};
