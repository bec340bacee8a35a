import { Result, SemVer } from "effect";

/** The release that Holdpoint downloads. */
export const PINNED_NATS_VERSION = "2.15.4";

/** Older servers have known data loss bugs: 2.12 can lose a stream, and 2.10 ignores fsync errors. */
export const MINIMUM_SUPPORTED_NATS_VERSION = "2.14.0";

/** Older servers cannot fsync before acknowledging, and race on compare-and-set in a cluster. */
export const MINIMUM_COMPATIBLE_NATS_VERSION = "2.10.27";

const isAtLeast = (version: string, minimumVersion: string) =>
  Result.match(SemVer.parse(version), {
    onFailure: () => false,
    onSuccess: (parsedVersion) =>
      SemVer.isGreaterThanOrEqualTo(parsedVersion, SemVer.parseUnsafe(minimumVersion)),
  });

export const isSupportedNatsVersion = (version: string) =>
  isAtLeast(version, MINIMUM_SUPPORTED_NATS_VERSION);

/** Returns whether Holdpoint can run on `version` at all. */
export const isCompatibleNatsVersion = (version: string) =>
  isAtLeast(version, MINIMUM_COMPATIBLE_NATS_VERSION);

/** Returns whether `version` syncs a stream once for a whole atomic batch. */
export const canCoalesceBatchSyncs = (version: string) => isAtLeast(version, "2.15.0");

export const formatUnsupportedVersion = (version: string) =>
  `nats-server ${version} is unsupported, because versions before ${MINIMUM_SUPPORTED_NATS_VERSION} can lose acknowledged writes`;
