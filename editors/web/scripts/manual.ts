// Puts the pages of docs/ into dist/manual/, where the page's Help leads.
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";

const DOCS = join(import.meta.dirname, "../../../docs");
const STYLE = `body { max-width: 56rem; margin: auto; padding: 1rem; font: 15px/1.5 system-ui, sans-serif }
pre { padding: 0.6rem; overflow: auto; background: #8882 }
table { border-collapse: collapse }
td, th { padding: 0.2rem 0.5rem; border: 1px solid #8886; text-align: left }`;

const markdown = new Marked(gfmHeadingId(), {
  walkTokens(token) {
    if (token.type === "link") token.href = String(token.href).replace(/^([\w-]+)\.md/, "$1.html");
  },
  renderer: {
    // The rest of the repository is not there to be linked to.
    link({ href, tokens }) {
      return href.startsWith("../") && this.parser.parseInline(tokens);
    },
  },
});

function pageOf(name: string): string {
  const body = markdown.parse(readFileSync(join(DOCS, name), "utf8"), { async: false });
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>The ic11 manual</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,"><style>${STYLE}</style>${body}</html>`;
}

export const manual: Plugin = {
  name: "manual",
  generateBundle() {
    for (const name of readdirSync(DOCS).filter((each) => each.endsWith(".md"))) {
      this.emitFile({ type: "asset", fileName: `manual/${name.replace(/md$/, "html")}`, source: pageOf(name) });
    }
  },
};
