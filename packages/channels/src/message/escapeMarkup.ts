/** Telegram's HTML and Slack's text both reserve exactly these three characters. */
export const escapeMarkup = (text: string) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
