/** The colours of IC10, by the tokeniser that VS Code uses. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { parseRawGrammar, Registry } from "vscode-textmate";

const read = (path: string) => readFileSync(require.resolve(path), "utf-8");
const GRAMMAR = "../syntaxes/ic10.tmLanguage.json";
const registry = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => ({
    createOnigScanner,
    createOnigString,
  })),
  loadGrammar: () => Promise.resolve(parseRawGrammar(read(GRAMMAR), GRAMMAR)),
});

/** Each coloured word, with the start of its scope. */
async function colours(line: string): Promise<string> {
  const tokens = (await registry.loadGrammar("source.ic10"))?.tokenizeLine(line, null).tokens ?? [];
  return tokens
    .flatMap(({ startIndex, endIndex, scopes: [, scope] }) =>
      scope ? [`${line.slice(startIndex, endIndex).trim()}=${scope.split(".").at(-2) ?? ""}`] : [],
    )
    .join(" ");
}

for (const [line, expected] of Object.entries({
  "l r0 d0:1 Pressure# now": "l=instruction r0=register d0:1=device Pressure=enummember # now=number-sign",
  "  bgt rr1 -2.5 r1x": "bgt=control rr1=register -2.5=numeric",
  "start: # here": "start:=label # here=number-sign",
  "alias pump dr2": "alias=type pump=constant dr2=device",
  'sb HASH("Hall 1") $FF %1_0': 'sb=instruction HASH=function "Hall 1"=double $FF=numeric %1_0=numeric',
  'push STR("a#b")': 'push=instruction STR=function "a=double #b")=number-sign',
})) {
  test(line, async () => assert.equal(await colours(line), expected));
}

test("the instructions that jump or pause are the ones coloured as control", async () => {
  const table = read("../../../emulator/ic11_emulator/data/instructions.json");
  const { instructions } = JSON.parse(table) as { instructions: Record<string, { operands: string[] }> };
  for (const [name, { operands }] of Object.entries(instructions)) {
    const jumps = operands.some((each) => ["target", "offset"].includes(each));
    const isControl = jumps || ["yield", "sleep", "hcf"].includes(name);
    assert.equal(await colours(name), `${name}=${isControl ? "control" : "instruction"}`);
  }
});
