export const MAX_APPROVAL_COUNT = 20;
export const MAX_ESCALATION_STEPS = 5;
/** 28 days, which is less than the age at which every pending checkpoint expires. */
export const MAX_TIMEOUT_SECONDS = 28 * 86_400;
