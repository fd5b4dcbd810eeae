import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { kindOf } from "../src/projects";

const root = mkdtempSync(join(tmpdir(), "ic11-"));
mkdirSync(join(root, "base"));
writeFileSync(join(root, "base", "ic11.toml"), "");
after(() => rmSync(root, { recursive: true }));

for (const [path, languageId, scheme, kind] of [
  ["base/main.c", "c", "file", "c"],
  ["base/lib/pid.h", "cpp", "file", "c"],
  ["base/main.toml", "toml", "file", "scenario"],
  ["base/ic11.toml", "toml", "file", "project"],
  ["base/notes.md", "markdown", "file", undefined],
  ["base/main.c", "c", "git", "foreign"],
  ["basement/main.c", "c", "file", "foreign"],
  ["Cargo.toml", "toml", "file", "foreign"],
  ["old.ic10", "ic10", "file", "ic10"],
  ["Untitled-1", "ic10", "untitled", "ic10"],
] as const) {
  test(`${scheme}:${path} is ${kind ?? "nothing to ic11"}`, () => {
    assert.equal(kindOf({ languageId, uri: { scheme, fsPath: join(root, path) } }), kind);
  });
}
