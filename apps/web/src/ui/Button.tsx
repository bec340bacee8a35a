import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

interface ButtonProps extends ComponentProps<"button"> {
  variant?: "primary" | "danger" | "quiet";
  icon?: LucideIcon;
}

export const Button = ({ variant, icon: Icon, children, ...props }: ButtonProps) => (
  <button type="button" className="button" data-variant={variant} {...props}>
    {Icon && <Icon />}
    {children}
  </button>
);

export const IconButton = ({ label, ...props }: ButtonProps & { label: string }) => (
  <Button className="button icon" variant="quiet" aria-label={label} title={label} {...props} />
);
