import type { JSX } from "preact";

/** Text with `code` and **bold** marked as in Markdown. */
export function Inline({ text }: { text: string }): JSX.Element {
  const pieces = text.split(/(`[^`]+`|\*\*[^*]+\*\*)/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    return piece.startsWith("`") ? (
      <code key={index}>{piece.slice(1, -1)}</code>
    ) : (
      <b key={index}>{piece.slice(2, -2)}</b>
    );
  });
  return <>{pieces}</>;
}

export function Prose({ paragraphs }: { paragraphs: readonly string[] }): JSX.Element {
  return (
    <>
      {paragraphs.map((text) => (
        <p key={text}>
          <Inline text={text} />
        </p>
      ))}
    </>
  );
}
