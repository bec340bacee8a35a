/** Replaces an alert's content while its recipient's single sign-on is expired. */
export const EXPIRED_SIGN_ON_ALERT = {
  title: "Holdpoint needs your attention",
  body: "Your single sign-on has expired. Sign in again to see this alert.",
};
