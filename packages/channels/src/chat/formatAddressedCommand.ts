/**
 * Formats `command` as a user must type it in a shared chat. `botName` is the name that the driver's
 * `identify` returned.
 */
export function formatAddressedCommand(service: string, botName: string, command: string) {
  const [mention] = botName.split(" ");
  return service === "telegram"
    ? command.replace(/^\w+/, (verb) => `/${verb}${mention}`)
    : `${mention} ${command}`;
}
