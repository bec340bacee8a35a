import { useApiQuery } from "../api/useApiQuery.ts";
import { Button } from "../ui/Button.tsx";
import { Form } from "../ui/Form.tsx";

const startSignIn = async () => (await import("./ssoFlow.tsx")).startSso("POST /v1/sso/sign-in");

/** Renders nothing unless the server has a provider. */
export function SsoSignInButton() {
  const label = useApiQuery("GET /v1/sso/provider").data?.label;
  return (
    label && (
      <Form onSubmit={startSignIn}>
        <Button type="submit" variant="primary">
          Sign in with {label}
        </Button>
      </Form>
    )
  );
}
