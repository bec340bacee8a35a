import { isLiteralValue, isRandom, isStandaloneSecret, SHELL_INERT_VALUE } from "./secretValues.ts";
import { listMatches, type TextSpan } from "./TextSpan.ts";

const pattern = String.raw;

const QUOTE = pattern`\\?["']`;

/** Whether `password` is what a service expects when the user name is the token. */
export const isPlaceholderPassword = (password: string) =>
  /^(?:x-oauth-basic|api_token|x|)$/i.test(password);

/** Returns the span of the secret half of `user:password`, which starts at `index`. */
function findCredentialSpan(user: string, password: string, index: number): TextSpan[] {
  const passwordIndex = index + user.length + 1;
  if (isPlaceholderPassword(password)) {
    if (user && (password.length > 1 || isStandaloneSecret(user)))
      return [[index, index + user.length]];
    if (password === "") return [];
  }
  return [[passwordIndex, passwordIndex + password.length]];
}

// Also matches a single slash after the scheme, which results from normalizing a URL as a path.
const URL_CREDENTIALS =
  /(:\/\/?)([\w.~%+-]{0,256})(?::((?:[\p{L}\p{N}_.~%+=:,^*!@-]|\$[$\d!]){0,1024}))?(?=@)/gu;

function findUrlCredentials(text: string): TextSpan[] {
  if (!text.includes("@")) return [];
  return listMatches(URL_CREDENTIALS, text).flatMap(
    ({ 1: slashes = "", 2: user = "", 3: password, index }): TextSpan[] => {
      const userIndex = index + slashes.length;
      if (password !== undefined) return findCredentialSpan(user, password, userIndex);
      const isToken = /^[A-Za-z\d]{32,}$/.test(user) || isRandom(user);
      return isToken && slashes === "://" ? [[userIndex, userIndex + user.length]] : [];
    },
  );
}

interface Detector {
  /** `regex` can match only a text that contains one of these, in any case. */
  readonly keywords: readonly string[];
  /** The only capture group is the secret, and it ends the match. */
  readonly regex: RegExp;
  readonly isSecret?: (value: string) => boolean;
}

const createRegex = (source: string) => new RegExp(source, "giu");

const DETECTORS: readonly Detector[] = [
  {
    keywords: ["hooks", "telegram"],
    regex:
      /(?:hooks\.slack\.com\/(?:services|triggers|workflows)\/(?:\w{1,32}\/){2,3}|discord(?:app)?\.com\/api\/(?:v\d{1,2}\/)?webhooks\/\d{1,32}\/|api\.telegram\.org\/bot\d{1,16}:)([\w-]{16,256})/g,
  },
  {
    keywords: ["key=", "sig=", "ture="],
    regex: createRegex(pattern`[?&](?:key|sig|[\w-]{0,8}signature)=(${SHELL_INERT_VALUE})`),
    isSecret: isStandaloneSecret,
  },
  {
    keywords: ["kie: ", "bearer", "zation"],
    regex: createRegex(
      pattern`(?:cookie: [\w.-]{1,64}=|bearer(?<=\bbearer)\\? {1,8}|authorization: {0,8}(?:(?:basic|bearer|[a-z-]{0,16}(?:token|key)) )?)(${SHELL_INERT_VALUE})`,
    ),
    isSecret: isStandaloneSecret,
  },
  {
    keywords: ["zation"],
    regex: createRegex(
      pattern`authorization(?<=["']authorization)(?:${QUOTE})?: {0,8}(?:${QUOTE})?(?:bearer|basic|token) (${SHELL_INERT_VALUE})`,
    ),
    isSecret: isLiteralValue,
  },
  {
    keywords: ["word '", "by '"],
    regex: createRegex(pattern`(?:password|identified by) '(${SHELL_INERT_VALUE})(?=')`),
    isSecret: isStandaloneSecret,
  },
  // The private parameters of a JSON Web Key.
  { keywords: ['"kty'], regex: /"(?:[dpqk]|dp|dq|qi)\\?": ?\\?"([\w-]{22,2048})/g },
];

/** V8 skips through a text in steps of the shortest keyword's length. */
const KEYWORD = new RegExp(DETECTORS.flatMap(({ keywords }) => keywords).join("|"), "gi");

/** Returns the spans of the credentials in URLs, HTTP headers, SQL statements and JSON Web Keys. */
export function findProtocolSecrets(text: string): TextSpan[] {
  const keywords = new Set(listMatches(KEYWORD, text).map(([keyword]) => keyword.toLowerCase()));
  if (keywords.size === 0) return findUrlCredentials(text);
  return DETECTORS.filter((detector) => detector.keywords.some((keyword) => keywords.has(keyword)))
    .flatMap(({ regex, isSecret = () => true }) =>
      listMatches(regex, text).flatMap(({ 0: matchedText, 1: value = "", index }): TextSpan[] => {
        const end = index + matchedText.length;
        // A value followed by `(` is a function name.
        return text[end] !== "(" && isSecret(value) ? [[end - value.length, end]] : [];
      }),
    )
    .concat(findUrlCredentials(text));
}
