import { crc32 } from "node:zlib";

/** The leading newline ends a line that a crash or a full disk left incomplete. */
export const formatChecksummedLine = (text: string, seed = 0) => `\n${crc32(text, seed)} ${text}`;

/** Returns the text of `line`, or undefined if it is incomplete, corrupt or has another `seed`. */
export function parseChecksummedLine(line: string, seed = 0) {
  const textStart = line.indexOf(" ") + 1;
  const text = line.slice(textStart);
  return textStart > 0 && line.slice(0, textStart - 1) === String(crc32(text, seed))
    ? text
    : undefined;
}
