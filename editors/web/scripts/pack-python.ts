// Puts ic11 with its dependencies, and Python's library, into two archives of byte code in generated/.
// Beside them go the facts that the page takes from ic11, and the licences.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadPyodide } from "pyodide";
import { furtherLicenses } from "./licenses";

const UNUSED_LIBRARY = ["_pyrepl", "email", "http", "unittest", "wsgiref", "xmlrpc"];

const web = join(import.meta.dirname, "..");
const generated = join(web, "generated");
const packages = join(generated, "packages");
const python = process.env["PYTHON"] ?? (process.platform === "win32" ? "py" : "python3");

function runPython(...words: string[]): string {
  try {
    return execFileSync(python, ["-X", "utf8", ...words], { encoding: "utf8" });
  } catch {
    console.error(`'${python} ${words.join(" ")}' failed. The build needs Python with pip; PYTHON can name it.`);
    process.exit(1);
  }
}

rmSync(generated, { recursive: true, force: true });
mkdirSync(packages, { recursive: true });
const purePython = ["--platform=any", "--implementation=py", "--only-binary=:all:", "--no-deps", "--no-compile"];
const requirements = join(web, "requirements.txt");
runPython("-m", "pip", "install", "--quiet", ...purePython, "--target", packages, "-r", requirements);
// pip's launchers name the machine that ran it.
for (const unused of ["bin", "Scripts", "parsimonious/tests"])
  rmSync(join(packages, unused), { recursive: true, force: true });
cpSync(join(web, "../../ic11"), join(packages, "ic11"), { recursive: true });
cpSync(join(web, "../../emulator/ic11_emulator"), join(packages, "ic11_emulator"), { recursive: true });

const pyodide = await loadPyodide();
pyodide.mountNodeFS("/packages", packages);
pyodide.runPython(readFileSync(join(import.meta.dirname, "byte_compile.py"), "utf8"));
pyodide.runPython(`
import shutil, sys
shutil.unpack_archive(next(each for each in sys.path if each.endswith(".zip")), "/library")
for unused in ${JSON.stringify(UNUSED_LIBRARY)}:
    shutil.rmtree(f"/library/{unused}")
write_archive("/library.zip", "/library", optimize=2)
write_archive("/packages.zip", "/packages", optimize=0)
`);
for (const name of ["library.zip", "packages.zip"])
  writeFileSync(join(generated, name), pyodide.FS.readFile(`/${name}`));

pyodide.mountNodeFS("/project", join(web, "../.."));
pyodide.runPython("sys.path.append('/packages')");
pyodide.runPython(readFileSync(join(import.meta.dirname, "facts.py"), "utf8"));
writeFileSync(join(generated, "facts.json"), pyodide.runPython("facts_in(Path('/project'))") as string);

// Pyodide has only the copyright lines. The terms come with the Python that runs pip.
const copyright = pyodide.runPython("sys.copyright") as string;
const terms = runPython("-c", "license.MAXLINES = 10**6; license()");
writeFileSync(join(generated, "licenses.txt"), furtherLicenses(web, packages, `${copyright}\n\n${terms}`));
