import { memo, useEffect, useRef, useState, useSyncExternalStore, type MouseEvent } from "react";
import type { Desk } from "./model/desk";
import { completePick } from "./model/keys";
import { indices } from "./model/text";
import { startOf, type Unit } from "./model/units";
import { lookOf } from "./look";

/** The text. Only the paragraphs near the screen are drawn word by word. */
export function Reader({ desk }: { desk: Desk }) {
  const text = useSyncExternalStore(desk.subscribe, () => desk.text);
  const scroller = useRef<HTMLDivElement>(null);
  const [near, setNear] = useState<ReadonlySet<number>>(new Set());

  useEffect(() => {
    const root = scroller.current!;
    const inView = new Set<number>();
    const observer = new IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting } of entries) {
          inView[isIntersecting ? "add" : "delete"](Number((target as HTMLElement).dataset.block));
        }
        setNear(new Set(inView));
      },
      { root, rootMargin: "400px" },
    );
    root.querySelectorAll("[data-block]").forEach((block) => observer.observe(block));
    return () => observer.disconnect();
  }, [text]);

  useEffect(() => {
    const root = scroller.current!;
    desk.connect({
      isOnScreen(token) {
        const word = root.querySelector(`[data-at="${desk.text.span(token)[0]}"]`);
        const [box, frame] = [word?.getBoundingClientRect(), root.getBoundingClientRect()];
        return !!box && box.top >= frame.top && box.bottom <= frame.bottom;
      },
    });
    let followed: number | undefined;
    function follow() {
      const place = desk.prompt?.kind === "pick" ? desk.prompt.at : desk.cursor;
      if (!desk.hasRead || place === followed) return;
      followed = place;
      requestAnimationFrame(() => keepInView(root));
    }
    follow();
    return desk.subscribe(follow);
  }, [desk]);

  function onClick(event: MouseEvent) {
    const place = (event.target as HTMLElement).dataset.at;
    const isCopying = !event.shiftKey && getSelection()?.isCollapsed === false;
    if (place === undefined || isCopying) return;
    getSelection()?.removeAllRanges();
    desk.act(() => pointAt(desk, startOf(desk.units.at(Number(place))), event.shiftKey));
  }

  return (
    <div className="reader" ref={scroller} tabIndex={0} role="region" aria-label="The text">
      <article onClick={onClick}>
        {text.blocks.map((_, block) => (
          <Paragraph key={block} desk={desk} block={block} isNear={near.has(block)} />
        ))}
      </article>
    </div>
  );
}

function pointAt(desk: Desk, start: number, extend: boolean) {
  if (desk.prompt?.kind === "pick") return completePick(desk, desk.prompt.purpose, start);
  const anchor = desk.anchor ?? startOf(desk.unit);
  desk.ask();
  desk.moveTo(start);
  if (extend && anchor !== start) desk.anchor = anchor;
}

/** The page moves seldom, and far: a line that crept upwards with every key would tire the eye. */
function keepInView(root: HTMLElement) {
  const word = root.querySelector(".picked") ?? root.querySelector(".current");
  if (!word) return;
  const [box, frame] = [word.getBoundingClientRect(), root.getBoundingClientRect()];
  const place = (box.top - frame.top) / frame.height;
  if (place < 0.05 || place > 0.68) root.scrollBy(0, (place - 0.25) * frame.height);
}

/** The tokens from the first to the last that the cursor, a selection or a pick lights up. */
function litTokens(desk: Desk): [number, number] {
  const { spans, record } = desk.unit;
  const picked = desk.prompt?.kind === "pick" ? desk.units.at(desk.prompt.at).spans : [];
  const places = [...spans, ...picked, ...(record.antecedent ?? [])].map(([start]) => start);
  const tokens = [...places, desk.anchor ?? desk.cursor].map((at) => desk.text.tokenAt(at));
  return [Math.min(...tokens), Math.max(...tokens)];
}

const lit = new WeakMap<Desk, { version: number; tokens: [number, number] }>();

/** Changes whenever the paragraph must be drawn again. Empty while plain text will do. */
function stampOf(desk: Desk, block: number, isNear: boolean): string {
  if (lit.get(desk)?.version !== desk.version) {
    lit.set(desk, { version: desk.version, tokens: litTokens(desk) });
  }
  const [low, high] = lit.get(desk)!.tokens;
  const range = desk.text.blocks[block];
  if (!range || !desk.hasRead) return "";
  if (low < range.end && high >= range.first) return `lit ${desk.version}`;
  return isNear ? `${desk.loads} ${desk.units.revisions[block]}` : "";
}

const Paragraph = memo(function Paragraph(props: { desk: Desk; block: number; isNear: boolean }) {
  const { desk, block, isNear } = props;
  const stamp = useSyncExternalStore(desk.subscribe, () => stampOf(desk, block, isNear));
  const { text } = desk;
  const range = text.blocks[block];
  if (!range) return null;
  return (
    <p data-block={block} dir={range.direction}>
      {stamp
        ? wordsOf(desk, block)
        : text.slice(text.span(range.first)[0], text.span(range.end - 1)[1])}
    </p>
  );
});

function wordsOf(desk: Desk, block: number) {
  const { text, units, prompt } = desk;
  const range = text.blocks[block]!;
  const current = desk.unit;
  const highlights: [string, Set<number>][] = [
    ["current", new Set([startOf(current)])],
    ["selected", new Set(desk.anchor === null ? [] : desk.selection.map(startOf))],
    ["picked", new Set(prompt?.kind === "pick" ? [prompt.at] : [])],
    ["antecedent", new Set(current.record.antecedent?.map(([start]) => start))],
  ];
  const lightsOf = (unit: Unit) =>
    highlights.filter(([, starts]) => starts.has(startOf(unit))).map(([name]) => name);
  let at = text.span(range.first)[0];
  const pieces = indices(range).flatMap((token) => units.inToken(token));
  const drawn = pieces.flatMap(({ span: [start, end], unit }) => {
    const gap = text.slice(at, start);
    const { classes, sign } = lookOf(desk, unit, start);
    at = end;
    return [
      gap,
      <span
        key={start}
        data-at={start}
        data-sign={sign}
        className={[...classes, ...lightsOf(unit)].join(" ")}
      >
        {text.slice(start, end)}
      </span>,
    ];
  });
  return [...drawn, text.slice(at, text.span(range.end - 1)[1])];
}
