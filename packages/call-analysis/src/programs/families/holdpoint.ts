import type { ProgramSpec, SpecTable } from "../ProgramSpec.ts";

const CREATES_TOKEN = "protected: may create a Holdpoint token";

/** Recognises the commands with distinctive arguments, whatever the name of the CLI's file. */
export const RENAMED_CLI_CASES: ProgramSpec["raise"] = {
  "$*=token $*=create --role": CREATES_TOKEN,
  "$*=token $*=create $*=--role(?:=.*)?": CREATES_TOKEN,
  "$*=approve|deny $*=cp_[\\w-]{4,22}": "protected: may decide a Holdpoint approval",
  "$*=login --store-where-agents-can-read": CREATES_TOKEN,
  "$*=login $*=--store-where-agents-can-read": CREATES_TOKEN,
};

export const HOLDPOINT: SpecTable = {
  holdpoint: {
    effect: "protected",
    options: "--data-dir=path --nats= --url= --token=secret",
    subcommands: {
      // The subcommands that are meant for agents.
      "ask notify": { effect: "execute", operands: "text..." },
      "mcp doctor": "execute",
      gate: { effect: "execute", operands: "command" },
      "*": { operands: "name..." },
    },
    when: { "!$1": "execute" },
  },
};
