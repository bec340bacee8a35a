import type { DeviceHealth } from "@holdpoint/contract/account/device/DevicesApi";
import { createNotFoundError, createApiError } from "@holdpoint/contract/core/ApiError";
import { hashCanonicalJson } from "../../core/digest.ts";
import { HOUR_MS } from "../../core/durations.ts";
import { acceptCommand, type Aggregate, type Command } from "../../core/entity.ts";
import {
  canAuthenticate,
  CredentialKind,
  isRevokedByExpiry,
} from "../credential/credentialMachine.ts";
import { type DeviceEvent, DeviceKind, type DeviceProfile } from "./deviceMachine.ts";

const MAX_DEVICES_PER_MEMBER = 200;

/** An app registers on every launch. An unchanged profile is recorded at most this often. */
const LAST_SEEN_RESOLUTION_MS = HOUR_MS;

/**
 * Lists the devices whose credential is valid at `at`, or ended with a single sign-on. A device with
 * no `credentialId` is listed while its member has a valid credential that could have registered it.
 */
export function listSignedInDevices(account: Aggregate, at: number) {
  const credentials = account
    .listUnsettled(CredentialKind)
    .filter((credential) => canAuthenticate(credential, at));
  const credentialIds = new Set(credentials.map(({ id }) => id));
  return account
    .listUnsettled(DeviceKind)
    .filter(({ state: { context: device } }) =>
      device.credentialId
        ? credentialIds.has(device.credentialId) ||
          isRevokedByExpiry(account.get(CredentialKind, device.credentialId))
        : credentials.some(
            ({ state: { context } }) =>
              context.memberId === device.memberId && context.createdAt <= device.seenAt,
          ),
    );
}

export const registerDevice =
  (id: string, profile: DeviceProfile, credentialId: string): Command<void> =>
  (account, { at, by }) => {
    const deviceState = account.get(DeviceKind, id)?.state;
    if (deviceState?.value === "active") {
      const isUnchanged =
        deviceState.context.credentialId === credentialId &&
        hashCanonicalJson(deviceState.context.profile) === hashCanonicalJson(profile);
      if (isUnchanged && at - deviceState.context.seenAt < LAST_SEEN_RESOLUTION_MS)
        return acceptCommand(undefined);
    } else {
      const memberDevices = listSignedInDevices(account, at).filter(
        ({ state }) => state.context.memberId === by.id,
      );
      if (memberDevices.length >= MAX_DEVICES_PER_MEMBER) {
        return createApiError(
          "conflict",
          `The limit of ${MAX_DEVICES_PER_MEMBER} devices per member is reached.`,
        );
      }
    }
    const event: DeviceEvent = { type: "device.registered", id, profile, credentialId };
    return acceptCommand(undefined, event);
  };

export const reportDeviceHealth =
  (id: string, health: DeviceHealth): Command<void> =>
  (account, { by }) => {
    const deviceState = account.get(DeviceKind, id)?.state;
    if (deviceState?.value !== "active" || deviceState.context.memberId !== by.id)
      return createNotFoundError("device", id);
    const event: DeviceEvent = { type: "device.checked", id, health };
    const isUnchanged =
      hashCanonicalJson(deviceState.context.health ?? {}) === hashCanonicalJson(health);
    return isUnchanged ? acceptCommand(undefined) : acceptCommand(undefined, event);
  };

export const removeDevice =
  (id: string, canRemoveAny: boolean): Command<void> =>
  (account, { by }) => {
    const deviceState = account.get(DeviceKind, id)?.state;
    if (!deviceState || (!canRemoveAny && deviceState.context.memberId !== by.id))
      return createNotFoundError("device", id);
    const event: DeviceEvent = { type: "device.removed", id };
    return deviceState.value === "active"
      ? acceptCommand(undefined, event)
      : acceptCommand(undefined);
  };
