import { memo, useEffect, useRef, useState, useSyncExternalStore, type RefObject } from "react";
import { lookOf } from "./look";
import type { Desk } from "./model/desk";
import { indices, type Range } from "./model/text";
import { startOf, type Unit } from "./model/units";

const lit = new WeakMap<Desk, Range & { version: number }>();

/** Whether the cursor, a selection or a pick lights something up in these tokens. */
function isLit(desk: Desk, range: Range): boolean {
  if (lit.get(desk)?.version !== desk.version) {
    const { spans, record } = desk.unit;
    const picked = desk.prompt?.kind === "pick" ? desk.units.at(desk.prompt.at).spans : [];
    const places = [...spans, ...picked, ...(record.antecedent ?? [])].map(([start]) => start);
    const tokens = [...places, desk.anchor ?? desk.cursor].map((at) => desk.text.tokenAt(at));
    lit.set(desk, {
      version: desk.version,
      first: Math.min(...tokens),
      end: Math.max(...tokens) + 1,
    });
  }
  const { first, end } = lit.get(desk)!;
  return first < range.end && end > range.first;
}

export const PASSAGE = 4; // paragraphs

interface PassageProps {
  desk: Desk;
  first: number;
  scroller: RefObject<HTMLElement | null>;
}

/** The browser checks every watched element in every frame, so paragraphs are watched in runs. */
export const Passage = memo(function Passage({ desk, first, scroller }: PassageProps) {
  const element = useRef<HTMLDivElement>(null);
  const [isNear, setNear] = useState(false);
  useEffect(() => {
    const options = { root: scroller.current, rootMargin: "200px" };
    const observer = new IntersectionObserver(
      (all) => setNear(all.at(-1)!.isIntersecting),
      options,
    );
    observer.observe(element.current!);
    return () => observer.disconnect();
  }, [scroller]);
  return (
    <div ref={element} className="passage">
      {indices({ first, end: first + PASSAGE }).map((block) => (
        <Paragraph key={block} desk={desk} block={block} isNear={isNear} />
      ))}
    </div>
  );
});

/** Plain text, until it is near the screen or holds the cursor. */
const Paragraph = memo(function Paragraph(props: { desk: Desk; block: number; isNear: boolean }) {
  const { desk, block, isNear } = props;
  const text = useSyncExternalStore(desk.subscribe, () => desk.text);
  const range = text.blocks[block];
  const isLive = useSyncExternalStore(
    desk.subscribe,
    () => !!range && desk.hasRead && (isNear || isLit(desk, range)),
  );
  if (!range) return null;
  const sentences = {
    first: text.sentenceOf(range.first),
    end: text.sentenceOf(range.end - 1) + 1,
  };
  return (
    <p dir={range.direction}>
      {isLive
        ? indices(sentences).map((number) => <Sentence key={number} desk={desk} number={number} />)
        : text.slice(text.span(range.first)[0], text.span(range.end - 1)[1])}
    </p>
  );
});

const Sentence = memo(function Sentence({ desk, number }: { desk: Desk; number: number }) {
  useSyncExternalStore(desk.subscribe, () =>
    isLit(desk, desk.text.sentence(number))
      ? desk.version
      : `${desk.loads} ${desk.units.revisions[number]}`,
  );
  const { text, units, prompt } = desk;
  const range = text.sentence(number);
  if (range.first === range.end) return null; // it has just been joined to the one before
  const current = desk.unit;
  const highlights: [string, Set<number>][] = [
    ["current", new Set([startOf(current)])],
    ["selected", new Set(desk.anchor === null ? [] : desk.selection.map(startOf))],
    ["picked", new Set(prompt?.kind === "pick" ? [prompt.at] : [])],
    ["antecedent", new Set(current.record.antecedent?.map(([start]) => start))],
  ];
  const lightsOf = (unit: Unit) =>
    highlights.filter(([, starts]) => starts.has(startOf(unit))).map(([name]) => name);
  const pieces = indices(range).flatMap((token) => units.inToken(token));
  const ends = [text.span(range.first)[0], ...pieces.map(({ span }) => span[1])];
  const drawn = pieces.flatMap(({ span: [start, end], unit }, n) => {
    const { classes, sign } = lookOf(desk, unit, start);
    return [
      text.slice(ends[n]!, start),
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
  return [
    ...drawn,
    text.slice(ends.at(-1)!, text.tokens.starts[range.end] ?? text.span(range.end - 1)[1]),
  ];
});
