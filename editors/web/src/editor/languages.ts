// Colouring only. What the words mean is ic11's to say.
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import type { Extension } from "@codemirror/state";
import type { StringStream } from "@codemirror/language";
import { tags } from "@lezer/highlight";
import { isScript } from "../works/work";

const words = (text: string): Record<string, true> => Object.fromEntries(text.split(" ").map((word) => [word, true]));

const c = clike({
  name: "c",
  keywords: words(
    "asm auto break case const constexpr continue default do else enum extern for goto if inline register return " +
      "sizeof static static_assert struct switch typedef union volatile while",
  ),
  types: words("void bool char short int long float double signed unsigned num Device Group size_t"),
  blockKeywords: words("case do else for if switch while struct enum union"),
  atoms: words("true false NULL d0 d1 d2 d3 d4 d5 db"),
  hooks: { "#": (stream: StringStream) => (stream.match(/^\s*\w+(\s*<[^>]*>)?/) ? "meta" : false) },
});

const ic10 = simpleMode({
  start: [
    { regex: /#.*/, token: "comment" },
    { regex: /\s*[\w.]+:/, token: "labelName", sol: true },
    { regex: /\s*[a-z]\w*/, token: "keyword", sol: true },
    { regex: /"[^"]*"?/, token: "string" },
    { regex: /(?:r+\d+|ra|sp)\b/, token: "typeName" },
    { regex: /d(?:b|r*\d+)\b/, token: "atom" },
    { regex: /-?\d[\d.]*|\$[\da-f_]+|%[01_]+/i, token: "number" },
    { regex: /[\w.]+/, token: null },
  ],
  languageData: { name: "ic10", commentTokens: { line: "#" } },
});

const colours = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.comment, color: "var(--code-comment)" },
    { tag: [tags.keyword, tags.meta], color: "var(--code-keyword)" },
    { tag: [tags.typeName, tags.propertyName], color: "var(--code-type)" },
    { tag: [tags.number, tags.atom, tags.labelName], color: "var(--code-number)" },
    { tag: tags.string, color: "var(--code-string)" },
  ]),
);

export function languageOf(file: string): Extension {
  return [StreamLanguage.define(isScript(file) ? ic10 : file.endsWith(".toml") ? toml : c), colours];
}
