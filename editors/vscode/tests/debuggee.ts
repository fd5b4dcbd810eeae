/** `ic11 dap` under the client that VS Code's makers publish for tests, with shorthands. */

import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import { DebugClient } from "@vscode/debugadapter-testsupport";
import type { DebugProtocol } from "@vscode/debugprotocol";

export class Debuggee extends DebugClient {
  override defaultTimeout = 60_000;
  printed = "";
  stopped?: DebugProtocol.StoppedEvent["body"];
  frames: DebugProtocol.StackFrame[] = [];

  /** Launched, and waiting for its breakpoints. */
  static async open(test: TestContext, launch: object): Promise<Debuggee> {
    const debuggee = await Debuggee.connect(test);
    const initialized = new Promise((resolve) => debuggee.once("initialized", resolve));
    await debuggee.launch(launch);
    await initialized;
    return debuggee;
  }

  static async atEntry(test: TestContext, launch: object): Promise<Debuggee> {
    const debuggee = await Debuggee.open(test, { ...launch, stopOnEntry: true });
    await debuggee.move("configurationDone");
    return debuggee;
  }

  static async connect(test: TestContext): Promise<Debuggee> {
    const debuggee = new Debuggee("ic11", "dap", "ic11", undefined, true);
    debuggee.on("output", ({ body }: DebugProtocol.OutputEvent) => (debuggee.printed += body.output));
    test.after(() => debuggee.stop());
    await debuggee.start();
    return debuggee;
  }

  get top(): DebugProtocol.StackFrame {
    assert(this.frames[0]);
    return this.frames[0];
  }

  /** Sends a request that moves the run. Gives why and where it stopped, as in `step doubled:9 main:16`. */
  async move(command: string, more = {}): Promise<string> {
    const request = this.customRequest(command, { threadId: this.stopped?.threadId, ...more });
    const [event] = await Promise.all([this.waitForEvent("stopped"), request]);
    this.stopped = (event as DebugProtocol.StoppedEvent).body;
    this.frames = (await this.stackTraceRequest({ threadId: this.stopped.threadId ?? 0 })).body.stackFrames;
    return [this.stopped.reason, ...this.frames.map(({ name, line }) => `${name}:${line}`)].join(" ");
  }

  /** Gives the exit code. */
  async finish(command: string): Promise<number> {
    const request = this.customRequest(command, { threadId: this.stopped?.threadId });
    const [exited] = await Promise.all([this.waitForEvent("exited"), this.waitForEvent("terminated"), request]);
    return (exited as DebugProtocol.ExitedEvent).body.exitCode;
  }

  async breakAt(path: string, ...breakpoints: DebugProtocol.SourceBreakpoint[]): Promise<DebugProtocol.Breakpoint[]> {
    return (await this.setBreakpointsRequest({ source: { path }, breakpoints })).body.breakpoints;
  }

  /** The last name is the variable's, and those before it lead there from the scopes. */
  async watch(...path: string[]): Promise<void> {
    const name = path.pop() ?? "";
    const { body } = await this.dataBreakpointInfoRequest({ name, variablesReference: await this.reference(...path) });
    assert(body.dataId, body.description);
    const set = await this.setDataBreakpointsRequest({ breakpoints: [{ dataId: body.dataId }] });
    assert(set.body.breakpoints[0]?.verified);
  }

  async value(expression: string, context = "watch", frameId = this.top.id): Promise<string> {
    return (await this.evaluateRequest({ expression, frameId, context })).body.result;
  }

  async reference(scope = "", ...names: string[]): Promise<number> {
    const { scopes } = (await this.scopesRequest({ frameId: this.top.id })).body;
    let found = scopes.find((each) => each.name === scope)?.variablesReference;
    for (const name of names) {
      assert(found);
      const { variables } = (await this.variablesRequest({ variablesReference: found })).body;
      found = variables.find((each) => each.name === name)?.variablesReference;
    }
    assert(found, [scope, ...names].join(" > "));
    return found;
  }

  async shown(...path: string[]): Promise<Record<string, string>> {
    const { body } = await this.variablesRequest({ variablesReference: await this.reference(...path) });
    return Object.fromEntries(body.variables.map(({ name, value }) => [name, value]));
  }
}
