const MIN_PREFIX_LENGTH = 4;
const SHORT_ID_LENGTH = 8;

const removeTypePrefix = (id: string) => id.replace(/^(?:cp|rule)_/, "");

/** Abbreviates `id` to a prefix that is very unlikely to match another id. */
export const abbreviateId = (id: string) =>
  id.slice(0, id.length - removeTypePrefix(id).length + SHORT_ID_LENGTH);

/** Returns the only one of `ids` that starts with `prefix`, in which a type such as `cp_` is optional. */
export function selectByPrefix(ids: Iterable<string>, prefix: string, noun: string) {
  if (removeTypePrefix(prefix).length < MIN_PREFIX_LENGTH)
    throw new Error(
      `"${prefix}" is too short. Give at least ${MIN_PREFIX_LENGTH} characters of the id.`,
    );
  const [match, ...otherMatches] = [...new Set(ids)].filter(
    (id) => id.startsWith(prefix) || removeTypePrefix(id).startsWith(prefix),
  );
  if (!match) throw new Error(`No ${noun} has an id that starts with "${prefix}".`);
  if (otherMatches.length > 0)
    throw new Error(`"${prefix}" is ambiguous: ${[match, ...otherMatches].join(", ")}.`);
  return match;
}
