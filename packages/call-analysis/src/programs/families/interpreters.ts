import type { ProgramSpec, SpecTable } from "../ProgramSpec.ts";
import { RENAMED_CLI_CASES } from "./holdpoint.ts";

const RUNS_STDIN = "execute: runs its standard input as a script";
/** `bash deploy.sh` runs what `./deploy.sh` does. */
const RUNS_SCRIPT_FILE = { "^\\S+ (?:-[euvx]+ )*(?!-)": "" };
const STDIN_PATH = String.raw`-|/dev/stdin|<\(.*`;

/** `inlineOptions` are the options after which the first operand is not a script. */
const createInterpreter = (
  options: string,
  inlineOptions: string,
  cases: ProgramSpec["when"] = {},
): ProgramSpec => ({
  effect: "execute: runs {command} {1}",
  options,
  operands: "binary",
  raise: RENAMED_CLI_CASES,
  equivalents: { "^\\S+ -m(?=\\w)": "", "^\\S+ --run ": "npm run " },
  when: {
    ...cases,
    [inlineOptions]: { effect: "execute: runs code with {command}", operands: "path..." },
    "!$1": { stdin: "code" },
    [`$1=${STDIN_PATH}`]: { effect: "execute: runs code with {command}", stdin: "code" },
  },
});

const createInPlaceCases = (inlineOptions: string): ProgramSpec["when"] => ({
  [`-i ${inlineOptions}`]: {
    effect: "execute: edits {operands} with {command}",
    operands: "write...",
  },
});

/** Shells, and the interpreters that run a script or inline code. */
export const INTERPRETERS: SpecTable = {
  "sh bash zsh dash ksh ash fish csh tcsh": {
    effect: "execute: runs the script {1}",
    options: `-c --command=script -o= +o= -O= +O= +e +x +u -e -u -x -v -f -l|--login -i! -s -n --norc --noprofile
      --posix --rcfile|--init-file=read!`,
    operands: "read arguments",
    equivalents: RUNS_SCRIPT_FILE,
    when: {
      "-c $1=.+": { effect: "read", operands: "script arguments" },
      "--command": "read",
      "-s|-c": { effect: RUNS_STDIN, stdin: "script" },
      "!$1": { effect: RUNS_STDIN, stdin: "script" },
      [`$1=${STDIN_PATH}`]: { stdin: "script" },
    },
  },
  "source|.": {
    effect: "execute: runs the script {1}",
    operands: "read arguments",
    equivalents: RUNS_SCRIPT_FILE,
    when: { [`$1=${STDIN_PATH}`]: { stdin: "script" } },
  },
  eval: { effect: "read", operands: "words", ignoresHelp: true },
  trap: {
    effect: "read",
    options: "-l -p",
    operands: "script text...",
    when: { "$1=-": { operands: "text..." } },
  },
  "node|nodejs tsx ts-node": createInterpreter(
    `-e|--eval=code -p|--print=code -pe=code -r|--require=read! --import=read! --loader=read! -v|--version
      --env-file=text --input-type= -C|--conditions= --run=target --test -c|--check`,
    "--eval|--print|-pe|--run|--test|--check",
  ),
  "python|python2|python3|python2.*|python3.*|pypy|pypy3|py": createInterpreter(
    "-c=code -m=command -W= -X= -V|--version",
    "-c|-m",
  ),
  ruby: createInterpreter(
    "-e=code -r=! -I= -C=directory -i=?text -F=?text",
    "-e",
    createInPlaceCases("-e"),
  ),
  perl: createInterpreter(
    "-E|-e=code -M=?! -m=?! -I= -i=?text -F=?text -0 -l -v|--version",
    "-e",
    createInPlaceCases("-e"),
  ),
  php: createInterpreter("-r=code -d=! -c=read -S= -t= -l -v|--version", "-r|-S|-l"),
  "lua luajit rscript julia osascript elixir": createInterpreter("-e=code", "-e"),
  "pwsh|powershell": {
    syntax: "go",
    operands: "code...",
    options: "-c|-command|-Command=code",
    stdin: "code",
  },
};
