export const DEFAULT_ACCOUNT = "default";
