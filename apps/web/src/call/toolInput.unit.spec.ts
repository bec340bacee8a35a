import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import { describe, expect, it } from "vitest";
import { splitToolInput } from "@holdpoint/client/presentation/splitToolInput";

describe("splitToolInput", () => {
  it("keeps the fields that a recognized input shape does not use", () => {
    expect(splitToolInput({ command: "ls", dangerouslyDisableSandbox: true })).toEqual([
      { kind: "command", text: "ls" },
      { kind: "fields", fields: [["dangerouslyDisableSandbox", "true"]] },
    ]);
  });

  it("keeps the other fields of each item of edits as its note", () => {
    const edits = [{ old_string: "a\nb\n", new_string: "a\nc\n", replace_all: true }];
    const expectedEdit = { oldText: "a\nb\n", newText: "a\nc\n", note: "replace_all: true" };
    expect(splitToolInput({ file_path: "x.ts", edits })).toEqual([
      { kind: "diff", changes: [{ path: "x.ts", edits: [expectedEdit] }] },
    ]);
  });

  it("keeps every path of an input that has several path fields", () => {
    const serializedParts = JSON.stringify(
      splitToolInput({
        file_path: "safe.ts",
        path: "/etc/hosts",
        edits: [{ old_string: "a", new_string: "b", filePath: "other.ts" }],
      }),
    );
    for (const path of ["safe.ts", "/etc/hosts", "other.ts"])
      expect(serializedParts).toContain(path);
  });

  it("keeps the path of malformed edits, and the field name of an image", () => {
    const input = {
      path: "/etc/hosts",
      edits: [{ oldText: "a" }],
      logo: "data:image/png;base64,AA",
    };
    for (const text of ["/etc/hosts", "oldText", "logo"])
      expect(JSON.stringify(splitToolInput(input))).toContain(text);
  });

  it("falls back to JSON when a recognized field has an unexpected type", () => {
    expect(splitToolInput({ command: ["rm", "x"] })).toEqual([
      { kind: "fields", fields: [["command", '[\n  "rm",\n  "x"\n]']] },
    ]);
  });
});

describe("escapeHiddenCharacters", () => {
  it.each(["202E", "2066", "200B", "00A0", "000D", "001B", "3164", "E0041", "FE0F"])(
    "escapes U+%s",
    (codePointHex) => {
      expect(
        escapeHiddenCharacters(`a${String.fromCodePoint(Number.parseInt(codePointHex, 16))}b`),
      ).toBe(`a⟨U+${codePointHex}⟩b`);
    },
  );

  it("leaves visible text and emoji unchanged", () => {
    const text = "你好\tمرحبا\né ❤️ 👩🏽‍💻";
    expect(escapeHiddenCharacters(text)).toBe(text);
  });
});
