import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Delivery, DeliveryDocument } from "../api/generated";
import { useApi } from "../api/queries";
import { FileContent } from "../artifacts/FileContent";
import { DocumentList, DocumentText } from "../board/Records";
import { Loaded } from "../ui/Note";

export function Documents({ delivery: { documents, folder } }: { delivery: Delivery }) {
  const { t } = useTranslation();
  const [picked, setPicked] = useState("");
  const shown = documents.find(({ name }) => name === picked) ?? documents[0];
  if (!shown) return <p className="muted">{t("board.noDocuments")}</p>;
  return (
    <>
      <p className="hint mono wrap">{folder}</p>
      <DocumentList documents={documents} shown={shown.name} onPick={setPicked} />
      <Document document={shown} />
    </>
  );
}

export function Document({ document: { name, hash, size } }: { document: DeliveryDocument }) {
  const file = { path: name, hash, size };
  return (
    <div className="card padded" data-testid="delivery-document">
      <Loaded query={useApi("Preview", [file], { staleTime: Infinity })}>
        {({ kind, text }) =>
          kind === "text" ? <DocumentText name={name} text={text} /> : <FileContent file={file} source={false} />
        }
      </Loaded>
    </div>
  );
}
