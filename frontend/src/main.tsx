import "@fontsource-variable/inter";
import "./ui/theme.css";
import "./ui/ui.css";
import "./i18n";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { transport } from "./api/client";
import { queryClient, refreshLive } from "./api/queries";
import { App } from "./shell/App";
import { keepPageOnDrop } from "./shell/drops";
import { shareLanguage } from "./shell/language";
import { preloadModules } from "./shell/modules";
import { applyTheme } from "./shell/theme";

applyTheme();
shareLanguage();
transport.listen(refreshLive);
setTimeout(preloadModules, 1000); // once the first screen is up
keepPageOnDrop();

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
