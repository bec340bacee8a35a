import { mapStrings } from "../mapStrings.ts";
import type { ParsedToolCall } from "../parseToolCall.ts";
import type { FileAccess } from "../paths/FileAccessList.ts";
import { createSegmentMatcher } from "../paths/globs.ts";
import { isWithinDirectory } from "../paths/resolvePath.ts";
import { isTextTool } from "../toolFamilies.ts";

// These lists match at any position in a path, because the agent's home directory may be unknown
// and projects also contain settings files.

/** Protected from every access. */
const HOLDPOINT_PATHS = [
  ".local/share/holdpoint",
  ".local/state/holdpoint",
  ".config/holdpoint",
  "holdpoint/connection.json",
  "holdpoint/login.json",
  "library/application support/holdpoint",
  "library/preferences/holdpoint",
  "var/lib/holdpoint",
  // A service definition can hold the secret key, and decides what runs at the next start.
  ...["", "-host", "-tunnel"].map((suffix) => `.config/systemd/user/holdpoint${suffix}.service`),
  ...["server", "host", "tunnel"].map((name) => `library/launchagents/holdpoint.${name}.plist`),
  "etc/holdpoint.service.env",
];

/** Protected from writes. Outside the project also from reads, since they can hold credentials. */
const SETTINGS_FILES = [
  ".claude/settings.json",
  ".claude/settings.local.json",
  ".claude.json",
  "managed-settings.json",
  ".codex/config.toml",
  "opencode.json",
  "opencode.jsonc",
  ".pi/agent/settings.json",
  ".pi/settings.json",
];

/** Protected from writes only, because agents read their skills and instructions there. */
const EXTENSION_PATHS = [
  ".claude/hooks",
  ".claude/plugins",
  ".claude/skills/holdpoint-mod",
  ".codex/hooks.json",
  ".config/opencode",
  ".mcp.json",
  ".opencode/plugin",
  ".opencode/plugins",
  ".pi/agent/extensions",
  ".pi/extensions",
];

/** Moving or replacing one of these directories also affects the settings files in it. */
const AGENT_SETTINGS_DIRECTORY = /(?:^|\/)\.(?:claude|codex|opencode|pi(?:\/agent)?)$/;
const HOLDPOINT_VARIABLE =
  /\$\{?(?:HOLDPOINT_(?:DATA_DIR|TOKEN|SECRET_KEY)|XDG_\w{1,9}_HOME\}?\/holdpoint)/;
const AGENT_DIRECTORY_VARIABLE = /\$\{?(CLAUDE|CODEX)_(?:CONFIG_DIR|HOME)(?::-[^}]{0,64})?\}?/;
const DEFAULT_DIRECTORY_ANCESTOR = /\/\.(?:config|local(?:\/share)?)$/;
const PROSE_FIELD = /^(?:body|comment|content|description|message|prompt|summary|title)$/i;

const escapeRegex = (text: string) => text.replace(/[^\w/ ]/g, String.raw`\$&`);

/** In a shell, a leading wildcard does not match a dotfile. */
function createShellSegmentMatcher(segment: string) {
  const matchesName = createSegmentMatcher(segment);
  const excludesDotfiles = /^[*?[]/.test(segment);
  return (name: string) => !(excludesDotfiles && name.startsWith(".")) && matchesName(name);
}

/** Creates a predicate for whether a text or glob refers to one of `paths`. */
function createReferenceMatcher(paths: readonly string[]) {
  const regex = new RegExp(
    String.raw`(?<![\w.-])(?:${paths.map(escapeRegex).join("|")})(?![\w-]|\.\w)`,
    "i",
  );
  const segmentedPaths = paths.map((path) => path.toLowerCase().split("/"));
  return (text: string, isGlob = false) => {
    if (regex.test(text)) return true;
    if (!isGlob) return false;
    const segments = text.toLowerCase().split("/");
    const matchers = segments.map(createShellSegmentMatcher);
    // The first segment must match literally or start with a dot. Otherwise a bare `*` would match
    // the single-segment entries of `paths`.
    return segments.some((firstSegment, startIndex) =>
      segmentedPaths.some(
        (names) =>
          (firstSegment === names[0] || firstSegment.startsWith(".")) &&
          names.every((name, index) => matchers[startIndex + index]?.(name)),
      ),
    );
  };
}

const matchesSettingsFile = createReferenceMatcher(SETTINGS_FILES);
const matchesExtensionPath = createReferenceMatcher(EXTENSION_PATHS);

function hasMatchingField(fields: unknown, predicate: (text: string) => boolean) {
  let hasMatch = false;
  mapStrings(fields, (text, fieldName) => {
    hasMatch ||= !PROSE_FIELD.test(fieldName) && predicate(text);
    return text;
  });
  return hasMatch;
}

/**
 * Creates a predicate for whether a tool call accesses `dataDirectories` or any of the Holdpoint
 * and agent configuration that supervision depends on.
 */
export function createProtectedPathMatcher(dataDirectories: readonly string[]) {
  const matchesHoldpointPath = createReferenceMatcher([...HOLDPOINT_PATHS, ...dataDirectories]);
  const mentionsProtectedPath = (text: string) =>
    matchesHoldpointPath(text) ||
    matchesSettingsFile(text) ||
    matchesExtensionPath(text) ||
    HOLDPOINT_VARIABLE.test(text);

  function isProtectedAccess(rawPath: string, access: FileAccess, call: ParsedToolCall) {
    const { mode, isGlob, isRecursive } = access;
    const { home, projectDirectory } = call;
    const path = rawPath.replace(AGENT_DIRECTORY_VARIABLE, (_, agent) => `.${agent.toLowerCase()}`);
    if (matchesHoldpointPath(path, isGlob)) return true;
    if (mode === "list" || mode === "create") return false;
    const isSettings = matchesSettingsFile(path, isGlob);
    if (mode !== "read")
      return (
        isSettings || matchesExtensionPath(path, isGlob) || AGENT_SETTINGS_DIRECTORY.test(path)
      );
    const isInsideProject =
      projectDirectory !== undefined &&
      path === rawPath &&
      isWithinDirectory(access.realPath, call.realPaths.get(projectDirectory) ?? projectDirectory);
    if (!isInsideProject && (isSettings || (isRecursive && AGENT_SETTINGS_DIRECTORY.test(path))))
      return true;
    return (
      isRecursive &&
      (DEFAULT_DIRECTORY_ANCESTOR.test(path) ||
        [home, ...dataDirectories].some((descendant) => isWithinDirectory(descendant, path)))
    );
  }

  return (call: ParsedToolCall) => {
    const { toolName, family, fields, command = "", script, accesses } = call;
    const hasProtectedAccess = accesses.some(
      (access) =>
        isProtectedAccess(access.path, access, call) ||
        (access.realPath !== access.path && isProtectedAccess(access.realPath, access, call)),
    );
    if (hasProtectedAccess || HOLDPOINT_VARIABLE.test(command)) return true;
    // Any field of an unknown tool may be a path, or code that opens a path.
    if (family === undefined)
      return !isTextTool(toolName) && hasMatchingField(fields, mentionsProtectedPath);
    const isMentionSufficient = script?.isOpaque || call.exceedsPathLimit || mayExecuteText(call);
    return isMentionSufficient && mentionsProtectedPath(command);
  };
}

/** Whether the script may execute text that it writes to a file. */
const mayExecuteText = ({ script }: ParsedToolCall) =>
  script !== undefined &&
  script.redirectTargets.some((target) => !target.startsWith("/dev/")) &&
  script.commands.some(
    ([program = "", firstArgument = ""]) =>
      program.includes("/") ||
      (/^(?:(?:ba|z)?sh|source|\.|python[\d.]*|node|ruby|perl)$/.test(program) &&
        !firstArgument.startsWith("-")),
  );
