// Vite lists the libraries in the page's own script. These are the notices of all else that dist/ holds.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { version } from "pyodide";

const section = (title: string, text: string): string => `\n## ${title}\n\n${text.trim()}\n`;

const PYODIDE = `Pyodide is subject to the terms of the Mozilla Public License, v. 2.0: https://mozilla.org/MPL/2.0/
Its source, which also names the libraries that are linked into it, is at https://github.com/pyodide/pyodide/tree/${version}`;

const CPYTHON = `Pyodide holds CPython. Its library is here as byte code, without some unused modules.
The notices of the software that CPython incorporates are at https://docs.python.org/3/license.html`;

export function furtherLicenses(web: string, packages: string, pythonLicense: string): string {
  const wheels = readdirSync(packages).filter((name) => name.endsWith(".dist-info"));
  const read = (...path: string[]): string => readFileSync(join(...path, "LICENSE"), "utf8");
  return [
    section(`Pyodide - ${version} (MPL-2.0)`, PYODIDE),
    section("CPython (PSF-2.0)", `${CPYTHON}\n\n${pythonLicense}`),
    ...wheels.map((name) => section(name.replace(".dist-info", ""), read(packages, name, "licenses"))),
    section("Workbox, in sw.js (MIT)", read(web, "node_modules/workbox-core")),
  ].join("");
}
