// Annotates the open text with key presses, going only by what the page shows.
async ({ keys, sentenceStarts, firsts, way }) => {
  const all = (selector) => [...document.querySelectorAll(`.reader ${selector}`)];
  const at = (word) => Number(word.dataset.at);
  const current = () => at(all(".current")[0]);
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const isFinished = () => document.querySelector(".notice.finished");
  const result = { presses: 0, senseKeys: [], withoutSenses: 0 };
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;

  async function press(key, shiftKey = false) {
    if ((result.presses += 1) > 20_000) throw new Error(`Stuck at ${current()}`);
    document.body.dispatchEvent(
      new KeyboardEvent("keydown", {
        key,
        shiftKey,
        bubbles: true,
        code: /\d/.test(key) ? `Digit${key}` : "",
      }),
    );
    await null;
  }

  /** One drawn from all the word's senses alike, though real ones are mostly among the first. */
  async function pickSense() {
    const more = /\/(\d+)\)/.exec(document.querySelector(".senses .row").textContent);
    const sense = below(
      Number(more?.[1] ?? document.querySelectorAll(".sense:not(.remembered)").length),
    );
    const size = document.querySelectorAll(".sense:not(.remembered)").length;
    for (let page = size; page <= sense; page += size) await press("0");
    await press(String((sense % size) + 1));
  }

  async function judge() {
    if (new Set(all(".current").map((word) => keys[at(word)])).size > 1) await press("s");
    const [key, before] = [keys[current()] ?? " ", result.presses];
    const withSenses = way === "senses" && (key === "m" || key === "b");
    while (
      withSenses &&
      document.querySelector(".senses").textContent.includes("Looking the word up")
    )
      await frame();
    const hasSenses = withSenses && document.querySelector(".sense");
    if (hasSenses) await pickSense();
    if (hasSenses && !document.querySelector(".remembered")) await pickSense();
    await press(key);
    if (key === "i") await press("Escape"); // the corpus does not say what it stands for
    if (hasSenses) result.senseKeys.push(result.presses - before);
    else if (withSenses) result.withoutSenses += 1;
  }

  async function correctAndConfirm() {
    const number = sentenceStarts.findLastIndex((start) => start <= current());
    const [from, to] = [sentenceStarts[number], sentenceStarts[number + 1] ?? Infinity];
    const unseen = () =>
      all("[data-at]:not(.judged)").filter(
        (w) => from <= at(w) && at(w) < to && /[\p{L}\p{N}]/u.test(w.textContent),
      );
    for (;;) {
      const words = unseen();
      const isPart = (word) => word.matches(".joined") && at(word) in firsts;
      const shown = (word) =>
        isPart(word) ? shown(words.find((w) => at(w) === firsts[at(word)])) : word.dataset.sign;
      const wrong = words.find((word) => shown(word) !== keys[at(word)]);
      if (!wrong) break;
      const target = isPart(wrong) ? firsts[at(wrong)] : at(wrong);
      const likely = words.filter((w) => w.matches(".suggested, .possible") && !isPart(w)).map(at);
      while (current() !== target) {
        const jump = likely.find((place) => place > current());
        await press(current() > target ? "ArrowLeft" : jump <= target ? "q" : "ArrowRight");
      }
      await judge();
    }
    while (unseen().length) {
      await frame();
      await press("Enter", true);
    }
  }

  while (!isFinished()) await (way === "sentences" ? correctAndConfirm() : judge());
  return result;
};
