import { expect, test } from "vitest";
import { Text } from "./text";

const CHARACTERS = ["a", "é", "\u0301", "🙂", "𝒳", "ש", "时"];

function textOf(words: string[], gaps: string[], sentences = [0]) {
  const [starts, ends] = [[] as number[], [] as number[]];
  let source = "";
  words.forEach((word, n) => {
    source += gaps[n % gaps.length];
    starts.push([...source].length);
    source += word;
    ends.push([...source].length);
  });
  const [pos, units] = [words.map(() => "X"), words.map((_, n) => n)];
  return new Text(source, { starts, ends, lemmas: words, pos, units, sentences });
}

test("offsets in code points give back every word", () => {
  let seed = 1;
  const below = (limit: number) => (seed = (seed * 48271) % 2147483647) % limit;
  const word = () => Array.from({ length: 1 + below(4) }, () => CHARACTERS[below(7)]).join("");
  for (let round = 0; round < 100; round += 1) {
    const words = Array.from({ length: 1 + below(20) }, word);
    const text = textOf(words, [" ", "", "\n"]);
    expect(words.map((_, token) => text.form(token))).toEqual(words);
    expect(words.map((_, token) => text.tokenAt(text.span(token)[1] - 1))).toEqual(
      text.tokens.units,
    );
  }
});

test("a line end parts paragraphs, unless lines also end inside sentences", () => {
  const words = ["a", "b", "c", "d"];
  expect(textOf(words, ["\n", " "], [0, 2]).blocks).toHaveLength(2);
  expect(textOf(words, ["\n"], [0, 2]).blocks).toHaveLength(1);
});
