import "./settings.css";
import { useTranslation } from "react-i18next";
import { useApi } from "../api/queries";
import { links } from "../shell/route";
import { Loaded } from "../ui/Note";
import { Page } from "../ui/Page";
import { Tabs } from "../ui/Tabs";
import { Agents } from "./Agents";
import { Appearance } from "./Appearance";
import { Budgets } from "./Budgets";
import { Guards } from "./Guards";
import { Prices } from "./Prices";
import { ProjectSettings } from "./ProjectSettings";
import { settingsParts } from "./parts";
import { Storage } from "./Storage";
import { Teams } from "./Teams";

export function SettingsPage({ id }: { id: string }) {
  const { t } = useTranslation();
  const part = settingsParts.find((part) => part === id) ?? "agents";
  const settings = useApi("Settings", []);
  const forms = { agents: Agents, budgets: Budgets, guards: Guards, prices: Prices, storage: Storage, teams: Teams };
  const Form = part !== "project" && part !== "appearance" && forms[part];
  return (
    <Page title={t("nav.settings")}>
      <Tabs
        tabs={settingsParts.map((part) => [part, t(`settings.${part}`)])}
        selected={part}
        onSelect={(part) => location.replace(`${links.settings}/${part}`)}
      >
        <div className="scroll">
          <div className="sections settings">
            {Form && <Loaded query={settings}>{(config) => <Form config={config} />}</Loaded>}
            {part === "project" && <ProjectSettings />}
            {part === "appearance" && <Appearance />}
          </div>
        </div>
      </Tabs>
    </Page>
  );
}
