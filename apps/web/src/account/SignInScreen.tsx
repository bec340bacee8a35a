import { PasskeySignInButton } from "../passkey/PasskeySignInButton.tsx";
import { SsoSignInButton } from "../sso/SsoSignInButton.tsx";
import { Button } from "../ui/Button.tsx";
import { CopyableText } from "../ui/CopyableText.tsx";
import { TextField, noAutocorrectProps } from "../ui/fields.tsx";
import { Form } from "../ui/Form.tsx";
import { ErrorAlert } from "../ui/QueryBoundary.tsx";
import { AuthLayout } from "./AuthLayout.tsx";
import { signIn } from "./signIn.ts";

export const SignInScreen = ({ linkError }: { linkError: Error | null }) => (
  <AuthLayout title="Sign in">
    <ErrorAlert error={linkError} />
    <SsoSignInButton />
    <Form
      onSubmit={({ secret = "" }) => signIn(secret)}
      footer={
        <Button type="submit" variant="primary">
          Sign in
        </Button>
      }
    >
      <TextField
        name="secret"
        label="Code or link"
        required
        {...noAutocorrectProps}
        hint="Get a code from Settings, Devices in a browser that is signed in."
      />
    </Form>
    <PasskeySignInButton />
    <p className="muted small">
      Or ask an owner for a new link. On the server itself, this prints one. After the first
      sign-in, it needs a signed-in owner or a recovery code:
    </p>
    <CopyableText text="holdpoint sign-in" />
  </AuthLayout>
);
