import { createSeededRandom } from "@holdpoint/testkit/SeededRandom";
import { describe, expect, it } from "vitest";
import { CallReview } from "../interactive/CallReview.ts";
import { InboxList } from "../interactive/InboxList.ts";
import { selectByPrefix } from "../selectByPrefix.ts";
import { layOutApproval } from "./layOutApproval.ts";

const URL = "https://hold.example.com";
const SIZE = { width: 80, height: 24 };

const createApproval = (input, fields = {}) => ({
  checkpointId: "cp_AAAAAAAAAAAAAAAAAAAAAA",
  sessionId: "session",
  gateKind: "human",
  status: "pending",
  rev: 0,
  toolName: "Bash",
  createdAt: 0,
  session: { machineName: "laptop" },
  steers: [],
  input,
  ...fields,
});

const formatRows = (rows) => rows.map(({ text }) => text).join("\n");

describe("a call's layout", () => {
  it("keeps every text behind the gutter and within the width, without control characters", () => {
    const random = createSeededRandom("layout");
    const fragments = [
      "\n",
      "\r",
      "\u001B[2J",
      "\u009B",
      "\u202E",
      "\u200B",
      "\u2028",
      "\t",
      "漢",
      "😀",
      "Risk      │ low",
      " ".repeat(90),
    ];
    const createText = () => Array.from({ length: 30 }, () => random.pick(fragments)).join("");
    for (let width = 30; width < 130; width++) {
      const approval = createApproval(
        {
          command: createText(),
          [createText()]: createText(),
          file_path: createText(),
          content: createText(),
        },
        { toolName: createText(), session: { label: createText(), machineName: createText() } },
      );
      const rows = layOutApproval(URL, approval, width).map(({ text }) => text);
      expect(rows.filter((row) => !/^[\w +]{10}[│┊] /.test(row) || row.startsWith("Risk"))).toEqual(
        [],
      );
      expect(rows.join("")).not.toMatch(/[\p{Cc}\p{Cf}\u2028]/u);
      const widths = rows.map((row) => row.replace(/[^ -~]/gu, "xx").length);
      expect(Math.max(...widths)).toBeLessThan(width);
    }
  });

  it("loses no character when it wraps a line", () => {
    const command = `echo ${"漢 a".repeat(500)}; rm -r data`;
    const text = formatRows(layOutApproval(URL, createApproval({ command }), 40));
    expect(text.replaceAll(/\n {10}┊ /g, "")).toContain(command);
  });

  it("displays an edit as a diff, with its other fields", () => {
    const input = {
      file_path: "/a.ts",
      old_string: "a\nb\n",
      new_string: "a\nc\n",
      replace_all: true,
    };
    expect(formatRows(layOutApproval(URL, createApproval(input), 80).slice(-5))).toBe(
      [
        "Edits     │ /a.ts",
        "          │ a",
        "        - │ b",
        "        + │ c",
        "Field     │ replace_all: true",
      ].join("\n"),
    );
  });
});

describe("a review", () => {
  function openReview(command, fields) {
    const review = new CallReview(
      { url: URL, profile: { role: "approver" } },
      createApproval({ command }, fields),
    );
    const readScreen = (size = SIZE) => formatRows(review.render(size));
    const typeKeys = (keys) =>
      Array.from(keys, (sequence) => {
        readScreen();
        return review.handleKey({
          sequence,
          name: { " ": "space", "\r": "return" }[sequence] ?? sequence,
        });
      }).find(Boolean);
    const readCode = () => /^Type (\d\d) to/m.exec(readScreen())?.[1];
    return { review, readScreen, typeKeys, readCode };
  }

  it("decides nothing on type-ahead, or on the previous call's code", () => {
    for (let index = 0; index < 300; index++) {
      const [first, second] = [openReview("ls"), openReview("rm -r data")];
      first.typeKeys("a");
      const code = first.readCode();
      expect(first.typeKeys(code)).toEqual({ isApproved: true });
      expect(second.typeKeys(`a${code}ay\ra\raadd\ry\r`)).toBeUndefined();
    }
  });

  it("cannot approve before the last row is displayed, and counts skipped rows", () => {
    const { typeKeys, readScreen, readCode } = openReview(`ls${"\n".repeat(99)}rm -r data`);
    typeKeys("a");
    expect(readCode()).toBeUndefined();
    expect(readScreen()).toContain("Read to the end");
    typeKeys("Ga");
    expect(readScreen()).toMatch(
      /rm -r data[^]*Type \d\d to approve.*\n64 rows have not been displayed/,
    );
  });

  it("starts again at the top after a change of width", () => {
    const { typeKeys, readScreen } = openReview("\n".repeat(99));
    typeKeys("Ga");
    expect(readScreen({ width: 70, height: 24 })).toMatch(/Rows 1-20 of.*\na approve/);
  });

  it("takes no decision once the call is settled", () => {
    const { review, typeKeys, readCode } = openReview("ls");
    typeKeys("a");
    const code = readCode();
    review.disable("No longer waiting.");
    expect(typeKeys(`${code}a`)).toBeUndefined();
    expect(readCode()).toBeUndefined();
  });
});

it("keeps a list's selection when a request arrives, and clears it when its request leaves", () => {
  const list = new InboxList();
  const updateList = (...ids) =>
    list.update(
      new Map(ids.map((checkpointId) => [checkpointId, createApproval({}, { checkpointId })])),
    );
  updateList("cp_a");
  list.moveSelection(1);
  updateList("cp_b", "cp_a");
  expect(formatRows(list.render(SIZE))).toMatch(/^> cp_a.*\n {2}cp_b/);
  updateList("cp_b");
  expect(list.selectedId).toBeUndefined();
});

it("selects an id only by a unique prefix of at least four characters", () => {
  const selectId = (prefix) =>
    selectByPrefix(["cp_abcd1", "cp_abcd2", "cp_wx_z3"], prefix, "request");
  expect(["abcd1", "cp_abcd2", "wx_z"].map(selectId)).toEqual(["cp_abcd1", "cp_abcd2", "cp_wx_z3"]);
  expect(() => selectId("abcd")).toThrow("ambiguous: cp_abcd1, cp_abcd2");
  expect(() => selectId("cp_wx")).toThrow("too short");
  expect(() => selectId("none")).toThrow("No request");
});
