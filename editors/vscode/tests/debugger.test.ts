import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { Debuggee } from "./debuggee";

const LOCKS = join(__dirname, "programs", "locks.c");
const SCENARIO = join(__dirname, "programs", "locks.toml");
const COUNTER = join(__dirname, "programs", "counter.ic10");
const SAMPLES = join(__dirname, "..", "..", "..", "samples");

function written(t: TestContext, text: string): string {
  const folder = mkdtempSync(join(tmpdir(), "ic11 é "));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "main.c"), text);
  return join(folder, "main.c");
}

test("a breakpoint moves to a line with code, and obeys its condition", async (t) => {
  const chip = await Debuggee.open(t, { program: LOCKS });
  const placed = await chip.breakAt(
    LOCKS,
    { line: 7, condition: "value == 4" },
    { line: 15, condition: "ruonds" },
    { line: 99 },
  );
  assert.deepEqual(
    placed.map(({ verified, line }) => verified && line),
    [9, false, false],
  );
  assert.match(placed[1]?.message ?? "", /did you mean 'rounds'/);
  await chip.breakAt(LOCKS, { line: 7, condition: "value == 4" });
  assert.equal(await chip.move("configurationDone"), "breakpoint doubled:9 main:16");
  assert.equal(chip.stopped?.description, "Paused in tick 4");
  assert.equal(chip.top.source?.path, LOCKS);
  assert.equal(chip.printed, "round 1\nround 2\nround 3\n");
});

test("steps go in, over, out, to the next tick and back", async (t) => {
  const chip = await Debuggee.atEntry(t, { program: LOCKS });
  assert.equal(chip.stopped?.reason, "entry");
  await chip.breakAt(LOCKS, { line: 16 });
  await chip.move("continue");
  await chip.breakAt(LOCKS);
  assert.equal(await chip.move("stepIn"), "step doubled:9 main:16");
  assert.equal(await chip.move("next"), "step doubled:10 main:16");
  assert.equal(await chip.move("stepOut"), "step main:17");
  assert.equal(await chip.value("locks[0].level"), "2");
  assert.equal(await chip.move("stepBack"), "step main:16");
  assert.equal(await chip.value("locks[0].level"), "0");
  assert.equal(await chip.move("next"), "step main:17");
  const continued = t.mock.fn();
  chip.on("continued", continued);
  await chip.move("nextTick");
  await chip.move("nextTick");
  assert.equal(continued.mock.callCount(), 2);
  assert.deepEqual([chip.stopped.description, await chip.value("rounds")], ["Paused after tick 2", "2"]);
  await chip.breakAt(LOCKS, { line: 19, condition: "rounds == 1" });
  assert.equal(await chip.move("reverseContinue"), "breakpoint main:19");
  assert.equal(await chip.value("rounds"), "1");
  assert.equal(chip.printed, "round 1\nround 2\n");
});

test("a watchpoint stops at a change of a member, a device or a local", async (t) => {
  const chip = await Debuggee.atEntry(t, { program: LOCKS });
  await chip.watch("Globals", "locks", "[1]", "state");
  assert.equal(await chip.move("continue"), "data breakpoint main:17");
  assert.equal(chip.stopped?.text, "locks[1].state: IDLE -> BUSY");
  await chip.watch("Devices", "light", "On");
  assert.equal(await chip.move("continue"), "data breakpoint main:18");
  assert.equal(await chip.value("rounds"), "5");
  await chip.breakAt(LOCKS, { line: 10 });
  await chip.move("continue");
  await chip.breakAt(LOCKS);
  await chip.watch("Locals", "result");
  assert.equal(await chip.move("reverseContinue"), "data breakpoint doubled:9 main:16");
});

test("variables are shown and evaluated, and they and devices can be edited", async (t) => {
  const chip = await Debuggee.open(t, { program: LOCKS });
  await chip.breakAt(LOCKS, { line: 10, condition: "rounds >= 3" });
  await chip.move("configurationDone");
  assert.deepEqual(await chip.shown("Locals"), { value: "3", result: "6" });
  assert.deepEqual(await chip.shown("Globals", "locks", "[0]"), { state: "IDLE", level: "4" });
  assert.equal(await chip.value("result + locks[0].level * 10"), "46");
  await assert.rejects(chip.value("result", "hover", chip.frames[1]?.id), /'result' is not declared/);
  await assert.rejects(chip.value("rounds = 9", "hover"));
  await chip.value("result = 50", "repl");
  await chip.setVariableRequest({
    variablesReference: await chip.reference("Devices", "sensor"),
    name: "Pressure",
    value: "150",
  });
  await chip.customRequest("setExpression", { expression: "locks[0].state", value: "BUSY", frameId: chip.top.id });
  await chip.move("nextTick");
  assert.deepEqual(await chip.shown("Globals", "locks", "[0]"), { state: "BUSY", level: "50" });
  assert.equal((await chip.shown("Devices", "light")).On, "1");
});

test("the disassembly is the IC10, and can be stepped both ways", async (t) => {
  const chip = await Debuggee.open(t, { program: LOCKS });
  await chip.breakAt(LOCKS, { line: 9 });
  await chip.move("configurationDone");
  const memoryReference = chip.top.instructionPointerReference ?? "";
  const { body } = await chip.disassembleRequest({ memoryReference, instructionOffset: -200, instructionCount: 400 });
  assert.equal(body?.instructions.length, 400);
  assert.equal(body.instructions[200]?.address, memoryReference);
  assert.equal(body.instructions.find(({ instruction }) => /mul r\d+ r\d+ 2/.test(instruction))?.line, 9);
  await chip.move("next", { granularity: "instruction" });
  assert.equal(chip.top.instructionPointerReference, body.instructions[201]?.address);
  await chip.move("stepBack", { granularity: "instruction" });
  assert.equal(chip.top.instructionPointerReference, memoryReference);
});

test("IC10 has calls, registers and a stack, and stops at a fault", async (t) => {
  const chip = await Debuggee.open(t, { program: COUNTER });
  await chip.breakAt(COUNTER, { line: 10, condition: "count == 2" });
  assert.match(await chip.move("configurationDone"), /^breakpoint keep:10 \w+:4$/);
  assert.equal((await chip.shown("Registers"))["r0 (count)"], "2");
  assert.deepEqual(await chip.shown("Stack"), { "[0]": "1", "[1]": "2" });
  assert.match(await chip.move("continue"), /^exception \w+:7$/);
  const { body } = await chip.exceptionInfoRequest({ threadId: chip.stopped?.threadId ?? 0 });
  assert.match(body.description ?? "", /ChipCatchingFire/);
});

test("a failed expectation stops a scenario, unless its filter is off", async (t) => {
  const base = await Debuggee.open(t, { scenario: SCENARIO });
  assert.match(await base.move("configurationDone"), /^exception/);
  assert.match(base.stopped?.text ?? "", /light\.On/);
  await base.watch("Devices", "light", "On");
  assert.equal(await base.move("reverseContinue"), "data breakpoint main:18");
  await base.setExceptionBreakpointsRequest({ filters: ["fault"] });
  assert.equal(await base.finish("continue"), 1);
  assert.match(base.printed, /after tick 8: FAIL\n$/);
});

test("one watchpoint finds a wrong transition in the airlock, as in the manual", async (t) => {
  const text = readFileSync(join(SAMPLES, "airlock.c"), "utf-8");
  const program = written(t, text.replace("finish_cycle(outer_door)", "finish_cycle(inner_door)"));
  const base = await Debuggee.open(t, { scenario: join(SAMPLES, "airlock.toml"), program });
  await base.move("configurationDone");
  assert.equal(base.stopped?.description, "Paused after tick 24");
  await base.watch("Devices", "inner_door", "Open");
  assert.equal(await base.move("reverseContinue"), "data breakpoint finish_cycle:27 main:40");
});

test("a file has its chip's options, or else the project's defaults", async (t) => {
  const program = written(t, "int limit = LIMIT;\nvoid main(void) { d0.Setting = limit; }");
  for (const [source, limit] of Object.entries({ "main.c": "2", "other.c": "1" })) {
    const chips = `[chips.a]\nsources = ["${source}"]\ndefines = { LIMIT = 2 }`;
    writeFileSync(join(program, "..", "ic11.toml"), `format = 1\n[defaults]\ndefines = { LIMIT = 1 }\n${chips}`);
    assert.equal(await (await Debuggee.atEntry(t, { program })).value("limit"), limit);
  }
});

test("chips are threads, and a scenario that holds passes", async (t) => {
  const base = await Debuggee.atEntry(t, { scenario: join(SAMPLES, "outpost", "outpost.toml") });
  const { threads } = (await base.threadsRequest()).body;
  assert.deepEqual(threads.map(({ name }) => name).sort(), ["heating", "panel", "power"]);
  assert.equal(await base.finish("continue"), 0);
});

test("tasks are threads, each with its own locals", async (t) => {
  const text =
    "void count(int by) {\nfor (int n = 0;; n += by) yield();\n}\nvoid main(void) { spawn(count, 1); spawn(count, 7); }";
  const chip = await Debuggee.atEntry(t, { program: written(t, text) });
  for (let tick = 0; tick < 3; tick++) await chip.move("nextTick");
  const seen: string[] = [];
  for (const { id, name } of (await chip.threadsRequest()).body.threads) {
    const [frame] = (await chip.stackTraceRequest({ threadId: id })).body.stackFrames;
    seen.push(`${name} ${await chip.value("n", "watch", frame?.id)}`);
  }
  assert.deepEqual(seen, ["chip: count[0] 2", "chip: count[1] 14"]);
});

test("the limits are lifted, except in the optimised build", async (t) => {
  const lines = Array.from({ length: 200 }, (_, n) => `d0.Setting = d1.Setting * ${n + 2} + d2.On;`);
  const large = await Debuggee.atEntry(t, {
    program: written(t, `void main(void) {\n${lines.join("\n")}\nyield(); }`),
  });
  assert.equal(await large.move("nextTick"), "step main:202");

  const real = await Debuggee.atEntry(t, { program: LOCKS, optimize: true });
  const { scopes } = (await real.scopesRequest({ frameId: real.top.id })).body;
  assert.deepEqual(
    scopes.map(({ name }) => name),
    ["Devices", "Registers", "Stack"],
  );
});

test("a program that never pauses can be paused", async (t) => {
  const chip = await Debuggee.open(t, { program: written(t, "int n;\nvoid main(void) { while (true) n++; }") });
  await chip.configurationDoneRequest();
  await new Promise((resolve) => setTimeout(resolve, 300));
  assert.equal(await chip.move("pause", { threadId: 1 }), "pause main:2");
  assert(Number(await chip.value("n")) > 0);
});

test("a bad request is refused with its reason, and the adapter goes on", async (t) => {
  const chip = await Debuggee.connect(t);
  await assert.rejects(chip.nextRequest({ threadId: 1 }), /nothing has been launched/);
  for (const [launch, reason] of [
    [{}, /needs a 'program' or a 'scenario'/],
    [{ program: 5 }, /'program' .* must be a path/],
    [{ program: LOCKS, ticks: "ten" }, /'ticks' .* a whole number/],
    [{ program: `${LOCKS}x` }, /cannot read '.*locks\.cx'/],
    [{ scenario: `${SCENARIO}x` }, /locks\.tomlx/],
    [{ program: written(t, "void main(void) { d0.Onn = 1; }") }, /main\.c:1:22: unknown property 'Onn'/],
  ] as const) {
    await assert.rejects(chip.launch(launch), reason);
  }
  await chip.launch({ program: LOCKS, ticks: 2 });
  await assert.rejects(chip.variablesRequest({ variablesReference: 999 }), /the run has moved/);
  await assert.rejects(chip.nextRequest({ threadId: 77 }), /no thread 77/);
  await assert.rejects(chip.customRequest("goto"), /does not know the request/);
  assert.equal(await chip.finish("configurationDone"), 0);
});
