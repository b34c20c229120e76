import "./settings.css";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useApi } from "../api/queries";
import { Loaded } from "../ui/Note";
import { Page } from "../ui/Page";
import { Tabs } from "../ui/Tabs";
import { Agents } from "./Agents";
import { Appearance } from "./Appearance";
import { Guards } from "./Guards";
import { Prices } from "./Prices";
import { ProjectSettings } from "./ProjectSettings";

const parts = ["agents", "guards", "prices", "project", "appearance"] as const;

export function SettingsPage() {
  const { t } = useTranslation();
  const [part, setPart] = useState<(typeof parts)[number]>("agents");
  const settings = useApi("Settings", []);
  return (
    <Page title={t("nav.settings")}>
      <Tabs tabs={parts.map((part) => [part, t(`settings.${part}`)])} selected={part} onSelect={setPart}>
        <div className="scroll">
          <div className="sections settings">
            {part === "agents" && <Loaded query={settings}>{(config) => <Agents config={config} />}</Loaded>}
            {part === "guards" && <Loaded query={settings}>{({ guards }) => <Guards saved={guards} />}</Loaded>}
            {part === "prices" && <Loaded query={settings}>{(config) => <Prices config={config} />}</Loaded>}
            {part === "project" && <ProjectSettings />}
            {part === "appearance" && <Appearance />}
          </div>
        </div>
      </Tabs>
    </Page>
  );
}
