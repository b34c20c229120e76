import { t } from "i18next";
import { CircleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Note";

/** Keeps a page that throws from taking the whole window with it. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError = (error: Error) => ({ error });

  render() {
    if (!this.state.error) return this.props.children;
    return (
      <Empty icon={CircleAlert} title={t("nav.crashed")}>
        {this.state.error.message}
        <Button className="more" onClick={() => location.reload()}>
          {t("nav.reload")}
        </Button>
      </Empty>
    );
  }
}
