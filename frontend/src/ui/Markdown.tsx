import "./markdown.css";
import { ImageOff } from "lucide-react";
import { type ComponentProps, memo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { PlainText } from "./PlainText";

/** Parsing more than this would hold up the page, so it is shown as it was written. */
const maxParsed = 100_000;

const outward = (url: string) => (/^(https?:\/\/|mailto:)/i.test(url) ? url : undefined);

function Link({ href, children }: ComponentProps<"a">) {
  if (!href) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

const components: Components = {
  a: Link,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label={checked ? "[x]" : "[ ]"} />,
  img: ({ src, alt }) => (
    <span className="badge" title={src}>
      <ImageOff />
      {alt || src}
    </span>
  ),
};

/** What an agent wrote. HTML stays text, images are never fetched, and links lead only out of Baton. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  if (text.length > maxParsed) return <PlainText text={text} />;
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={components} urlTransform={outward}>
        {text}
      </ReactMarkdown>
    </div>
  );
});
