import { QrCode } from "../ui/QrCode.tsx";

export const TelegramLink = ({ url, label }: { url: string; label: string }) => (
  <>
    <QrCode text={url} label={label} />
    <a href={url} target="_blank" rel="noreferrer" className="button">
      Open Telegram
    </a>
  </>
);
