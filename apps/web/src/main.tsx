import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { navigate } from "wouter/use-browser-location";
import { redeemSignInLink } from "./account/signIn.ts";
import { queryClient } from "./api/api.ts";
import { App } from "./app/App.tsx";
import { installPressGuard } from "./ui/installPressGuard.ts";
import "@fontsource-variable/inter/wght.css";
import "./styles/index.css";

installPressGuard();
// A tapped notification also sets the path of the sign-in screen, which opens it after the sign-in.
navigator.serviceWorker?.addEventListener("message", ({ data }) => navigate(data.path));
void redeemSignInLink().then((linkError) =>
  createRoot(document.getElementById("app") ?? document.body).render(
    <QueryClientProvider client={queryClient}>
      <App linkError={linkError} />
    </QueryClientProvider>,
  ),
);
