export const isAlertDismissed = (id: string) => localStorage.getItem(`dismissed:${id}`) !== null;

export const dismissAlert = (id: string) => localStorage.setItem(`dismissed:${id}`, "true");
